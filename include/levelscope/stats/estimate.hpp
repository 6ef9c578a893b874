#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <span>

#include "levelscope/core/context.hpp"
#include "levelscope/core/table.hpp"

namespace levelscope {

/// A value and its 95% confidence interval. Any member may be missing.
struct Estimate {
  double value = kMissing;
  double low = kMissing;
  double high = kMissing;
  double standard_error = kMissing;
  double degrees_of_freedom = kMissing;
  double added_variance = 0;  ///< The part of the squared standard error that IntervalOptions added.
};

/// What an interval depends on besides the values.
struct IntervalOptions {
  /// The range of the estimated quantity, to which the interval is clamped.
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  /// Independent units divided by items. It is below 1 where items overlap, as the windows of one level do.
  double independent_share = 1;
  /// The variance that comes from outside the items, such as from the choice of a reference.
  double added_variance = 0;
};

/// Clopper and Pearson's interval for a share of `count` trials. It does not use the range of `options`.
Estimate estimate_share(double share, double count, const IntervalOptions& options = {});

/// The mean of the values that exist, with Student's interval.
Estimate estimate_mean(std::span<const double> values, const IntervalOptions& options = {});
/// The same with a wider interval, which keeps its coverage for the skewed distributions of level metrics.
Estimate estimate_skewed_mean(std::span<const double> values, const IntervalOptions& options = {});

/// Cliff's delta: the probability that a value of `a` exceeds one of `b`, minus that of the reverse. The
/// shares are as IntervalOptions::independent_share.
Estimate compute_cliffs_delta(std::span<const double> a, std::span<const double> b,
                              double independent_share_a = 1, double independent_share_b = 1);

/// The number of groups into which a jackknife divides a larger sample.
inline constexpr std::size_t kMaxJackknifeGroups = 20;
/// From the scores that result from omitting each group in turn. 0 if fewer than two exist.
double compute_jackknife_variance(std::span<const double> scores);

/// A score of the items with these ascending indices. It is never negative, and several threads call it.
using SampleScore = std::function<double(std::span<const std::size_t>)>;

struct Subsampling {
  std::size_t items = 0;
  std::size_t size = 0;  ///< The score is that of this many items.
  IntervalOptions interval{.min = 0};
  /// For a score that counts, what one item adds. It bounds the variance from below, since a sample in which
  /// every item counts shows none.
  double resolution = 0;
  /// For an expensive score: the variance is estimated at no more than this size, and rescaled.
  std::size_t max_jackknife_size = std::numeric_limits<std::size_t>::max();
};

/// The seeded samples of `size` items, drawn without replacement, over which a score is averaged.
std::vector<std::vector<std::size_t>> draw_subsamples(std::size_t items, std::size_t size,
                                                      std::uint64_t seed);

/// The mean score of draw_subsamples. Missing if there are too few items. The interval needs four.
Estimate estimate_by_subsampling(const SampleScore& score, const Subsampling& plan,
                                 const Context& context = {});
/// Its value alone.
double average_subsamples(const SampleScore& score, const Subsampling& plan, const Context& context = {});

}  // namespace levelscope
