#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {

inline constexpr double kDefaultNearDuplicate = 0.05;

/// For each level, the index of the first level of its group, which is its own if it repeats none. Each kind
/// of group is a union of groups of the kind before.
struct Duplicates {
  std::vector<std::size_t> exact;  ///< Groups of levels with the same size and tile kinds.
  std::vector<std::size_t> near;   ///< Groups linked by near duplicates.
  std::vector<std::size_t>
      variants;  ///< Groups linked by edited copies. `effective_level_count` counts them.
};

/// Duplicates::exact alone, in linear time.
std::vector<std::size_t> find_first_identical(std::span<const LevelRef> levels, const Context& context = {});

/// Two levels are near duplicates if they differ in at most `tolerance` times the content of each, as they
/// lie or after a symmetry, a shift and dropped columns. A level's content is its cells other than those of
/// its commonest tile, so that shared sky makes no duplicates. docs/copies.md has the details.
Duplicates find_duplicates(std::span<const LevelRef> levels, double tolerance = kDefaultNearDuplicate,
                           const Context& context = {});

}  // namespace levelscope
