#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/stats/estimate.hpp"

// Tests of whether two samples differ. All leave missing values out.
namespace levelscope {

/// The one-sided p-values for "a is lower than b" and "a is higher than b". Missing if there is no test.
struct TailProbabilities {
  double lower = kMissing;
  double higher = kMissing;

  [[nodiscard]] double get_two_sided() const {
    return is_missing(lower) ? kMissing : std::min(2 * std::min(lower, higher), 1.0);
  }
};

/// Fisher's exact test of two shares.
TailProbabilities run_fisher_test(std::size_t successes_a, std::size_t count_a, std::size_t successes_b,
                                  std::size_t count_b);

/// The t test of two independent estimates: Student's if they have equal degrees of freedom, else Welch's.
TailProbabilities run_estimate_test(const Estimate& a, const Estimate& b);

/// A permutation test of two means. Where both samples are large, or no permutation is as extreme as the
/// data, it gives the p-value of run_estimate_test.
TailProbabilities run_mean_test(std::span<const double> a, std::span<const double> b, std::uint64_t seed);

/// The p-values, adjusted to control the family-wise error rate (Holm 1979).
Numbers adjust_holm(std::span<const double> p_values);

/// Tests, for every column and group at once, whether the group's values tend to lie above or below the other
/// groups'. It permutes the rows and keeps the most extreme rank sum (Westfall and Young 1993), so the
/// p-values control the family-wise error rate exactly, whatever the sizes, ties and correlations.
class RankShiftTest {
 public:
  /// The rows of `columns` are ordered by group.
  RankShiftTest(const std::vector<Numbers>& columns, std::vector<std::size_t> group_sizes, int permutations,
                const Context& context = {});

  /// `delta` is Cliff's, of the group against the others. It may come from a superset of the rows, which
  /// makes the test conservative.
  [[nodiscard]] double get_adjusted_p(std::size_t column, std::size_t group, double delta) const;

 private:
  struct ColumnScale {
    double rank_squares = 0;
    double max_rank = 0;
    Numbers present_counts;  ///< By group.
  };

  [[nodiscard]] double compute_statistic(std::size_t column, std::size_t group, double rank_sum) const;

  std::vector<std::size_t> group_sizes_;
  std::size_t row_count_;
  std::vector<ColumnScale> scales_;
  Numbers maxima_;  ///< Of each permutation, ascending.
};

}  // namespace levelscope
