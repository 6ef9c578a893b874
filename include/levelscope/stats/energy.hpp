#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/stats/matrix.hpp"

// The energy distance (Szekely and Rizzo 2013) between two samples of points, each a row:
// 2 E|a - b| - E|a - a'| - E|b - b'|, with the means taken over all pairs. It is 0 only for equal samples.
namespace levelscope {

/// One side of the distance, with the distances among its points summed once. The points are in groups,
/// numbered from 0, that are independent of each other.
class EnergyReference {
 public:
  /// The distances of the other side's points.
  struct Distances {
    Matrix within;
    Matrix to_groups;  ///< For each point and group, the sum over the group's points.
  };

  EnergyReference(const Matrix& points, std::vector<std::size_t> groups, const Context& context = {});

  [[nodiscard]] Distances compute_distances(const Matrix& points, const Context& context = {}) const;
  /// The energy distance of the points with the indices `sample`.
  [[nodiscard]] double compute_energy_distance(const Distances& distances,
                                               std::span<const std::size_t> sample,
                                               std::optional<std::size_t> omitted_group = {}) const;
  /// The expected distance of `sample_size` further points from the reference's own distribution. Missing
  /// with fewer than two groups.
  [[nodiscard]] double compute_baseline(std::size_t sample_size) const;

 private:
  [[nodiscard]] Matrix sum_distances_by_group(const Matrix& points, const Context& context) const;

  Matrix coordinates_;  ///< A row for each dimension.
  std::vector<std::size_t> groups_;
  Numbers group_sizes_;
  Matrix group_distances_;  ///< For each two groups, the sum over their ordered pairs of points.
};

/// The p-value of a permutation test of whether both come from one distribution. Never below
/// 1 / (permutations + 1).
double run_energy_test(const Matrix& a, const Matrix& b, int permutations, const Context& context = {});

}  // namespace levelscope
