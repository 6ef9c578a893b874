#include "levelscope/stats/energy.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numeric>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"

namespace levelscope {
namespace {

Matrix transpose_points(const Matrix& points) {
  Matrix coordinates = Matrix::zeros(points.columns, points.rows);
  for (std::size_t point = 0; point < points.rows; ++point) {
    for (std::size_t dimension = 0; dimension < points.columns; ++dimension)
      coordinates.at(dimension, point) = points.at(point, dimension);
  }
  return coordinates;
}

/// Writes the distance from `point` to the columns of `coordinates` from `first_column` on. A block of sums
/// stays in registers.
void write_euclidean_distances(std::span<const double> point, const Matrix& coordinates,
                               std::span<double> out, std::size_t first_column = 0) {
  const auto write_block = [&]<std::size_t kSize>(std::size_t first) {
    std::array<double, kSize> squares{};
    const double* others = coordinates.values.data() + first_column + first;
    for (const double own : point) {
      for (std::size_t lane = 0; lane < kSize; ++lane)
        squares[lane] += (own - others[lane]) * (own - others[lane]);
      others += coordinates.columns;
    }
    for (std::size_t lane = 0; lane < kSize; ++lane) out[first + lane] = std::sqrt(squares[lane]);
  };
  constexpr std::size_t kBlockSize = 16;
  std::size_t first = 0;
  for (; first + kBlockSize <= out.size(); first += kBlockSize) write_block.operator()<kBlockSize>(first);
  for (; first < out.size(); ++first) write_block.operator()<1>(first);
}

Matrix compute_distances_within(const Matrix& points, const Context& context) {
  const Matrix coordinates = transpose_points(points);
  Matrix distances = Matrix::zeros(points.rows, points.rows);
  parallel_for(context, points.rows, [&](std::size_t row) {
    write_euclidean_distances(points.row(row), coordinates, {&distances.at(row, 0), points.rows});
  });
  return distances;
}

double sum_values(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

Numbers compute_row_sums(const Matrix& matrix) {
  Numbers sums(matrix.rows);
  for (std::size_t row = 0; row < matrix.rows; ++row) sums[row] = sum_values(matrix.row(row));
  return sums;
}

double sum_selected(std::span<const double> values, std::span<const std::size_t> positions) {
  double sum = 0;
  for (const std::size_t position : positions) sum += values[position];
  return sum;
}

/// From the sums of distances over ordered pairs.
double compute_energy_from_sums(double between, double within_a, double within_b, double size_a,
                                double size_b) {
  return 2 * between / (size_a * size_b) - (within_a / (size_a * size_a) + within_b / (size_b * size_b));
}

}  // namespace

EnergyReference::EnergyReference(const Matrix& points, std::vector<std::size_t> groups,
                                 const Context& context)
    : coordinates_(transpose_points(points)),
      groups_(std::move(groups)),
      group_sizes_(std::ranges::max(groups_) + 1),
      group_distances_(Matrix::zeros(group_sizes_.size(), group_sizes_.size())) {
  const Matrix sums = sum_distances_by_group(points, context);
  for (std::size_t point = 0; point < points.rows; ++point) {
    ++group_sizes_[groups_[point]];
    for (std::size_t group = 0; group < sums.columns; ++group)
      group_distances_.at(groups_[point], group) += sums.at(point, group);
  }
}

Matrix EnergyReference::sum_distances_by_group(const Matrix& points, const Context& context) const {
  Matrix sums = Matrix::zeros(points.rows, group_sizes_.size());
  // A tile of the reference stays in the first-level cache for a batch of rows.
  constexpr std::size_t kBatchSize = 16;
  constexpr std::size_t kTileSize = 32;
  parallel_for(context, (points.rows + kBatchSize - 1) / kBatchSize, [&](std::size_t batch) {
    std::array<double, kTileSize> tile{};
    for (std::size_t first = 0; first < groups_.size(); first += kTileSize) {
      const auto distances = std::span(tile).first(std::min(kTileSize, groups_.size() - first));
      for (std::size_t row = batch * kBatchSize; row < std::min((batch + 1) * kBatchSize, points.rows);
           ++row) {
        write_euclidean_distances(points.row(row), coordinates_, distances, first);
        for (std::size_t other = 0; other < distances.size(); ++other)
          sums.at(row, groups_[first + other]) += distances[other];
      }
    }
  });
  return sums;
}

EnergyReference::Distances EnergyReference::compute_distances(const Matrix& points,
                                                              const Context& context) const {
  return {compute_distances_within(points, context), sum_distances_by_group(points, context)};
}

double EnergyReference::compute_energy_distance(const Distances& distances,
                                                std::span<const std::size_t> sample,
                                                std::optional<std::size_t> omitted_group) const {
  double between = 0;
  double within_sample = 0;
  for (const std::size_t row : sample) {
    between += sum_values(distances.to_groups.row(row));
    if (omitted_group) between -= distances.to_groups.at(row, *omitted_group);
    within_sample += sum_selected(distances.within.row(row), sample);
  }
  double within_reference = sum_values(group_distances_.values);
  auto reference_size = static_cast<double>(groups_.size());
  if (omitted_group) {
    within_reference -= 2 * sum_values(group_distances_.row(*omitted_group)) -
                        group_distances_.at(*omitted_group, *omitted_group);
    reference_size -= group_sizes_[*omitted_group];
  }
  const auto sample_size = static_cast<double>(sample.size());
  const double energy =
      compute_energy_from_sums(between, within_sample, within_reference, sample_size, reference_size);
  // Equal samples must give 0, although their sums are rounded in different orders.
  return energy <= 1e-12 * between / (sample_size * reference_size) ? 0 : energy;
}

// With D the mean distance of two independent points, the three terms have the expectations 2 D,
// D (1 - 1 / sample_size), and the mean distance within the reference.
double EnergyReference::compute_baseline(std::size_t sample_size) const {
  if (group_sizes_.size() < 2) return kMissing;
  const double total = sum_values(group_distances_.values);
  const double pair_count = std::pow(static_cast<double>(groups_.size()), 2);
  double independent_total = total;
  double independent_pair_count = pair_count;
  for (std::size_t group = 0; group < group_sizes_.size(); ++group) {
    independent_total -= group_distances_.at(group, group);
    independent_pair_count -= group_sizes_[group] * group_sizes_[group];
  }
  const double mean_distance = independent_total / independent_pair_count;
  return std::max(mean_distance * (1 + 1 / static_cast<double>(sample_size)) - total / pair_count, 0.0);
}

double run_energy_test(const Matrix& a, const Matrix& b, int permutations, const Context& context) {
  if (a.rows == 0 || b.rows == 0 || permutations < 1) return kMissing;
  // The sums of the smaller sample settle those of the larger.
  const Matrix& smaller = a.rows <= b.rows ? a : b;
  const Matrix& larger = a.rows <= b.rows ? b : a;
  Matrix pooled{a.rows + b.rows, a.columns, smaller.values};
  pooled.values.insert(pooled.values.end(), larger.values.begin(), larger.values.end());
  const Matrix distances = compute_distances_within(pooled, context);
  const Numbers to_all = compute_row_sums(distances);
  const double total = sum_values(to_all);
  const auto compute_energy = [&](std::span<const std::size_t> sample) {
    double within = 0;
    for (std::size_t at = 0; at < sample.size(); ++at) {
      within += 2 * sum_selected(distances.row(sample[at]), sample.first(at));
    }
    const double between = sum_selected(to_all, sample) - within;
    return compute_energy_from_sums(between, within, total - 2 * between - within,
                                    static_cast<double>(smaller.rows), static_cast<double>(larger.rows));
  };

  std::vector<std::size_t> observed(smaller.rows);
  std::iota(observed.begin(), observed.end(), 0);
  // A tie must count, whichever way rounding takes it.
  const double threshold =
      compute_energy(observed) - 1e-10 * total / static_cast<double>(distances.values.size());
  std::atomic<int> as_large = 1;
  parallel_for(context, permutations, [&](std::size_t permutation) {
    if (compute_energy(Random(context.seed, permutation).sample(pooled.rows, smaller.rows)) >= threshold)
      ++as_large;
  });
  return as_large / (permutations + 1.0);
}

}  // namespace levelscope
