#include "analysis/compare/samples.hpp"

#include <cmath>

#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

/// Median sizes within this ratio count as equal.
constexpr double kMaxSizeRatio = 1.1;
/// How many times the windows of a small reference cover each of its levels.
constexpr double kReferenceCoverage = 4;

/// Whether a window is a level of its own, as where the player walks from the left edge to the right one.
bool has_playable_windows(const Evaluation& evaluation, const EvaluatedSet& set) {
  const Game& game = *set.source->game;
  if (evaluation.get_options().measure.play.external_model) return false;
  const GameModel* model = evaluation.find_model(*set.source);
  return (model != nullptr && model->get_info().has_optional_markers) ||
         (game.movement && game.movement->start.side && game.movement->goal.side);
}

bool is_independent_of_size(const Metric& metric) {
  return metric.max <= 1 || metric.unit.contains("share") || metric.unit.contains("per ");
}

/// Window `index` of `count`, which are spread evenly from a random start. A side view keeps its floor.
Level cut_window(const LevelRef& level, LevelSize size, std::size_t index, std::size_t count,
                 Random& random) {
  const int width = std::min(size.width, level.level->width);
  const int height = std::min(size.height, level.level->height);
  const int column_count = level.level->width - width + 1;
  const int row_count = level.level->height - height + 1;
  const double position = (static_cast<double>(index) + random.uniform()) / static_cast<double>(count);
  const int row = level.game().view == View::side ? row_count - 1 : static_cast<int>(random.below(row_count));
  return crop(*level.level, {std::min(static_cast<int>(position * column_count), column_count - 1), row},
              width, height);
}

/// Replaces the sample's items by windows. False, without a change, if no level is larger than a window.
bool replace_by_windows(LevelSample& sample, const SamplingPlan& plan, WindowsPerLevel windows_per_level,
                        std::uint64_t seed) {
  const LevelSize size = *plan.window_size;
  Numbers ratios;
  for (const LevelRef& level : sample.levels) {
    ratios.push_back(std::max(1.0 * level.level->width / size.width, 1.0) *
                     std::max(1.0 * level.level->height / size.height, 1.0));
  }
  if (std::ranges::all_of(ratios, [](double ratio) { return ratio == 1; })) return false;
  const double coverage =
      windows_per_level == WindowsPerLevel::one
          ? 0
          : std::min(kReferenceCoverage, plan.pool_size / std::ranges::fold_left(ratios, 0.0, std::plus()));
  const auto windows = std::make_shared<Corpus>();
  Rows items;
  Random random(seed, sample.size());
  for (std::size_t item = 0; item < sample.size(); ++item) {
    const LevelRef& level = sample.levels[item];
    if (item == 0 || level.set != sample.levels[item - 1].set)
      windows->sets.push_back({.name = level.set->name, .game = level.set->game});
    const std::size_t count = ratios[item] == 1 ? 1 : std::max(std::lround(coverage * ratios[item]), 1L);
    for (std::size_t index = 0; index < count; ++index) {
      windows->sets.back().levels.push_back(cut_window(level, size, index, count, random));
      items.push_back(item);
    }
  }
  sample.rows = select_items(sample.rows, items);
  sample.units = select_items(sample.units, items);
  sample.levels = windows->levels();
  sample.windows = windows;
  return true;
}

}  // namespace

Rows LevelSample::select_independent_items(std::size_t max_count, std::uint64_t seed) const {
  // Reservoir sampling within each unit.
  Rows items(count_units());
  Rows counts(items.size());
  Random random(seed);
  for (std::size_t item = 0; item < size(); ++item) {
    if (random.below(++counts[units[item]]) == 0) items[units[item]] = item;
  }
  return select_items(items, sample_rows(0, items.size(), max_count, seed));
}

std::vector<std::string> list_compared_metrics(const Evaluation& evaluation) {
  const EvaluationOptions& options = evaluation.get_options();
  const Texts standard =
      make_comparison_scope(options, list_games(evaluation.get_corpus(), evaluation.get_reference())).metrics;
  Texts names;
  for (const Metric& metric : evaluation.metrics) {
    if (std::ranges::contains(standard, metric.name) || is_own_metric(options.measure, metric.name))
      names.push_back(metric.name);
  }
  return names;
}

std::optional<LevelSize> choose_window_size(std::span<const std::span<const LevelRef>> populations,
                                            const EvaluationOptions& options) {
  const auto names_size = [](const std::string& name) { return is_size_metric(to_lower_case(trim(name))); };
  if (options.compare.whole_levels || std::ranges::any_of(options.measure.metrics, names_size))
    return std::nullopt;
  bool differs = false;
  const auto get_least_median = [&](int Level::* side) {
    Numbers medians;
    for (const std::span<const LevelRef> levels : populations) {
      Numbers lengths;
      for (const LevelRef& level : levels) lengths.push_back(level.level->*side);
      if (!lengths.empty()) medians.push_back(quantile(lengths, 0.5));
    }
    if (medians.empty()) return 0;
    const auto [min, max] = std::ranges::minmax(medians);
    differs = differs || max > kMaxSizeRatio * min;
    return static_cast<int>(std::ceil(min));
  };
  const LevelSize size{get_least_median(&Level::width), get_least_median(&Level::height)};
  return differs ? std::optional(size) : std::nullopt;
}

SamplingPlan make_sampling_plan(const Evaluation& evaluation, std::optional<LevelSize> window_size) {
  const EvaluationOptions& options = evaluation.get_options();
  SamplingPlan plan{.window_size = window_size,
                    .pool_size = std::max<std::size_t>(kPoolSize, options.compare.sample_size.value_or(0))};
  const bool can_play_windows = std::ranges::all_of(
      evaluation.sets, [&](const EvaluatedSet& set) { return has_playable_windows(evaluation, set); });
  const auto is_requested = [&](const Metric& metric) {
    return std::ranges::any_of(options.measure.metrics, [&](const std::string& typed) {
      const std::string name = to_lower_case(trim(typed));
      return name == to_lower_case(metric.name) || (name == metric.suite && !is_size_metric(metric.name));
    });
  };
  const std::vector<Metric> defaults = select_metrics(
      {}, list_games(evaluation.get_corpus(), evaluation.get_reference()), options.measure.play);
  for (const std::string& name : list_compared_metrics(evaluation)) {
    const Metric& metric = *std::ranges::find(evaluation.metrics, name, &Metric::name);
    const bool is_own = is_own_metric(options.measure, name);
    const bool reads_tiles_only = metric.category == MetricCategory::structure &&
                                  metric.suite != "movement" && metric.suite != "defects";
    const bool is_cut =
        window_size && !is_own && !is_size_metric(name) && (reads_tiles_only || can_play_windows);
    const bool is_comparable = is_size_metric(name)
                                   ? is_requested(metric)
                                   : !window_size || is_cut || is_own || is_independent_of_size(metric);
    const bool is_default =
        std::ranges::contains(defaults, name, &Metric::name) && metric.category == MetricCategory::structure;
    plan.metrics.push_back(
        {name, is_cut, is_comparable,
         is_comparable && (options.measure.metrics.empty() ? is_default : is_requested(metric))});
  }
  return plan;
}

LevelSample draw_level_sample(const Evaluation& evaluation, Rows rows, const SamplingPlan& plan,
                              WindowsPerLevel windows_per_level) {
  const Context& context = evaluation.get_context();
  LevelSample sample{.rows = select_items(rows, sample_rows(0, rows.size(), plan.pool_size, context.seed))};
  sample.source_rows = std::move(rows);
  sample.levels = select_items(evaluation.levels, sample.rows);
  sample.units = evaluation.list_independent_units(sample.rows);

  Table on_windows;
  if (plan.window_size && replace_by_windows(sample, plan, windows_per_level, context.seed)) {
    std::vector<Metric> metrics;
    for (const ComparedMetric& metric : plan.metrics) {
      if (metric.is_measured_on_windows)
        metrics.push_back(*std::ranges::find(evaluation.metrics, metric.name, &Metric::name));
    }
    on_windows = measure(*sample.windows, metrics, evaluation.get_options().measure.play, context);
  }
  for (const ComparedMetric& metric : plan.metrics) {
    sample.values.add(metric.name,
                      sample.windows && metric.is_measured_on_windows
                          ? on_windows.column(metric.name).numbers()
                          : select_items(evaluation.table.column(metric.name).numbers(), sample.rows));
  }
  return sample;
}

ComparedSamples draw_compared_samples(const Evaluation& evaluation) {
  const std::vector<LevelRef> reference = select_items(evaluation.levels, evaluation.reference_rows);
  std::vector<std::span<const LevelRef>> populations{reference};
  for (const EvaluatedSet& set : std::span(evaluation.sets).first(evaluation.get_corpus().sets.size())) {
    // A file that was named beside directories is no reason to cut their levels.
    if (set.size() > 1 || evaluation.get_corpus().sets.size() == 1)
      populations.push_back(set.get_part(evaluation.levels));
  }
  ComparedSamples samples{
      make_sampling_plan(evaluation, choose_window_size(populations, evaluation.get_options()))};
  for (const EvaluatedSet& set : evaluation.sets)
    samples.sets.push_back(
        draw_level_sample(evaluation, set.list_rows(), samples.plan, WindowsPerLevel::one));
  samples.reference =
      draw_level_sample(evaluation, evaluation.reference_rows, samples.plan, WindowsPerLevel::many);
  return samples;
}

}  // namespace levelscope
