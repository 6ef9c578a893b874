// A level has few symbols, and most of it is one or two of them. So a sweep with vector instructions for each
// symbol, over the vectors that still have other cells, is faster than a look-up and a count for each cell.

#include "io/formats/byte_grid.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace levelscope::io {
namespace {

constexpr std::size_t kLanes = 16;
using ByteVector [[gnu::vector_size(kLanes)]] = std::uint8_t;
using WordPair [[gnu::vector_size(kLanes)]] = std::uint64_t;

/// A bit for each fits into a register.
constexpr std::size_t kChunkVectors = 64;
/// With more symbols, going cell by cell is faster.
constexpr std::size_t kMaxSwept = 32;
constexpr std::uint8_t kUnnumbered = 0xFF;

/// The bytes of a level in the order in which they are met, and how often each occurs.
struct ByteHistogram {
  std::string bytes;
  std::vector<std::size_t> counts;

  std::uint8_t index_of(char byte) {
    const std::size_t index = std::ranges::find(bytes, byte) - bytes.begin();
    if (index == bytes.size()) {
      bytes += byte;
      counts.push_back(0);
    }
    return index;
  }
};

/// Gives the cells of a chunk their indices in the palette.
class ChunkNumbering {
 public:
  explicit ChunkNumbering(std::string_view cells) : cells_(cells) {
    const std::size_t vectors = (cells.size() + kLanes - 1) / kLanes;
    open_ = ~std::uint64_t{0} >> (kChunkVectors - vectors);
    bytes_[vectors - 1] = numbers_[vectors - 1] = ByteVector{};  // The spare lanes count as numbered.
    std::memmove(bytes_, cells.data(), cells.size());
    std::memset(numbers_, kUnnumbered, cells.size());
  }

  void number(ByteHistogram& symbol_count, std::vector<std::uint16_t>& out) {
    auto* const numbers = reinterpret_cast<std::uint8_t*>(numbers_);
    while (open_ != 0 && symbol_count.bytes.size() < kMaxSwept) {
      const std::size_t vector = std::countr_zero(open_);
      const WordPair lanes = open_lanes(numbers_[vector]);
      const char byte =
          cells_[vector * kLanes +
                 (lanes[0] != 0 ? std::countr_zero(lanes[0]) : 64 + std::countr_zero(lanes[1])) / 8];
      const std::uint8_t index = symbol_count.index_of(byte);
      symbol_count.counts[index] += sweep(byte, index);
    }
    if (open_ != 0) number_one_by_one(numbers, symbol_count);
    out.insert(out.end(), numbers, numbers + cells_.size());
  }

 private:
  /// The top bit of each lane, which while sweeping only kUnnumbered has.
  static WordPair open_lanes(ByteVector numbers) { return reinterpret_cast<WordPair>(numbers & 0x80); }

  /// Of lanes that hold at most kChunkVectors.
  static std::size_t sum_of_lanes(ByteVector lanes) {
    constexpr std::uint64_t kEvenBytes = 0x00FF'00FF'00FF'00FF;
    const auto halves = reinterpret_cast<WordPair>(lanes);
    const std::uint64_t bytes = halves[0] + halves[1];
    return ((bytes & kEvenBytes) + (bytes >> 8 & kEvenBytes)) * 0x0001'0001'0001'0001 >> 48;
  }

  /// Returns how many cells have the byte.
  std::size_t sweep(std::uint8_t byte, std::uint8_t index) {
    const std::uint8_t step = index - kUnnumbered;
    ByteVector tallies{};
    std::uint64_t still_open = 0;
    for (std::uint64_t left = open_; left != 0; left &= left - 1) {
      const int vector = std::countr_zero(left);
      const ByteVector hits =
          reinterpret_cast<ByteVector>(bytes_[vector] == byte) & numbers_[vector];  // 0xFF or 0.
      const WordPair lanes = open_lanes(numbers_[vector] += hits & step);
      tallies -= hits;
      still_open |= std::uint64_t{(lanes[0] | lanes[1]) != 0} << vector;
    }
    open_ = still_open;
    return sum_of_lanes(tallies);
  }

  void number_one_by_one(std::uint8_t* numbers, ByteHistogram& symbol_count) const {
    std::array<std::int16_t, 256> index_by_byte;
    index_by_byte.fill(-1);
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (numbers[cell] != kUnnumbered) continue;
      std::int16_t& index = index_by_byte[static_cast<unsigned char>(cells_[cell])];
      if (index < 0) index = symbol_count.index_of(cells_[cell]);
      numbers[cell] = index;
      ++symbol_count.counts[index];
    }
  }

  std::string_view cells_;
  ByteVector bytes_[kChunkVectors];
  ByteVector numbers_[kChunkVectors];
  std::uint64_t open_;  ///< A bit for each vector that has cells without a number.
};

}  // namespace

RawLevel make_level_from_bytes(std::string_view cells, std::size_t width, Symbol (*spell)(char byte)) {
  Level level{.width = static_cast<int>(width), .height = static_cast<int>(cells.size() / width)};
  level.cells.reserve(cells.size());
  ByteHistogram symbol_count;
  symbol_count.counts.reserve(kMaxSwept);
  for (std::size_t start = 0; start < cells.size(); start += kChunkVectors * kLanes)
    ChunkNumbering(cells.substr(start, kChunkVectors * kLanes)).number(symbol_count, level.cells);
  level.symbols.reserve(symbol_count.bytes.size());
  for (const char byte : symbol_count.bytes) level.symbols.push_back(spell(byte));
  return {.level = std::move(level), .counts = std::move(symbol_count.counts)};
}

}  // namespace levelscope::io
