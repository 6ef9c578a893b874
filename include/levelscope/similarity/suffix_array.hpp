#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace levelscope {

/// A text of integers with its suffixes in order, to find what another text shares with it.
class SuffixArray {
 public:
  using Text = std::span<const std::uint32_t>;
  struct Match {
    std::size_t position = 0;
    std::size_t length = 0;
  };

  SuffixArray() = default;
  /// Takes memory in proportion to the length and to the largest value.
  explicit SuffixArray(std::vector<std::uint32_t> text);

  [[nodiscard]] Text text() const { return text_; }
  /// The longest start of `query` that occurs in the text, and one place where it does.
  [[nodiscard]] Match find_longest_match(Text query) const;
  /// For each position, the length of the longest stretch that starts there and also somewhere before it.
  [[nodiscard]] std::vector<std::uint32_t> compute_earlier_match_lengths() const;

 private:
  std::vector<std::uint32_t> text_;
  std::vector<std::uint32_t> order_;
};

}  // namespace levelscope
