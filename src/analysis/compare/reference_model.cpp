#include "analysis/compare/reference_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "levelscope/core/parallel.hpp"

namespace levelscope {
namespace {

/// Two distances that are mathematically equal may differ by this much rounding error.
constexpr double kSimilarityTolerance = 1e-12;
/// How many subsamples of a set the jackknife over the reference averages.
constexpr std::size_t kMaxJackknifeSamples = 8;

std::vector<Rows> draw_jackknife_samples(const ScoredSet& scored) {
  std::vector<Rows> samples =
      draw_subsamples(scored.sample.size(), scored.sample_size, scored.evaluation.get_context().seed);
  samples.resize(std::min({samples.size(), kMaxJackknifeSamples, scored.sample.size() / scored.sample_size}));
  return samples;
}

}  // namespace

ReferenceModel::ReferenceModel(const LevelSample& sample, const Scorer& scorer, LevelIdSpan ids,
                               std::optional<std::vector<MetricScale>> scales, const CompareOptions& options,
                               const Context& context)
    : sample_(sample),
      options_(options),
      groups_(std::min(sample.count_units(), kMaxJackknifeGroups)),
      patterns_(sample.levels, options.window, context) {
  for (std::size_t item = 0; item < sample.size(); ++item)
    groups_[group_of_item_.emplace_back(sample.units[item] % groups_.size())].push_back(item);
  if (scales) {
    scales_ = *std::move(scales);
    energy_.emplace(compute_scaled_points(sample, list_row_range(0, sample.size())), group_of_item_, context);
  }
  if (sample.size() > 1) build_neighbourhoods(scorer, ids, context);
}

void ReferenceModel::build_neighbourhoods(const Scorer& scorer, LevelIdSpan ids, const Context& context) {
  const Rows first_identical = find_first_identical(sample_.levels, context);
  for (std::size_t item = 0; item < ids.size(); ++item) {
    // The windows of one level have one id if the scorer cannot read windows.
    if (first_identical[item] != item || (item > 0 && ids[item] == ids[item - 1])) continue;
    centers_.push_back(ids[item]);
    group_of_center_.push_back(group_of_item_[item]);
  }
  const std::size_t k = options_.neighbours;
  const auto nearest = find_nearest_neighbours(scorer, centers_, centers_, 2 * k + 10, context);
  thresholds_ = Matrix::zeros(groups_.size() + 1, centers_.size());
  least_thresholds_.assign(centers_.size(), 1);
  for (std::size_t ball = 0; ball < centers_.size(); ++ball) {
    for (std::size_t omitted = 0; omitted <= groups_.size(); ++omitted) {
      double threshold = 1;
      for (std::size_t count = 0; const Neighbour& other : nearest[ball]) {
        if (group_of_center_[other.index] != omitted && count++ < k) threshold = other.similarity;
      }
      thresholds_.at(omitted, ball) = threshold - kSimilarityTolerance;
      least_thresholds_[ball] = std::min(least_thresholds_[ball], thresholds_.at(omitted, ball));
    }
  }
}

Matrix ReferenceModel::compute_scaled_points(const LevelSample& sample, const Rows& items) const {
  Matrix points = Matrix::zeros(items.size(), scales_.size());
  for (std::size_t metric = 0; metric < scales_.size(); ++metric) {
    const Numbers& values = sample.values.column(scales_[metric].metric).numbers();
    for (std::size_t index = 0; index < items.size(); ++index) {
      const double value = values[items[index]];
      points.at(index, metric) =
          (is_missing(value) ? scales_[metric].missing_value : value) / scales_[metric].deviation;
    }
  }
  return points;
}

double ReferenceModel::compute_reference_variance(const ScoredSet& scored, const PartialScore& score) const {
  if (!scored.has_intervals || groups_.size() < 2 || scored.sample.size() < scored.sample_size) return 0;
  const std::vector<Rows> samples = draw_jackknife_samples(scored);
  Numbers scores(groups_.size());
  parallel_for(scored.evaluation.get_context(), groups_.size(),
               [&](std::size_t group) { scores[group] = mean(score(samples, group)); });
  return compute_jackknife_variance(scores);
}

void ReferenceModel::estimate_energy_distance(const ScoredSet& scored, SetComparison& result) const {
  if (!energy_) return;
  const Context& context = scored.evaluation.get_context();
  const EnergyReference::Distances distances = energy_->compute_distances(
      compute_scaled_points(scored.sample, list_row_range(0, scored.sample.size())), context);
  const double variance =
      compute_reference_variance(scored, [&](std::span<const Rows> samples, std::size_t group) {
        Numbers scores;
        for (const Rows& sample : samples)
          scores.push_back(energy_->compute_energy_distance(distances, sample, group));
        return scores;
      });
  result.energy_distance =
      scored.estimate_score([&](auto sample) { return energy_->compute_energy_distance(distances, sample); },
                            {.interval = {.min = 0, .added_variance = variance}});
  result.energy_distance_baseline = energy_->compute_baseline(scored.sample_size);
  if (!scored.has_intervals) return;
  const auto get_tested_points = [&](const LevelSample& sample) {
    return compute_scaled_points(sample, sample.select_independent_items(kMaxTestedLevels, context.seed));
  };
  result.energy_p = run_energy_test(get_tested_points(scored.sample), get_tested_points(sample_),
                                    options_.permutations, context);
}

void ReferenceModel::estimate_pattern_kl(const ScoredSet& scored, SetComparison& result) {
  const Context& context = scored.evaluation.get_context();
  const std::vector<PatternCounts> counts = patterns_.count_patterns(scored.sample.levels, context);
  const double variance =
      compute_reference_variance(scored, [&](std::span<const Rows> samples, std::size_t group) {
        const PatternModel partial = patterns_.omit_levels(groups_[group]);
        Numbers scores;
        for (const Rows& sample : samples)
          scores.push_back(partial.compute_divergence(counts, sample).total());
        return scores;
      });
  result.pattern_kl =
      scored.estimate_score([&](auto sample) { return patterns_.compute_divergence(counts, sample).total(); },
                            {.interval = {.min = 0, .added_variance = variance}});
  if (is_missing(result.pattern_kl.value)) return;
  result.pattern_kl_missing =
      average_subsamples([&](auto sample) { return patterns_.compute_divergence(counts, sample).missing; },
                         {.items = counts.size(), .size = scored.sample_size}, context);
  result.pattern_kl_invented = std::max(2 * result.pattern_kl.value - result.pattern_kl_missing, 0.0);
  if (!pattern_baselines_.contains(scored.sample_size))
    pattern_baselines_[scored.sample_size] =
        patterns_.estimate_baseline(groups_, scored.sample_size, context);
  result.pattern_kl_baseline = pattern_baselines_[scored.sample_size];
}

double ReferenceModel::estimate_overlap(const ScoredSet& scored, const Matrix& similarities,
                                        SetComparison& result) const {
  if (centers_.empty()) return 0;
  const std::size_t no_group = groups_.size();
  const std::span<const double> thresholds =
      scored.has_intervals ? least_thresholds_ : thresholds_.row(no_group);
  // For each item, the balls that hold it with some group omitted.
  std::vector<std::vector<std::uint32_t>> near_balls(similarities.rows);
  for (std::size_t item = 0; item < similarities.rows; ++item) {
    for (std::uint32_t ball = 0; ball < centers_.size(); ++ball) {
      if (similarities.at(item, ball) >= thresholds[ball]) near_balls[item].push_back(ball);
    }
  }
  const auto holds_item = [&](std::size_t ball, std::size_t item, std::size_t omitted) {
    return group_of_center_[ball] != omitted && similarities.at(item, ball) >= thresholds_.at(omitted, ball);
  };
  const auto compute_precision = [&](std::size_t omitted) {
    double count = 0;
    for (std::size_t item = 0; item < similarities.rows; ++item)
      count +=
          std::ranges::any_of(near_balls[item], [&](auto ball) { return holds_item(ball, item, omitted); });
    return count / static_cast<double>(similarities.rows);
  };
  const auto compute_coverage = [&](std::span<const std::size_t> sample, std::size_t omitted) {
    std::vector<char> is_covered(centers_.size());
    for (const std::size_t item : sample) {
      for (const std::uint32_t ball : near_balls[item])
        is_covered[ball] |= holds_item(ball, item, omitted) ? 1 : 0;
    }
    return 1.0 * std::ranges::count(is_covered, 1) /
           (centers_.size() - std::ranges::count(group_of_center_, omitted));
  };

  // One more reference level can move the coverage by this much, whatever the jackknife shows.
  const double resolution = 1.0 / sample_.count_units();
  const double coverage_variance =
      compute_reference_variance(scored, [&](std::span<const Rows> samples, std::size_t group) {
        Numbers scores;
        for (const Rows& sample : samples) scores.push_back(compute_coverage(sample, group));
        return scores;
      });
  result.coverage = scored.estimate_score(
      [&](auto sample) { return compute_coverage(sample, no_group); },
      {.interval = {.min = 0, .max = 1, .added_variance = coverage_variance + resolution * resolution}});
  result.precision = {compute_precision(no_group)};
  if (!scored.has_intervals) return 0;

  Numbers precisions;
  for (std::size_t group = 0; group < no_group; ++group) precisions.push_back(compute_precision(group));
  // The same holds for the precision: the largest ball may be missing from a reference of this size.
  const double precision_variance = compute_jackknife_variance(precisions) + resolution * resolution / 4;
  result.precision = estimate_share(
      result.precision.value, similarities.rows,
      {.independent_share = scored.sample.get_independent_share(), .added_variance = precision_variance});

  // Omitting a group matters only to the items whose nearest center is in it.
  Numbers increases(no_group);
  for (std::size_t item = 0; item < similarities.rows && no_group > 1; ++item) {
    Numbers best(no_group, -1);
    for (std::size_t ball = 0; ball < centers_.size(); ++ball)
      best[group_of_center_[ball]] = std::max(best[group_of_center_[ball]], similarities.at(item, ball));
    const auto nearest = std::ranges::max_element(best);
    const double similarity = std::exchange(*nearest, -1);
    if (const double second = std::ranges::max(best); second > -1)
      increases[nearest - best.begin()] += (similarity - second) / static_cast<double>(similarities.rows);
  }
  return compute_jackknife_variance(increases);
}

}  // namespace levelscope
