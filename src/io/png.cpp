#include "levelscope/io/png.hpp"

#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstring>

#include "levelscope/core/file_error.hpp"
#include "levelscope/core/level.hpp"
#include "levelscope/system/byte_stream.hpp"

namespace levelscope {
namespace {

/// PNG stores a sample's high byte first.
void split_samples(RgbaImage& image) {
  image.low_bytes.resize(image.pixels.size() / 2);
  for (std::size_t sample = 0; sample < image.low_bytes.size(); ++sample) {
    image.low_bytes[sample] = image.pixels[2 * sample + 1];
    image.pixels[sample] = image.pixels[2 * sample];
  }
  image.pixels.resize(image.low_bytes.size());
}

/// libpng's full interface, since its simple one corrects gamma and so changes the colours that name tiles.
/// libpng leaves by longjmp, so the functions that call it hold nothing that needs destroying.
class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : bytes_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (!info_) throw std::bad_alloc();
    png_set_read_fn(png_, this, supply);
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  RgbaImage decode() {
    if (!read_header()) fail_damaged();
    RgbaImage image{.width = static_cast<int>(png_get_image_width(png_, info_)),
                    .height = static_cast<int>(png_get_image_height(png_, info_))};
    const std::size_t pixels = static_cast<std::size_t>(image.width) * image.height;
    if (pixels > kMaxLevelCells) {
      fail("an image of {} x {} pixels is over the limit of 8,192 x 8,192", image.width, image.height);
    }
    const bool is_deep = png_get_bit_depth(png_, info_) == 16;
    image.pixels.resize((is_deep ? 8 : 4) * pixels);
    if (!read_pixels(image)) fail_damaged();
    if (is_deep) split_samples(image);
    return image;
  }

 private:
  static void on_error(png_structp png, png_const_charp message) {
    auto& cause = static_cast<PngDecoder*>(png_get_error_ptr(png))->cause_;
    std::snprintf(cause.data(), cause.size(), "%s", message);
    png_longjmp(png, 1);
  }

  static void supply(png_structp png, png_bytep into, std::size_t size) {
    std::string_view& bytes = static_cast<PngDecoder*>(png_get_io_ptr(png))->bytes_;
    if (size > bytes.size()) png_error(png, "it ends too early");
    std::memcpy(into, bytes.data(), size);
    bytes.remove_prefix(size);
  }

  bool read_header() {
    if (setjmp(png_jmpbuf(png_))) return false;
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // Text and profiles stay packed.
    png_read_info(png_, info_);
    png_set_expand(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
    passes_ = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    return true;
  }

  bool read_pixels(RgbaImage& image) {
    if (setjmp(png_jmpbuf(png_))) return false;
    for (int pass = 0; pass < passes_; ++pass) {
      for (std::size_t row = 0; row < image.height; ++row)
        png_read_row(png_, &image.pixels[row * png_get_rowbytes(png_, info_)], nullptr);
    }
    return true;
  }

  [[noreturn]] void fail_damaged() const { fail("it is not a sound PNG: {}", cause_.data()); }

  std::string_view bytes_;
  std::array<char, 128> cause_{};
  png_structp png_;
  png_infop info_;
  int passes_ = 1;
};

}  // namespace

RgbaImage decode_png(std::string_view bytes) { return PngDecoder(bytes).decode(); }

RgbaImage read_png(const std::filesystem::path& path) {
  return prefix_errors_with_file(path.string(), [&] { return decode_png(ByteStream::open(path).rest()); });
}

}  // namespace levelscope
