#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Signed integers as zigzag LEB128: one byte for a value from -64 to 63.
namespace levelscope {

inline void append_varint(std::string& bytes, std::int64_t value) {
  std::uint64_t bits = (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
  for (; bits >= 0x80; bits >>= 7) bytes += static_cast<char>(bits | 0x80);
  bytes += static_cast<char>(bits);
}

/// Removes one value from the front of `bytes`, which append_varint must have written.
inline std::int64_t take_varint(std::string_view& bytes) {
  std::uint64_t bits = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    bits |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return static_cast<std::int64_t>((bits >> 1) ^ -(bits & 1));
  }
}

}  // namespace levelscope
