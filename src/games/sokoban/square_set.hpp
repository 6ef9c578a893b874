#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "games/sokoban/board.hpp"

namespace levelscope::sokoban {

/// A set of up to 64 x WordCount squares, as bits.
template <int WordCount>
class SquareSet {
 public:
  SquareSet() = default;
  /// The squares whose flag is not 0.
  explicit SquareSet(std::span<const std::uint8_t> flags) {
    for (std::size_t square = 0; square < flags.size(); ++square) {
      if (flags[square] != 0) toggle(square);
    }
  }

  void toggle(int square) {
    if constexpr (WordCount == 2) {  // Indexing would move the words from registers to memory.
      words_ = std::bit_cast<Words>(std::bit_cast<__uint128_t>(words_) ^ (__uint128_t{1} << square));
    } else {
      words_[square / 64] ^= std::uint64_t{1} << (square % 64);
    }
  }
  [[nodiscard]] bool contains(int square) const { return ((words_[square / 64] >> (square % 64)) & 1) != 0; }
  [[nodiscard]] bool empty() const {
    std::uint64_t bits = 0;
    for (const std::uint64_t word : words_) bits |= word;
    return bits == 0;
  }
  [[nodiscard]] int count() const {
    int count = 0;
    for (const std::uint64_t word : words_) count += std::popcount(word);
    return count;
  }
  /// The set must not be empty.
  [[nodiscard]] Square find_first() const {
    if constexpr (WordCount == 2)
      return words_[0] != 0 ? std::countr_zero(words_[0]) : 64 + std::countr_zero(words_[1]);
    int index = 0;
    while (words_[index] == 0) ++index;
    return (64 * index) + std::countr_zero(words_[index]);
  }

  /// Each square moved by `offset`, which is not 0.
  [[nodiscard]] SquareSet shift(int offset) const {
    SquareSet result;
    if (WordCount > 2 && (offset >= 64 || offset <= -64))
      return shift(offset > 0 ? 32 : -32).shift(offset - (offset > 0 ? 32 : -32));
    for (int index = 0; index < WordCount; ++index) {
      if (offset > 0) {
        result.words_[index] =
            (words_[index] << offset) | (index > 0 ? words_[index - 1] >> (64 - offset) : 0);
      } else {
        result.words_[index] =
            (words_[index] >> -offset) | (index + 1 < WordCount ? words_[index + 1] << (64 + offset) : 0);
      }
    }
    return result;
  }
  /// The set with the four neighbours of each square.
  [[nodiscard]] SquareSet dilate(int stride) const {
    return *this | shift(1) | shift(-1) | shift(stride) | shift(-stride);
  }

  /// The squares of this set that are connected to `square`, which must be one of them.
  [[nodiscard]] SquareSet flood_from(int square, int stride) const {
    SquareSet region;
    region.toggle(square);
    while (true) {
      SquareSet grown = (region | region.shift(1) | region.shift(-1)) & *this;
      grown = (grown | grown.shift(stride) | grown.shift(-stride)) & *this;
      if ((grown - region).empty()) return region;
      region = grown;
    }
  }

  friend SquareSet operator|(SquareSet left, const SquareSet& right) {
    for (int index = 0; index < WordCount; ++index) left.words_[index] |= right.words_[index];
    return left;
  }
  friend SquareSet operator&(SquareSet left, const SquareSet& right) {
    for (int index = 0; index < WordCount; ++index) left.words_[index] &= right.words_[index];
    return left;
  }
  friend SquareSet operator-(SquareSet left, const SquareSet& right) {
    for (int index = 0; index < WordCount; ++index) left.words_[index] &= ~right.words_[index];
    return left;
  }

 private:
  using Words = std::array<std::uint64_t, WordCount>;
  Words words_{};
};

/// Calls `use.template operator()<Set>()` with the smallest SquareSet type that holds the board.
template <typename Use>
auto dispatch_on_size(const Board& board, const Use& use) {
  if (board.get_square_count() <= 128) return use.template operator()<SquareSet<2>>();
  if (board.get_square_count() <= 384) return use.template operator()<SquareSet<6>>();
  if (board.get_square_count() <= 1024) return use.template operator()<SquareSet<16>>();
  return use.template operator()<SquareSet<Board::kMaxSquareCount / 64>>();
}

}  // namespace levelscope::sokoban
