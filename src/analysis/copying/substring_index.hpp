#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/copying/seed_index.hpp"
#include "levelscope/analysis/copying.hpp"
#include "levelscope/similarity/suffix_array.hpp"

namespace levelscope::copying {

struct SubstringMatch {
  CommonSubstring substring;
  /// A level that the query matches in three quarters of its runs, and in six or more, when it is laid over
  /// it at the offset of a common substring.
  std::optional<std::size_t> mostly_matched_level;
};

/// Each distinct column gets a number, which makes a level a text and a copied stretch a common substring.
class SubstringIndex {
 public:
  SubstringIndex(std::span<const SeededLevel> levels, bool of_rows);

  /// The longest under any symmetry of the game. Among equals it is the first, unmirrored ones before others.
  [[nodiscard]] SubstringMatch find_longest_substring(const ClassGrid& query) const;

 private:
  using Text = std::vector<std::uint32_t>;
  struct Segment {
    std::size_t start;  ///< In the text.
    std::size_t level;
  };

  /// Improves `best` by the substrings of one text of the query.
  void match_text(const Text& text, Orientation orientation, SubstringMatch& best) const;
  [[nodiscard]] bool is_mostly_matched(const Text& text, std::span<const std::size_t> run_ends,
                                       std::size_t index, std::size_t position) const;
  [[nodiscard]] const Segment& find_segment(std::size_t position) const;

  bool of_rows_;
  std::unordered_map<std::uint64_t, std::uint32_t> ids_by_hash_;
  std::vector<Segment> segments_;  ///< And one more at the end of the text.
  SuffixArray suffixes_;
};

}  // namespace levelscope::copying
