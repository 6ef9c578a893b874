#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "levelscope/analysis/pairs.hpp"

namespace levelscope {

/// A metric on its axis of the grid. Only the bins that hold a level are numbered, so that the grids of a
/// short table, or of a metric with few values, are small.
struct BinnedColumn {
  /// 0 for a row that lacks the metric or a fitness; the bins follow in ascending order.
  std::vector<std::uint8_t> bin_of_row;
  std::size_t bins = 0;  ///< With bin 0.
};

BinnedColumn bin_column(const Numbers& values, const Numbers& fitness, const PairOptions& options);

/// The mean over all cells of the grid of each cell's fitness, an empty cell counting as 0. Missing if no row
/// has both metrics and a fitness.
double compute_fitness_independence(const BinnedColumn& x, const BinnedColumn& y, const Numbers& fitness,
                                    const PairOptions& options);

}  // namespace levelscope
