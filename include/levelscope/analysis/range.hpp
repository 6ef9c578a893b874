#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "levelscope/core/table.hpp"

// The expressive range (Smith and Whitehead 2010): levels counted on a grid over two metrics.
namespace levelscope {

inline constexpr int kDefaultBins = 20;
inline constexpr int kMaxBins = 250;

/// How far an axis reaches.
enum class GridExtent {
  full,    ///< From the minimum to the maximum.
  robust,  ///< From the 1st to the 99th percentile, so that outliers cannot squeeze the grid.
};

/// Equal bins from min to max. The maximum falls in the last, and values outside fall in the nearest.
struct RangeAxis {
  double min = 0;
  double max = 0;
  int bins = kDefaultBins;

  /// `value` must not be missing. All of a constant axis is bin 0.
  [[nodiscard]] int get_bin(double value) const {
    if (!(value > min) || !(max > min)) return 0;
    const double bin = (value - min) / (max - min) * bins;
    return bin < bins ? static_cast<int>(bin) : bins - 1;
  }
};
RangeAxis compute_range_axis(std::span<const double> values, int bins = kDefaultBins,
                             GridExtent extent = GridExtent::full);

/// Cell (x bin, y bin) is at y bin * x.bins + x bin.
struct RangeGrid {
  RangeAxis x;
  RangeAxis y;
  std::vector<std::size_t> counts;
  Numbers mean_fitness;  ///< Missing for a cell without a level that has a fitness.

  /// The share of cells that hold a level.
  [[nodiscard]] double coverage() const;
};

/// Leaves out rows that lack x or y. `fitness` may be empty.
RangeGrid compute_range_grid(std::span<const double> x, std::span<const double> y,
                             std::span<const double> fitness, const RangeAxis& x_axis,
                             const RangeAxis& y_axis);

}  // namespace levelscope
