#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace levelscope {

/// Pixels, row by row from the top, each a red, a green and a blue byte.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;
};

/// The bytes of a PNG file.
std::string encode_png(const Image& image);

}  // namespace levelscope
