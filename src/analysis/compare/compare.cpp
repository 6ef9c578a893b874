#include "levelscope/analysis/compare.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/comparer.hpp"
#include "analysis/compare/shifts.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

std::size_t get_default_sample_size(const Corpus& corpus) {
  std::optional<std::size_t> smallest;
  for (const LevelSet& set : corpus.sets) {
    if (set.levels.size() >= 2)
      smallest = std::min(smallest.value_or(kDefaultMaxSampleSize), set.levels.size());
  }
  return smallest.value_or(1);
}

void add_sampling_notes(const Evaluation& evaluation, Comparison& result) {
  const SamplingPlan& plan = evaluation.get_samples().plan;
  const auto add_note = [&]<typename... Args>(std::format_string<Args...> text, Args&&... args) {
    result.notes.push_back(format_text(text, std::forward<Args>(args)...));
  };
  if (plan.window_size) {
    add_note(
        "The sets differ in the size of their levels, so distances and shifts are those of windows of {} "
        "rows "
        "and {} columns, cut at random from the larger levels.",
        plan.window_size->height, plan.window_size->width);
    Texts untested;
    for (const ComparedMetric& metric : plan.metrics) {
      if (!metric.is_comparable && !is_size_metric(metric.name)) untested.push_back(metric.name);
    }
    if (!untested.empty())
      add_note("These grow with size and have no meaning in a window, so they are not tested: {}.",
               join(untested));
  }
  std::size_t smaller_count = 0;
  std::size_t largest = 0;
  for (const LevelSet& set : evaluation.get_corpus().sets) {
    if (set.levels.size() < result.sample_size) ++smaller_count;
    largest = std::max(largest, set.levels.size());
  }
  if (largest > result.sample_size) {
    add_note(
        "Scores that depend on size are means over samples of {} from each set; the sample size is an "
        "option.",
        format_count(result.sample_size, "level"));
  }
  if (smaller_count > 0) {
    add_note("Scores that depend on size are empty for {} with fewer than {}.",
             format_count(smaller_count, "set"), format_count(result.sample_size, "level"));
  }
  largest = std::max(largest, evaluation.reference_rows.size());
  if (largest > plan.pool_size) {
    add_note(
        "A larger set or reference gives a sample of {} to the scores; duplicates, copies and shifts use "
        "all.",
        format_count(plan.pool_size, "level"));
  }
  if (result.has_reference && largest > ReferenceModel::kMaxTestedLevels) {
    add_note("The permutation test uses a sample of up to {} from either side.",
             format_count(ReferenceModel::kMaxTestedLevels, "level"));
  }
  if (result.axes.x.empty()) return;
  const Numbers& x = evaluation.table.column(result.axes.x).numbers();
  const Numbers& y = evaluation.table.column(result.axes.y).numbers();
  std::size_t missing_count = 0;
  for (std::size_t row = 0; row < x.size(); ++row) missing_count += is_missing(x[row] + y[row]) ? 1 : 0;
  if (missing_count > 0) {
    add_note("The grid leaves out {} without a value of {} or {}.", format_count(missing_count, "level"),
             result.axes.x, result.axes.y);
  }
}

EnergyScales choose_energy_scales(const Evaluation& evaluation) {
  const ComparedSamples& samples = evaluation.get_samples();
  std::vector<const LevelSample*> sources{&samples.reference};
  if (evaluation.get_options().compare.bounds == BoundsSource::all) {
    for (const LevelSample& sample : std::span(samples.sets).first(evaluation.get_corpus().sets.size()))
      sources.push_back(&sample);
  }
  return compute_energy_scales(evaluation, samples.plan, sources);
}

/// Reads "MIN,MAX", also in the brackets of a Python tuple.
ParsedField make_bounds_field(const char* name, std::optional<AxisBounds>& bounds) {
  return {.assign_text = [name, &bounds](const std::string& text) {
    std::string bare = text;
    std::erase_if(bare, [](char letter) { return std::string_view("()[] ").contains(letter); });
    const std::vector<std::string_view> parts = split(bare, ',');
    const auto min = parse_number(parts.front());
    const auto max = parse_number(parts.back());
    if (parts.size() != 2 || !min || !max || !(*min < *max) || !std::isfinite(*max - *min))
      fail("`{}=` must be MIN,MAX with MIN below MAX, such as 0,1; got '{}'", name, text);
    bounds = {*min, *max};
  }};
}

}  // namespace

Parameters list_parameters(CompareOptions& options) {
  constexpr int kMaxCount = 1'000'000;
  const ParsedField pattern{
      .assign_text = [&options](const std::string& text) { options.window = parse_window(text); },
      .default_text = "3x3"};
  return {
      {"x", "One axis of the expressive-range grid; by default from the best pair", &options.x, "METRIC"},
      {"y", "The other axis", &options.y, "METRIC"},
      {"x_range", "Fixed bounds of the x axis", make_bounds_field("x_range", options.x_range), "MIN,MAX"},
      {"y_range", "Fixed bounds of the y axis", make_bounds_field("y_range", options.y_range), "MIN,MAX"},
      {"bounds", "Which levels choose the grid's axes and bounds and the scales of the energy distance",
       make_choice_field(options.bounds, {"all", "reference"})},
      {"sample_size",
       format_text(
           "Levels at which scores that depend on size are taken; by default the smallest set's, up to {}",
           kDefaultMaxSampleSize),
       &options.sample_size, "", 2, kMaxSampleSize},
      {"near_duplicate", "The share of their content in which near duplicates may differ",
       &options.near_duplicate, "SHARE", 0, 1},
      {"pattern", "Rows and columns of the patterns in pattern_kl", pattern, "RxC"},
      {"neighbours", "The k of precision and coverage", &options.neighbours, "", 1, kMaxCount},
      {"permutations", "Permutations in the test of the energy distance", &options.permutations, "", 1,
       kMaxCount},
      {"min_copy", "Shared columns, not counting repeats, from which a level counts as copying",
       &options.min_copy, "", 2, kMaxCount},
      {"whole_levels", "Compare levels of unequal size as they are, not by windows of equal size",
       &options.whole_levels},
      {"no_play", "Skip solving, and with it the won share and the default metrics that need an agent",
       &options.no_play}};
}

void validate_compare_options(CompareOptions options) {
  require_distance(options.similarity);
  make_scorer(options.similarity);
  if (options.x.empty() != options.y.empty())
    fail("the grid needs two metrics; give both `x=` and `y=`, or neither");
  if ((options.x_range || options.y_range) && options.x.empty())
    fail("`x_range=` and `y_range=` are the bounds of named axes; give `x=` and `y=` too");
  validate_parameters(list_parameters(options));
}

Comparison compare_sets(const Evaluation& evaluation) {
  const CompareOptions& options = evaluation.get_options().compare;
  const Corpus& corpus = evaluation.get_corpus();
  const ComparedSamples& samples = evaluation.get_samples();
  Comparison result{
      .has_reference = !evaluation.reference_rows.empty(),
      .similarity = options.similarity.metric,
      .sample_size = options.sample_size ? *options.sample_size : get_default_sample_size(corpus),
      .axes = evaluation.get_axes(),
      .window_size = samples.plan.window_size,
      .reference_only_set_count = evaluation.sets.size() - corpus.sets.size()};
  add_sampling_notes(evaluation, result);
  const EnergyScales energy = result.has_reference ? choose_energy_scales(evaluation) : EnergyScales{};
  for (const MetricScale& scale : energy.scales.value_or(std::vector<MetricScale>()))
    result.energy_metrics.push_back(scale.metric);
  if (!energy.incomplete_metrics.empty()) {
    result.notes.push_back(format_text("The energy distance leaves out {} that some levels lack: {}.",
                                       format_count(energy.incomplete_metrics.size(), "metric"),
                                       join(energy.incomplete_metrics)));
  }

  Comparer comparer(evaluation, {result.axes, &samples.reference, energy.scales,
                                 std::span(evaluation.levels).first(corpus.size())});
  if (comparer.count_searched_levels() < evaluation.reference_rows.size()) {
    result.notes.push_back(format_text("Nearest reference levels, but for copies, come from a sample of {}.",
                                       format_count(comparer.count_searched_levels(), "level")));
  }
  Progress progress(evaluation.get_context(), "Comparing sets", evaluation.sets.size());
  std::vector<Method> compared_sets;
  for (std::size_t index = 0; index < evaluation.sets.size(); ++index) {
    const EvaluatedSet& set = evaluation.sets[index];
    const bool is_in_corpus = index < corpus.sets.size();
    Comparer::Result scored = comparer.score_set(
        evaluation, set, samples.sets[index],
        is_in_corpus ? result.sample_size : std::min(result.sample_size, set.size()), is_in_corpus);
    for (const auto groups : {&Duplicates::exact, &Duplicates::near, &Duplicates::variants}) {
      for (const std::size_t first : scored.duplicates.*groups)
        (result.duplicates.*groups).push_back(set.first_row + first);
    }
    result.copying.append_range(scored.copying);
    if (scored.set.is_compared) compared_sets.push_back({set.name(), {index}});
    result.sets.push_back(std::move(scored.set));
    progress.update(index + 1);
  }
  GroupShifts shifts = compute_shifts_from_reference(evaluation, compared_sets);
  for (std::size_t index = 0; index < shifts.size(); ++index)
    result.sets[compared_sets[index].sets.front()].shifts = std::move(shifts[index]);
  for (const std::string& note : result.notes) evaluation.get_context().log_message(note);
  return result;
}

}  // namespace levelscope
