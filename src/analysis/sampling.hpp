#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <span>
#include <vector>

#include "levelscope/core/random.hpp"

namespace levelscope {

/// Positions in a list of levels.
using Rows = std::vector<std::size_t>;

inline Rows list_row_range(std::size_t first, std::size_t count) {
  return Rows(std::from_range, std::views::iota(first, first + count));
}

/// The items at these positions.
template <typename Items>
auto select_items(const Items& items, std::span<const std::size_t> positions) {
  std::vector<std::ranges::range_value_t<Items>> selected;
  selected.reserve(positions.size());
  for (const std::size_t position : positions) selected.push_back(items[position]);
  return selected;
}

/// Up to `max_count` of the `count` positions from `first`, ascending. The choice depends on the seed and the
/// counts alone, so that a set and a copy of it give the same levels.
inline Rows sample_rows(std::size_t first, std::size_t count, std::size_t max_count, std::uint64_t seed) {
  Rows rows = Random(seed, count).sample(count, max_count);
  for (std::size_t& row : rows) row += first;
  return rows;
}

}  // namespace levelscope
