#include "levelscope/analysis/range.hpp"

#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {

RangeAxis compute_range_axis(std::span<const double> values, int bins, GridExtent extent) {
  if (bins < 1 || bins > kMaxBins) fail("a grid has from 1 to {} bins a side, not {}", kMaxBins, bins);
  if (extent == GridExtent::robust) {
    const RangeAxis axis{quantile(values, 0.01), quantile(values, 0.99), bins};
    // Where 98% of the values are equal, the rest are all that the axis has to show.
    if (axis.max > axis.min) return axis;
  }
  RangeAxis axis{HUGE_VAL, -HUGE_VAL, bins};
  for (const double value : values) {
    axis.min = value < axis.min ? value : axis.min;
    axis.max = value > axis.max ? value : axis.max;
  }
  return axis.min <= axis.max ? axis : RangeAxis{.bins = bins};
}

double RangeGrid::coverage() const {
  return static_cast<double>(std::ssize(counts) - std::ranges::count(counts, 0)) / counts.size();
}

RangeGrid compute_range_grid(std::span<const double> x, std::span<const double> y,
                             std::span<const double> fitness, const RangeAxis& x_axis,
                             const RangeAxis& y_axis) {
  const std::size_t cells = static_cast<std::size_t>(x_axis.bins) * y_axis.bins;
  RangeGrid grid{
      .x = x_axis, .y = y_axis, .counts = std::vector<std::size_t>(cells), .mean_fitness = Numbers(cells)};
  std::vector<std::size_t> with_fitness(cells);
  for (std::size_t row = 0; row < x.size(); ++row) {
    if (is_missing(x[row]) || is_missing(y[row])) continue;
    const int cell = y_axis.get_bin(y[row]) * x_axis.bins + x_axis.get_bin(x[row]);
    ++grid.counts[cell];
    if (fitness.empty() || is_missing(fitness[row])) continue;
    ++with_fitness[cell];
    grid.mean_fitness[cell] += fitness[row];
  }
  for (std::size_t cell = 0; cell < cells; ++cell) {
    grid.mean_fitness[cell] =
        with_fitness[cell] == 0 ? kMissing : grid.mean_fitness[cell] / with_fitness[cell];
  }
  return grid;
}

}  // namespace levelscope
