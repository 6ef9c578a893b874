#include "levelscope/render/image.hpp"

#include <png.h>

#include "levelscope/core/error.hpp"

namespace levelscope {

std::string encode_png(const Image& image) {
  if (image.rgb.size() != std::size_t{3} * image.width * image.height) {
    fail("an image of {} x {} pixels cannot have {} bytes", image.width, image.height, image.rgb.size());
  }
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGB;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.rgb.data(), 0, nullptr) == 0) {
    fail("cannot make a PNG of {} x {} pixels: {}", image.width, image.height, png.message);
  }
  return bytes.substr(0, size);
}

}  // namespace levelscope
