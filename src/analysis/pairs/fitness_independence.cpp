// The FI criterion of Withington and Tokarchuk 2023.
#include "analysis/pairs/fitness_independence.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace levelscope {
namespace {

struct FitnessAccumulator {
  double fitness = 0;  ///< The sum, or the best.
  double levels = 0;
};

/// Neighbouring rows often fall in one cell. Dealing them to two tallies spares each addition the wait for
/// the one before.
using CellAccumulators = std::array<FitnessAccumulator, 2>;

template <typename Combine>
std::vector<CellAccumulators> accumulate_cells(const BinnedColumn& x, const BinnedColumn& y,
                                               const Numbers& fitness, double start, Combine combine) {
  std::vector<CellAccumulators> cells(x.bins * y.bins, {{{start, 0}, {start, 0}}});
  // The cells of a block of rows are found first, since that loop vectorises and the adding does not.
  std::array<std::uint16_t, 512> cell_of{};
  for (std::size_t first = 0; first < fitness.size(); first += cell_of.size()) {
    const std::size_t count = std::min(cell_of.size(), fitness.size() - first);
    std::transform(&x.bin_of_row[first], &x.bin_of_row[first] + count, &y.bin_of_row[first], cell_of.begin(),
                   [side = x.bins](std::uint8_t bin_x, std::uint8_t bin_y) { return bin_y * side + bin_x; });
    const auto add = [&](std::size_t row, std::size_t copy) {
      FitnessAccumulator& accumulator = cells[cell_of[row]][copy];
      accumulator = {combine(accumulator.fitness, fitness[first + row]), accumulator.levels + 1};
    };
    for (std::size_t row = 0; row + 1 < count; row += 2) {
      add(row, 0);
      add(row + 1, 1);
    }
    if (count % 2 == 1) add(count - 1, 0);
  }
  return cells;
}

}  // namespace

BinnedColumn bin_column(const Numbers& values, const Numbers& fitness, const PairOptions& options) {
  BinnedColumn column{.bin_of_row = std::vector<std::uint8_t>(values.size())};
  const RangeAxis axis = compute_range_axis(values, options.bins, options.grid);
  std::ranges::transform(values, fitness, column.bin_of_row.begin(), [axis](double value, double fit) {
    return is_missing(value) || is_missing(fit) ? 0 : 1 + axis.get_bin(value);
  });

  std::array<std::uint8_t, kMaxBins + 1> numbers{};
  for (const std::uint8_t bin : column.bin_of_row) numbers[bin] = 1;
  numbers[0] = 0;
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  for (std::uint8_t& bin : column.bin_of_row) bin = numbers[bin];
  column.bins = numbers.back() + 1;
  return column;
}

double compute_fitness_independence(const BinnedColumn& x, const BinnedColumn& y, const Numbers& fitness,
                                    const PairOptions& options) {
  const bool best = options.cell_fitness == CellFitness::best;
  const std::vector<CellAccumulators> cells =
      best ? accumulate_cells(x, y, fitness, -HUGE_VAL, [](double a, double b) { return std::max(a, b); })
           : accumulate_cells(x, y, fitness, 0, std::plus());
  double sum = 0;
  bool any_level = false;
  for (std::size_t bin_y = 1; bin_y < y.bins; ++bin_y) {
    for (const auto& [even, odd] : std::span(cells).subspan(bin_y * x.bins + 1, x.bins - 1)) {
      const double levels = even.levels + odd.levels;
      if (levels == 0) continue;
      sum += best ? std::max(even.fitness, odd.fitness) : (even.fitness + odd.fitness) / levels;
      any_level = true;
    }
  }
  return any_level ? sum / (options.bins * options.bins) : kMissing;
}

}  // namespace levelscope
