#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/similarity/pattern_model.hpp"
#include "levelscope/similarity/sequence_ids.hpp"
#include "levelscope/similarity/tile_codes.hpp"

namespace levelscope {

/// Counts all overlapping windows of levels, and gives a pattern the same number in every level.
/// A pattern is held as a row of numbered one-column strips, so it costs rows + columns, not their product.
class PatternCounter {
 public:
  /// The published similarities count void as a tile.
  explicit PatternCounter(Window window, bool skips_void = false);

  std::vector<PatternCounts> count(std::span<const LevelRef> levels, const Context& context);
  /// The number of distinct patterns so far.
  [[nodiscard]] std::size_t size() const { return patterns_.size(); }
  [[nodiscard]] Window window() const { return window_; }
  [[nodiscard]] bool fits(const Level& level) const {
    return level.height >= window_.rows && level.width >= window_.columns;
  }

 private:
  Window window_;
  bool skips_void_;
  TileCodes tiles_;
  SequenceIds strips_;
  SequenceIds patterns_;
  std::vector<std::uint32_t> positions_;  ///< Scratch space, by pattern.
};

}  // namespace levelscope
