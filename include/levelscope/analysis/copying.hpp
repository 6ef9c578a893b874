#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"

// What levels copy from a reference; docs/copies.md gives the definitions. An index of a reference level is
// its position in the span that the CopyFinder was given.
namespace levelscope {

/// Consecutive columns that a level shares with a reference level; rows, if the reference levels are taller
/// than wide. Columns match from the bottom up, and empty cells above their last tile do not count.
struct CommonSubstring {
  /// The columns, with each run of a repeated column counted once. 0 if no more than one such run is shared,
  /// as of flat ground; the other members then mean nothing.
  int length = 0;
  int span = 0;   ///< The columns, repeats included.
  int start = 0;  ///< The first column in the level, from 0.
  std::size_t reference = 0;
  int reference_start = 0;
  bool of_rows = false;            ///< In the level.
  bool of_reference_rows = false;  ///< Differs from `of_rows` for a copy that is rotated by a quarter turn.
  std::string_view symmetry;       ///< "mirrored", "rotated" or empty.
  bool operator==(const CommonSubstring&) const = default;
};

struct LevelCopy {
  /// The reference level of which this is an exact or a near copy.
  std::optional<std::size_t> source;
  bool is_exact = false;
  /// The longest with `source` if there is one, else with any reference level.
  CommonSubstring substring;
};

/// Indexes a reference once. For one thread at a time.
class CopyFinder {
 public:
  /// `typical_levels` are like those that will be searched for: their games decide which tiles count as the
  /// same, and their size how densely the reference is indexed. The reference must outlive the finder.
  CopyFinder(std::span<const LevelRef> reference, std::span<const LevelRef> typical_levels,
             const Context& context = {});
  CopyFinder(const CopyFinder&) = delete;
  CopyFinder& operator=(const CopyFinder&) = delete;
  ~CopyFinder();

  std::vector<LevelCopy> find_copies(std::span<const LevelRef> levels, const Context& context = {});

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

}  // namespace levelscope
