#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/sampling.hpp"
#include "levelscope/analysis/summarize.hpp"
#include "levelscope/game/game_rules.hpp"

namespace levelscope {
namespace {

/// A metric that is one of `compare`'s estimates.
struct SetMetric {
  std::string_view name;
  Estimate SetComparison::* estimate;
  double max = 1;
  bool uses_reference = false;
};

/// Student's quantile at 97.5% for a jackknife over about 15 reference levels.
constexpr double kReferenceQuantile = 2.15;
constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr std::array kSetMetrics = {
    SetMetric{"diversity", &SetComparison::mean_distance, kUnbounded},
    SetMetric{"won_diversity", &SetComparison::won_mean_distance, kUnbounded},
    SetMetric{"distinct_share", &SetComparison::distinct_share},
    SetMetric{"effective_level_count", &SetComparison::effective_level_count, kUnbounded},
    SetMetric{"nearest_distance", &SetComparison::nearest_distance, kUnbounded},
    SetMetric{"vendi", &SetComparison::vendi, kUnbounded},
    SetMetric{"range_coverage", &SetComparison::range_coverage},
    SetMetric{"energy_distance", &SetComparison::energy_distance, kUnbounded, true},
    SetMetric{"pattern_kl", &SetComparison::pattern_kl, kUnbounded, true},
    SetMetric{"precision", &SetComparison::precision, 1, true},
    SetMetric{"coverage", &SetComparison::coverage, 1, true},
    SetMetric{"reference_distance", &SetComparison::reference_distance, kUnbounded, true}};
constexpr std::array<std::string_view, 5> kShareMetrics = {"well_formed", "won", "unwinnable", "undecided",
                                                           "novelty"};

/// 1 or 0 for each level, and for each malformed sample where those count. Empty if the set lacks the metric.
Numbers list_indicators(const Evaluation& evaluation, const EvaluatedSet& set, std::string_view metric) {
  Numbers values;
  if (metric == "novelty") {
    for (const LevelCopying& level : set.get_part(evaluation.get_comparison().copying))
      values.push_back(level.is_copying ? 0 : 1);
    return values;
  }
  if (metric != "well_formed" && !evaluation.is_solved(set)) return {};
  for (const std::optional<Verdict>& verdict : set.get_part(evaluation.verdicts))
    values.push_back(metric == "well_formed" || to_string(*verdict) == metric ? 1 : 0);
  values.resize(set.count_samples());
  return values;
}

struct RunScore {
  MethodScore score;
  IntervalOptions range;
  bool uses_reference = false;
};

RunScore score_run(const Evaluation& evaluation, std::size_t set_index, const std::string& metric) {
  const EvaluatedSet& set = evaluation.sets[set_index];
  const auto described = std::ranges::find(evaluation.metrics, metric, &Metric::name);
  const auto* set_metric = std::ranges::find(kSetMetrics, metric, &SetMetric::name);
  if (described == evaluation.metrics.end() && set_metric != kSetMetrics.end()) {
    const std::size_t count =
        metric == "won_diversity" ? evaluation.count_verdicts(set, Verdict::won) : set.size();
    return {
        {.estimate = evaluation.get_comparison().sets[set_index].*set_metric->estimate, .level_count = count},
        {.min = 0, .max = set_metric->max},
        set_metric->uses_reference};
  }
  const double independent_share = evaluation.compute_independent_share(set.list_rows());
  RunScore run;
  Numbers values;
  if (described == evaluation.metrics.end()) {
    values = list_indicators(evaluation, set, metric);
    run.range = {.min = 0, .max = 1};
    run.score = {
        .estimate = estimate_share(mean(values), values.size(), {.independent_share = independent_share}),
        .is_share = true};
  } else {
    std::ranges::remove_copy_if(set.get_part(evaluation.get_values(*described)), std::back_inserter(values),
                                is_missing);
    if (!is_own_metric(evaluation.get_options().measure, metric))
      run.range = {described->min, described->max};
    run.score.estimate = estimate_skewed_mean(values, {run.range.min, run.range.max, independent_share});
  }
  run.score.level_count = values.size();
  if (independent_share == 1) run.score.level_values = std::move(values);
  return run;
}

}  // namespace

Texts list_summary_metrics() {
  Texts names(kShareMetrics.begin(), kShareMetrics.end());
  for (const SetMetric& metric : kSetMetrics) names.emplace_back(metric.name);
  return names;
}

int get_preferred_sign(std::string_view metric) {
  constexpr auto kHigherIsBetter = std::to_array<std::string_view>(
      {"well_formed", "won", "novelty", "playability", "diversity", "won_diversity", "distinct_share",
       "effective_level_count", "nearest_distance", "vendi", "range_coverage", "precision", "coverage"});
  constexpr auto kLowerIsBetter = std::to_array<std::string_view>(
      {"unwinnable", "undecided", "energy_distance", "pattern_kl", kDefectTotal});
  if (std::ranges::contains(kHigherIsBetter, metric)) return 1;
  return std::ranges::contains(kLowerIsBetter, metric) ? -1 : 0;
}

MethodScore score_method(const Evaluation& evaluation, const Method& method, const std::string& metric) {
  std::vector<RunScore> runs;
  for (const std::size_t set : method.sets) {
    RunScore run = score_run(evaluation, set, metric);
    if (!is_missing(run.score.estimate.value)) runs.push_back(std::move(run));
  }
  if (runs.empty()) return {};
  if (runs.size() == 1) {
    MethodScore& score = runs.front().score;
    score.run_count = 1;
    score.test_error = score.estimate.standard_error;
    return std::move(score);
  }

  MethodScore score{.run_count = runs.size(), .is_share = runs.front().score.is_share};
  Numbers values;
  Numbers variances;
  Numbers reference_variances;
  for (const RunScore& run : runs) {
    values.push_back(run.score.estimate.value);
    variances.push_back(std::pow(run.score.estimate.standard_error, 2));
    reference_variances.push_back(run.score.estimate.added_variance);
    score.level_count += run.score.level_count;
  }
  const IntervalOptions& range = runs.front().range;
  const double sampling_error = std::sqrt(mean(variances) / static_cast<double>(runs.size()));
  score.estimate = estimate_mean(values);
  // All runs share the reference, so its error does not show in their spread.
  const double reference_margin =
      runs.front().uses_reference ? kReferenceQuantile * std::sqrt(mean(reference_variances)) : 0;
  const double margin = std::hypot(score.estimate.high - score.estimate.value, reference_margin);
  score.estimate.low = std::max(score.estimate.value - margin, range.min);
  score.estimate.high = std::min(score.estimate.value + margin, range.max);
  const bool is_constant = std::ranges::min(values) == std::ranges::max(values);
  if (is_constant && (score.is_share || metric == "distinct_share")) {
    // Runs that all win every level show no spread, yet do not prove that every level is won.
    const Estimate pooled = estimate_share(values.front(), score.level_count);
    score.estimate = {pooled.value, pooled.low, pooled.high, 0, score.estimate.degrees_of_freedom};
  }
  // The error of a distance includes the reference's, which all methods share.
  score.test_error = runs.front().uses_reference && !is_constant
                         ? score.estimate.standard_error
                         : std::fmax(score.estimate.standard_error, sampling_error);
  return score;
}

ScoreTest test_scores(const MethodScore& a, const MethodScore& b, std::uint64_t seed) {
  if (a.run_count == 0 || b.run_count == 0) return {};
  const bool uses_levels = a.run_count == 1 && b.run_count == 1;
  const auto count_units = [&](const MethodScore& score) -> double {
    return uses_levels ? score.level_count : score.run_count;
  };
  const auto compute_squares = [&](const MethodScore& score) {
    const double variance = uses_levels && !score.level_values.empty()
                                ? std::pow(compute_standard_deviation(score.level_values), 2)
                                : std::pow(score.estimate.standard_error, 2) * count_units(score);
    return count_units(score) > 1 ? variance * (count_units(score) - 1) : 0;
  };
  const double degrees_of_freedom = count_units(a) + count_units(b) - 2;
  const double deviation = std::sqrt((compute_squares(a) + compute_squares(b)) / degrees_of_freedom);
  const double difference = a.estimate.value - b.estimate.value;
  ScoreTest test;
  if (difference == 0) {
    test.effect = 0;
  } else if (deviation > 1e-12 * std::abs(difference) && degrees_of_freedom > 1) {
    test.effect = difference / deviation * (1 - 3 / (4 * degrees_of_freedom - 1));
  }

  if (a.level_values.empty() || b.level_values.empty()) {
    const auto get_tested = [](const MethodScore& score) {
      return Estimate{.value = score.estimate.value,
                      .standard_error = score.test_error,
                      .degrees_of_freedom = score.estimate.degrees_of_freedom};
    };
    test.p = run_estimate_test(get_tested(a), get_tested(b));
  } else if (a.is_share && b.is_share) {
    test.p = run_fisher_test(std::ranges::count(a.level_values, 1), a.level_count,
                             std::ranges::count(b.level_values, 1), b.level_count);
  } else {
    test.p = run_mean_test(a.level_values, b.level_values, seed);
  }
  return test;
}

}  // namespace levelscope
