// Images with a pixel, or a square of one colour, for each tile. A tile's symbol is its "#rrggbbaa".

#include <algorithm>
#include <cstring>
#include <numeric>

#include "io/formats/grid_builder.hpp"
#include "io/limits.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/png.hpp"

namespace levelscope::io {
namespace {

/// The high bytes of the channels, then the low ones, which in an image of 8 bits are the same.
std::uint64_t get_pixel(const RgbaImage& image, int x, int y) {
  const auto color_in = [&](const std::vector<std::uint8_t>& bytes) {
    const std::uint8_t* rgba = &bytes[4 * (static_cast<std::size_t>(y) * image.width + x)];
    return std::uint32_t{rgba[0]} << 24 | rgba[1] << 16 | rgba[2] << 8 | rgba[3];
  };
  return std::uint64_t{color_in(image.pixels)} << 32 |
         color_in(image.low_bytes.empty() ? image.pixels : image.low_bytes);
}

/// "#rrggbbaa", with the low bytes after a point where 8 bits cannot spell the colour.
Symbol get_symbol_of_pixel(std::uint64_t pixel) {
  const auto high = static_cast<std::uint32_t>(pixel >> 32);
  const auto low = static_cast<std::uint32_t>(pixel);
  return high == low ? format_text("#{:08x}", high) : format_text("#{:08x}.{:08x}", high, low);
}

/// Narrows `size` until squares of that side have one value each in these four bytes to a pixel.
int fit_block(int size, const std::vector<std::uint8_t>& bytes, std::size_t width) {
  const std::size_t row_bytes = 4 * width;
  for (std::size_t y = 0; y < bytes.size() / row_bytes && size > 1; ++y) {
    const std::uint8_t* row = &bytes[y * row_bytes];
    if (y > 0 && std::memcmp(row, row - row_bytes, row_bytes) == 0) continue;
    size = std::gcd(size, static_cast<int>(y));
    for (std::size_t x = 1; x < width; ++x) {
      if (std::memcmp(row + 4 * x, row + 4 * (x - 1), 4) != 0) size = std::gcd(size, static_cast<int>(x));
    }
  }
  return size;
}

/// The side of the largest squares of one colour that tile the image.
int find_largest_block(const RgbaImage& image) {
  const int size = fit_block(std::gcd(image.width, image.height), image.pixels, image.width);
  return fit_block(size, image.low_bytes, image.width);
}

/// A small image has a pixel per tile even if its shapes happen to be two or three pixels thick, or very
/// few.
int find_likely_tile_size(const RgbaImage& image, Source& source) {
  const int block = find_largest_block(image);
  const int side = std::max(image.width, image.height);
  const bool is_by_chance = (block < 4 && side <= 32) || (side <= 64 && side < 3 * block);
  if (block == 1 || !is_by_chance) return block;
  source.add_diagnostic(
      format_text("read a tile from each pixel, though `tile_size=` {} would fit too", block));
  return 1;
}

/// Fully transparent pixels are one tile, whatever their red, green and blue.
void clear_transparent_pixels(RgbaImage& image) {
  const bool has_low_bytes = !image.low_bytes.empty();
  for (std::size_t start = 0; start < image.pixels.size(); start += 4) {
    if (image.pixels[start + 3] != 0 || (has_low_bytes && image.low_bytes[start + 3] != 0)) continue;
    std::fill_n(&image.pixels[start], 3, 0);
    if (has_low_bytes) std::fill_n(&image.low_bytes[start], 3, 0);
  }
}

}  // namespace

void read_image(Source& source) {
  RgbaImage image = decode_png(source.bytes.rest());
  clear_transparent_pixels(image);
  const int size =
      source.options.tile_size > 0 ? source.options.tile_size : find_likely_tile_size(image, source);
  if (image.width % size != 0 || image.height % size != 0) {
    fail("{} x {} pixels do not divide into tiles of {}; check `tile_size=`", image.width, image.height,
         size);
  }
  Palette palette;
  std::vector<std::uint16_t> cells;
  cells.reserve(static_cast<std::size_t>(image.width / size) * (image.height / size));
  std::optional<std::uint64_t> previous;
  // The middle of a block is safe from grid lines and blurred edges.
  for (int y = size / 2; y < image.height; y += size) {
    for (int x = size / 2; x < image.width; x += size) {
      const std::uint64_t pixel = get_pixel(image, x, y);
      cells.push_back(pixel == previous ? cells.back() : palette.of_id(static_cast<std::int64_t>(pixel)));
      previous = pixel;
      if (cells.back() == kMaxImageColors && source.options.tile_size == 0) {
        throw NotALevel(
            "an image of over 256 colours, such as a screenshot; `tile_size=` reads it all the same");
      }
    }
  }
  RawLevel raw{.level = palette.finish(image.width / size, std::move(cells)), .tile_size = size};
  for (Symbol& symbol : raw.level.symbols) symbol = get_symbol_of_pixel(std::stoll(symbol));
  source.emit(std::move(raw));
}

}  // namespace levelscope::io
