#pragma once

#include <cstddef>
#include <limits>

#include "levelscope/core/error.hpp"
#include "levelscope/system/byte_stream.hpp"

// What the readers refuse to go past, besides the limits of a Level. docs/formats.md states them all.
namespace levelscope::io {

inline constexpr std::size_t kMaxLevelSide = 1'000'000;
inline constexpr std::size_t kMaxFileLevels = 2'000'000;
/// Of JSON values, of groups of layers, of brackets in Sokoban's run lengths, and of directories.
inline constexpr int kMaxNesting = 64;
/// Of everything that one archive, or the layers or run lengths of one file, unpack to.
inline constexpr std::size_t kMaxUnpackedBytes = 512 * kMebibyte;
/// An image with more is a screenshot or a plot.
inline constexpr std::size_t kMaxImageColors = 256;

/// Holds what one file's compressed or sparse parts unpack to within the limit.
class UnpackLimit {
 public:
  void spend(std::size_t bytes) {
    if (bytes > left_) {
      fail("it unpacks to more than the limit of {} MiB; unpack or split it", kMaxUnpackedBytes / kMebibyte);
    }
    left_ -= bytes;
  }

 private:
  std::size_t left_ = kMaxUnpackedBytes;
};

}  // namespace levelscope::io
