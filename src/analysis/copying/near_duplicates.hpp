#pragma once

#include <cstddef>
#include <span>

#include "analysis/copying/disjoint_sets.hpp"
#include "analysis/copying/seed_index.hpp"

namespace levelscope::copying {

/// The most cells in which a level with this content may differ from a near duplicate of no less content.
inline std::size_t get_allowance(std::size_t content, double tolerance) {
  return static_cast<std::size_t>(tolerance * static_cast<double>(content) + 1e-9);
}

/// Merges the sets of every two levels that are near duplicates with their bottom left corners aligned. A
/// cell that only one of them has counts as different. `contents` has count_content of each level.
void merge_aligned_duplicates(std::span<const SeededLevel> levels, std::span<const std::size_t> contents,
                              double tolerance, DisjointSets& sets, const Context& context);

}  // namespace levelscope::copying
