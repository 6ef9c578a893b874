#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/similarity/tile_codes.hpp"

namespace levelscope::copying {

/// Looks levels up by their size and tile kinds. The indexed levels must outlive it.
class IdenticalIndex {
 public:
  IdenticalIndex(std::span<const LevelRef> levels, const Context& context);

  /// For each of `levels`, the first indexed level that is identical to it.
  std::vector<std::optional<std::size_t>> find_levels(std::span<const LevelRef> levels,
                                                      const Context& context);

  /// The same for the indexed levels themselves.
  std::vector<std::size_t> first_identical;
  std::vector<std::size_t> distinct_levels;

 private:
  [[nodiscard]] std::optional<std::size_t> find_level(const Level& level, const CodedPalette& palette,
                                                      std::uint64_t hash) const;

  TileCodes codes_;
  std::vector<LevelRef> levels_;
  std::vector<CodedPalette> palettes_;
  std::unordered_multimap<std::uint64_t, std::size_t> by_hash_;
};

}  // namespace levelscope::copying
