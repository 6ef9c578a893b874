#include "levelscope/stats/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <numeric>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/stats/ranks.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

constexpr double kTailProbability = 0.025;
/// Scores of levels are skewed, and their estimated variance correlates with their value. Student's interval
/// at this tail probability covers 95% of them from 10 levels on; tests/python/test_calibration.py checks.
constexpr double kSkewedTailProbability = 0.01;
constexpr double kMinIndependentItems = 4;
/// Subsamples up to this size are drawn at least kMinDrawCount times.
constexpr std::size_t kMaxCheapSize = 200;
constexpr std::size_t kMinDrawCount = 20;

Estimate make_student_interval(double value, double variance, double item_count, double degrees_of_freedom,
                               double tail_probability, const IntervalOptions& options) {
  degrees_of_freedom = std::min(degrees_of_freedom, item_count * options.independent_share - 1);
  if (!(degrees_of_freedom >= 1) || !std::isfinite(variance)) return {value};
  const double standard_error = std::sqrt(variance / options.independent_share + options.added_variance);
  const double half_width =
      standard_error * quantile(boost::math::students_t(degrees_of_freedom), 1 - tail_probability);
  return {value,
          std::max(value - half_width, options.min),
          std::min(value + half_width, options.max),
          standard_error,
          degrees_of_freedom,
          options.added_variance};
}

double count_present(std::span<const double> values) {
  return static_cast<double>(std::ssize(values) - std::ranges::count_if(values, is_missing));
}

double compute_variance_of_mean(std::span<const double> values) {
  return std::pow(compute_standard_deviation(values), 2) / count_present(values);
}

Numbers sort_present(std::span<const double> values) {
  Numbers sorted;
  sorted.reserve(values.size());
  for (const std::uint32_t row : sort_rows(values)) sorted.push_back(values[row]);
  return sorted;
}

/// For each value, the share of the others below it, with half of those equal to it. Both are sorted.
Numbers compute_placements(const Numbers& values, const Numbers& others) {
  Numbers shares;
  shares.reserve(values.size());
  std::size_t below = 0;
  std::size_t not_above = 0;
  for (const double value : values) {
    while (below < others.size() && others[below] < value) ++below;
    while (not_above < others.size() && others[not_above] <= value) ++not_above;
    shares.push_back(static_cast<double>(below + not_above) / static_cast<double>(2 * others.size()));
  }
  return shares;
}

Numbers score_subsamples(const SampleScore& score, const Subsampling& plan, const Context& context) {
  const auto samples = draw_subsamples(plan.items, plan.size, context.seed);
  Numbers scores(samples.size());
  parallel_for(context, scores.size(), [&](std::size_t draw) { scores[draw] = score(samples[draw]); });
  return scores;
}

/// The variance of the score of plan.size items, whose mean is `value`.
double estimate_jackknife_variance(const SampleScore& score, const Subsampling& plan, double value,
                                   const Context& context) {
  const std::size_t size = std::min(std::max<std::size_t>(plan.size, 4), plan.max_jackknife_size);
  const std::vector<std::size_t> sample = Random(context.seed).sample(plan.items, size);
  Numbers scores(std::min(size, kMaxJackknifeGroups));
  parallel_for(context, scores.size(), [&](std::size_t group) {
    std::vector<std::size_t> kept;
    for (std::size_t index = 0; index < size; ++index) {
      if (index % scores.size() != group) kept.push_back(sample[index]);
    }
    scores[group] = score(kept);
  });
  const double variance = compute_jackknife_variance(scores);
  if (size == plan.size || variance == 0) return variance;
  return variance * std::pow(value / mean(scores), 2) * static_cast<double>(size) / plan.size;
}

}  // namespace

Estimate estimate_share(double share, double count, const IntervalOptions& options) {
  if (!(count > 0) || is_missing(share)) return {};
  count *= options.independent_share;
  // One added success and one added failure keep the variance above 0.
  const double smoothed = (share * count + 1) / (count + 2);
  const double variance = smoothed * (1 - smoothed) / count + options.added_variance;
  count = smoothed * (1 - smoothed) / variance;
  const double successes = share * count;
  const double failures = (1 - share) * count;
  constexpr double kMinCount = 1e-6;
  return {share,
          successes < kMinCount ? 0 : boost::math::ibeta_inv(successes, failures + 1, kTailProbability),
          failures < kMinCount ? 1 : boost::math::ibetac_inv(successes + 1, failures, kTailProbability),
          std::sqrt(variance),
          std::max(count - 1, 1.0),
          options.added_variance};
}

Estimate estimate_mean(std::span<const double> values, const IntervalOptions& options) {
  const double count = count_present(values);
  return make_student_interval(mean(values), compute_variance_of_mean(values), count, count - 1,
                               kTailProbability, options);
}

Estimate estimate_skewed_mean(std::span<const double> values, const IntervalOptions& options) {
  const double count = count_present(values);
  // The effect of skewness on coverage falls with the count.
  const double tail_probability =
      std::lerp(kTailProbability, kSkewedTailProbability, std::min(50 / count, 1.0));
  Estimate estimate = make_student_interval(mean(values), compute_variance_of_mean(values), count, count - 1,
                                            tail_probability, options);
  const double deviation = compute_standard_deviation(values);
  if (is_missing(estimate.low) || !(deviation > 0)) return estimate;
  double skewness = 0;
  for (const double value : values) {
    if (!is_missing(value)) skewness += std::pow((value - estimate.value) / deviation, 3) / count;
  }
  // The first term of the Cornish-Fisher expansion of Student's statistic, on the side that it widens.
  constexpr double kExpansionFactor = (2 * 1.96 * 1.96 + 1) / 6;
  const double offset = estimate.standard_error * kExpansionFactor * skewness / std::sqrt(count);
  estimate.low = std::max(estimate.low + std::min(offset, 0.0), options.min);
  estimate.high = std::min(estimate.high + std::max(offset, 0.0), options.max);
  return estimate;
}

// The variance is that of DeLong et al. 1988. It enters the interval of a share as a number of trials, which
// keeps the interval within range, and wide for a few values that happen not to overlap.
Estimate compute_cliffs_delta(std::span<const double> a, std::span<const double> b,
                              double independent_share_a, double independent_share_b) {
  const Numbers sorted_a = sort_present(a);
  const Numbers sorted_b = sort_present(b);
  if (sorted_a.empty() || sorted_b.empty()) return {};
  const Numbers a_among_b = compute_placements(sorted_a, sorted_b);
  const Numbers b_among_a = compute_placements(sorted_b, sorted_a);
  const double delta = mean(a_among_b) - mean(b_among_a);
  const double probability = std::clamp((delta + 1) / 2, 0.0, 1.0);
  const double variance = compute_variance_of_mean(a_among_b) / independent_share_a +
                          compute_variance_of_mean(b_among_a) / independent_share_b;
  const double smaller_count =
      std::min(sorted_a.size() * independent_share_a, sorted_b.size() * independent_share_b);
  // One value of the smaller sample can move the probability by 1 / smaller_count, also where all are tied.
  const double trials = probability * (1 - probability) / (variance + 0.25 / std::pow(smaller_count, 2));
  const Estimate share = estimate_share(probability, trials > smaller_count ? trials : smaller_count);
  return {delta, 2 * share.low - 1, 2 * share.high - 1, 2 * share.standard_error, share.degrees_of_freedom};
}

double compute_jackknife_variance(std::span<const double> scores) {
  const double count = count_present(scores);
  return count < 2 ? 0 : std::pow(compute_standard_deviation(scores) * (count - 1), 2) / count;
}

std::vector<std::vector<std::size_t>> draw_subsamples(std::size_t items, std::size_t size,
                                                      std::uint64_t seed) {
  // Larger samples cost more and vary less, so fewer are drawn.
  const double scale = static_cast<double>(kMaxCheapSize) / static_cast<double>(size);
  const double draw_count = std::clamp(kMinDrawCount * (scale >= 1 ? scale : std::pow(scale, 3)), 1.0, 200.0);
  std::vector<std::vector<std::size_t>> samples(size == items ? 1 : static_cast<std::size_t>(draw_count));
  for (std::size_t draw = 0; draw < samples.size(); ++draw)
    samples[draw] = Random(seed, draw).sample(items, size);
  return samples;
}

double average_subsamples(const SampleScore& score, const Subsampling& plan, const Context& context) {
  if (plan.size == 0 || plan.items < plan.size) return kMissing;
  return mean(score_subsamples(score, plan, context));
}

// The bootstrap would draw items twice, which these scores take for duplicates. Instead, the mean over the
// subsamples of m of n items is a U-statistic, whose variance is at most m / n times that of one subsample's
// score (Hoeffding 1948). The latter comes from the subsamples if they overlap little, else from a jackknife.
Estimate estimate_by_subsampling(const SampleScore& score, const Subsampling& plan, const Context& context) {
  if (plan.size == 0 || plan.items < plan.size) return {};
  const Numbers scores = score_subsamples(score, plan, context);
  const double value = mean(scores);
  const auto items = static_cast<double>(plan.items);
  if (is_missing(value) || items * plan.interval.independent_share < kMinIndependentItems) return {value};

  const double sampled_share = static_cast<double>(plan.size) / items;
  const bool uses_subsamples = sampled_share <= 0.5 && scores.size() >= kMinDrawCount;
  const double score_variance = uses_subsamples
                                    ? std::pow(compute_standard_deviation(scores), 2) / (1 - sampled_share)
                                    : estimate_jackknife_variance(score, plan, value, context);
  // The second term is the cost of averaging only some of the possible subsamples.
  const double variance = (score_variance + plan.resolution * plan.resolution) *
                          (sampled_share + (1 - sampled_share) / static_cast<double>(scores.size()));
  const std::size_t score_count = uses_subsamples ? scores.size() : kMaxJackknifeGroups;
  return make_student_interval(value, variance, items, static_cast<double>(score_count) - 1,
                               kSkewedTailProbability, plan.interval);
}

}  // namespace levelscope
