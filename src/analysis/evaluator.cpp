#include "levelscope/analysis/evaluator.hpp"

#include <algorithm>
#include <array>

#include "analysis/compare/comparer.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/game/game_rules.hpp"

namespace levelscope {
namespace {

constexpr std::array kLoggedColumns = {"levels",         "well_formed_share",     "won_share",
                                       "defect_share",   "effective_level_count", "near_duplicate_share",
                                       "mean_distance",  "won_mean_distance",     "nearest_distance",
                                       "range_coverage", "energy_distance",       "energy_distance_baseline",
                                       "pattern_kl",     "pattern_kl_baseline",   "precision",
                                       "coverage",       "reference_distance",    "exact_copies",
                                       "copying_share"};

EvaluationOptions set_bounds_source(EvaluationOptions options, BoundsSource source) {
  options.compare.bounds = source;
  return options;
}

}  // namespace

struct Evaluator::State {
  State(Corpus reference_levels, const EvaluationOptions& given_options, const Context& given_context)
      : reference(std::move(reference_levels)),
        options(set_bounds_source(given_options, BoundsSource::reference)),
        batch_options(set_bounds_source(given_options, BoundsSource::all)),
        context(given_context),
        scope(make_comparison_scope(options, list_games(reference))),
        evaluation(no_levels, reference, options, scope, context) {
    evaluation.get_axes();
    context = {.seed = context.seed, .threads = context.threads};
  }

  void prepare_reference(std::optional<LevelSize> window_size, std::span<const LevelRef> batch) {
    comparer.reset();
    plan = make_sampling_plan(evaluation, window_size);
    sample = draw_level_sample(evaluation, evaluation.reference_rows, plan, WindowsPerLevel::many);
    comparer.emplace(
        evaluation,
        Comparer::Setup{
            .axes = evaluation.get_axes(),
            .reference_sample = &sample,
            .scales = compute_energy_scales(evaluation, plan, std::array{&std::as_const(sample)}).scales,
            .typical_levels = batch,
            .has_intervals = false});
  }

  const Corpus no_levels;
  const Corpus reference;
  const EvaluationOptions options;
  const EvaluationOptions batch_options;
  Context context;
  const EvaluationScope scope;
  const Evaluation evaluation;
  SamplingPlan plan;
  LevelSample sample;
  std::optional<Comparer> comparer;
};

Evaluator::Evaluator(Corpus reference, const EvaluationOptions& options, const Context& context) {
  if (reference.size() == 0) fail("the reference has no levels");
  state_ = std::make_unique<State>(std::move(reference), options, context);
}

Evaluator::~Evaluator() = default;

const GridAxes& Evaluator::get_axes() const { return state_->evaluation.get_axes(); }

Evaluator::Scores Evaluator::score_batch(const Corpus& batch) {
  if (batch.sets.size() != 1) fail("a batch must be one set of levels, got {}", batch.sets.size());
  State& state = *state_;
  const Evaluation evaluation(batch, state.no_levels, state.batch_options, state.scope, state.context);
  const EvaluatedSet& set = evaluation.sets.front();
  const std::array<std::span<const LevelRef>, 2> populations{evaluation.levels, state.evaluation.levels};
  const std::optional<LevelSize> window_size = choose_window_size(populations, state.options);
  if (!state.comparer || (set.size() > 0 && window_size != state.plan.window_size))
    state.prepare_reference(window_size, evaluation.levels);

  const LevelSample sample = draw_level_sample(evaluation, set.list_rows(), state.plan, WindowsPerLevel::one);
  const std::size_t sample_size =
      state.options.compare.sample_size.value_or(std::clamp(set.size(), 1UZ, kDefaultMaxSampleSize));
  Comparer::Result result = state.comparer->score_set(evaluation, set, sample, sample_size, true);
  const Table table =
      Comparison{.sets = {std::move(result.set)}, .copying = std::move(result.copying), .has_reference = true}
          .table();
  Scores scores;
  for (const std::string_view name : kLoggedColumns) {
    if (name.starts_with("won_") && !state.scope.solves_levels) continue;
    if (name == "defect_share" && !std::ranges::contains(state.scope.metrics, kDefectTotal)) continue;
    scores.emplace_back(name, table.column(name).numbers().front());
  }
  for (const Metric& metric : evaluation.metrics)
    scores.emplace_back("mean/" + metric.name, mean(evaluation.get_values(metric)));
  return scores;
}

}  // namespace levelscope
