#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace levelscope {

struct RgbaImage {
  int width = 0;
  int height = 0;
  /// Red, green, blue and alpha of each pixel, row by row from the top, as stored: no gamma is applied.
  std::vector<std::uint8_t> pixels;
  /// Of an image with 16 bits to a channel, the lower bytes of `pixels`; else empty.
  std::vector<std::uint8_t> low_bytes;
};

/// Decodes a PNG of any colour type and depth. Throws Error if it is damaged or over kMaxLevelCells pixels.
RgbaImage decode_png(std::string_view bytes);
/// As decode_png; errors name the file.
RgbaImage read_png(const std::filesystem::path& path);

}  // namespace levelscope
