#include "levelscope/stats/significance.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>

#include "levelscope/stats/ranks.hpp"

namespace levelscope {
namespace {

struct GroupMoments {
  double count = 0;
  double mean = 0;
  double squares = 0;  ///< About the mean.
};

GroupMoments group_moments(std::span<const double> values) {
  GroupMoments moments;
  for (const double value : values) {  // Welford's update, which leaves equal values no spread at all.
    if (is_missing(value)) continue;
    const double step = value - moments.mean;
    moments.mean += step / ++moments.count;
    moments.squares += step * (value - moments.mean);
  }
  return moments;
}

TestResult run_f_test(double f, double between, double within) {
  if (is_missing(f) || between < 1 || within < 1) return {};
  return {f, within, boost::math::ibeta(within / 2, between / 2, within / (within + between * f))};
}

/// The square of Student's t is an F with one degree of freedom between groups.
TestResult run_t_test(double t, double degrees_of_freedom) {
  TestResult result = run_f_test(t * t, 1, degrees_of_freedom);
  if (!is_missing(result.p)) result.statistic = t;
  return result;
}

}  // namespace

TestResult run_paired_t_test(std::span<const double> a, std::span<const double> b) {
  Numbers differences(a.size());
  std::ranges::transform(a, b, differences.begin(), std::minus());
  const auto [count, mean, squares] = group_moments(differences);
  return run_t_test(mean / std::sqrt(squares / (count - 1) / count), count - 1);
}

TestResult run_independent_t_test(std::span<const double> a, std::span<const double> b) {
  const GroupMoments first = group_moments(a);
  const GroupMoments second = group_moments(b);
  if (first.count == 0 || second.count == 0) return {};
  const double freedom = first.count + second.count - 2;
  const double variance = (first.squares + second.squares) / freedom;
  return run_t_test((first.mean - second.mean) / std::sqrt(variance * (1 / first.count + 1 / second.count)),
                    freedom);
}

TestResult run_one_way_anova(const std::vector<Numbers>& groups) {
  GroupMoments means;  // Of the groups' means, each weighted by its count.
  double within = 0;
  double group_count = 0;
  for (const Numbers& values : groups) {
    const GroupMoments group = group_moments(values);
    if (group.count == 0) continue;
    ++group_count;
    within += group.squares;
    const double step = group.mean - means.mean;
    means.count += group.count;
    means.mean += step * (group.count / means.count);
    means.squares += group.count * step * (group.mean - means.mean);
  }
  const double freedom = means.count - group_count;
  return run_f_test(means.squares / (group_count - 1) / (within / freedom), group_count - 1, freedom);
}

Numbers adjust_benjamini_hochberg(std::span<const double> p_values) {
  const std::vector<std::uint32_t> ascending = sort_rows(p_values);
  Numbers adjusted(p_values.size(), kMissing);
  double lowest = 1;
  for (std::size_t rank = ascending.size(); rank > 0; --rank) {
    const std::uint32_t row = ascending[rank - 1];
    lowest = std::min(lowest, p_values[row] * ascending.size() / rank);
    adjusted[row] = lowest;
  }
  return adjusted;
}

}  // namespace levelscope
