#include "levelscope/analysis/summarize.hpp"

#include <algorithm>
#include <array>

#include "analysis/findings/phrases.hpp"
#include "levelscope/analysis/table_rows.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

constexpr const char* kDifficulty = "difficulty";
/// Levels of each run. Simulated players take over ten times as long as all other default metrics together.
constexpr std::size_t kDifficultySampleSize = 100;
constexpr std::array<std::string_view, 4> kVerdictMetrics = {"won", "unwinnable", "undecided",
                                                             "won_diversity"};
constexpr std::array<std::string_view, 6> kReferenceMetrics = {
    "novelty", "energy_distance", "pattern_kl", "precision", "coverage", "reference_distance"};
/// The names of `compare`'s columns for the same numbers.
constexpr std::array<std::pair<std::string_view, const char*>, 4> kSummaryAliases = {
    {{"won_share", "won"},
     {"well_formed_share", "well_formed"},
     {"mean_distance", "diversity"},
     {"won_mean_distance", "won_diversity"}}};

bool supports_difficulty(const std::vector<GamePtr>& games, const PlayOptions& play) {
  return std::ranges::any_of(list_all_metrics(games), [&](const Metric& metric) {
    return metric.name == kDifficulty && std::ranges::any_of(games, [&](const GamePtr& game) {
             return metric.requirements.are_met_by(*game, find_game_model(*game, play));
           });
  });
}

/// Resolves the requested names, and adds what they need to the scope. "default" stays as it is.
Texts resolve_summary_metrics(const SummarizeOptions& options, const std::vector<GamePtr>& games,
                              bool has_reference, EvaluationScope& scope) {
  const MeasureOptions& measure = options.evaluation.measure;
  const Texts compared_metrics = scope.metrics;
  Texts names;
  for (const std::string& typed : options.metrics.empty() ? Texts{"default"} : options.metrics) {
    std::string name = to_lower_case(trim(typed));
    for (const auto& [alias, target] : kSummaryAliases) name = name == alias ? target : name;
    if (is_own_metric(measure, typed)) {
      const Column* joined = measure.joined.find(typed);
      names.push_back(joined != nullptr ? joined->name : typed);
    } else if (name == "default") {
      if (scope.solves_levels && supports_difficulty(games, measure.play) &&
          !is_own_metric(measure, kDifficulty))
        scope.metrics.emplace_back(kDifficulty);
      names.push_back(name);
    } else if (std::ranges::contains(list_summary_metrics(), name)) {
      if (!has_reference && std::ranges::contains(kReferenceMetrics, name))
        fail("'{}' needs levels to compare with; name them with `reference=`", name);
      if (!scope.solves_levels && std::ranges::contains(kVerdictMetrics, name)) {
        get_game_model(*games.front(), measure.play);
        fail("'{}' needs the levels to be solved; leave out `no_play=`", name);
      }
      names.push_back(name);
    } else {
      for (const Metric& metric : select_metrics({name}, games, measure.play))
        scope.metrics.push_back(names.emplace_back(metric.name));
    }
  }
  if (std::ranges::contains(scope.metrics, kDifficulty) && !std::ranges::contains(names, kDifficulty) &&
      !std::ranges::contains(compared_metrics, kDifficulty)) {
    scope.sampled_metric = kDifficulty;
    scope.sample_size = kDifficultySampleSize;
  }
  std::ranges::copy_if(
      scope.metrics, std::back_inserter(scope.corpus_only_metrics),
      [&](const std::string& name) { return !std::ranges::contains(compared_metrics, name); });
  return names;
}

void add_pair_tests(MethodSummary& summary, const Context& context) {
  for (std::size_t metric = 0; metric < summary.metrics.size(); ++metric) {
    for (std::size_t a = 0; a < summary.methods.size(); ++a) {
      for (std::size_t b = a + 1; b < summary.methods.size(); ++b) summary.tests.push_back({metric, a, b});
    }
  }
  // A metric that is the same for all methods, as `well_formed` often is, does not count against the others.
  std::vector<char> is_constant;
  is_constant.reserve(summary.scores.size());
  for (const std::vector<MethodScore>& scores : summary.scores) {
    is_constant.push_back(std::ranges::all_of(scores, [&](const MethodScore& score) {
      return score.estimate.value == scores.front().estimate.value;
    }));
  }
  Numbers family(summary.tests.size(), kMissing);
  const auto run_test = [&](std::size_t index) {
    MethodSummary::PairTest& pair = summary.tests[index];
    const std::vector<MethodScore>& scores = summary.scores[pair.metric];
    const ScoreTest test = test_scores(scores[pair.a], scores[pair.b], context.seed);
    pair.effect = test.effect;
    pair.p = pair.p_adjusted = test.p.get_two_sided();
    if (is_constant[pair.metric] == 0) family[index] = pair.p;
  };
  parallel_for(context, summary.tests.size(), run_test, "Testing");
  const Numbers adjusted = adjust_holm(family);
  for (std::size_t index = 0; index < adjusted.size(); ++index) {
    if (!is_missing(adjusted[index])) summary.tests[index].p_adjusted = adjusted[index];
  }
}

void add_baseline_notes(const Evaluation& evaluation, MethodSummary& summary) {
  for (const auto& [name, baseline] : {std::pair("energy_distance", &SetComparison::energy_distance_baseline),
                                       std::pair("pattern_kl", &SetComparison::pattern_kl_baseline)}) {
    if (!std::ranges::contains(summary.metrics, name)) continue;
    const Comparison& comparison = evaluation.get_comparison();
    const auto set = std::ranges::find_if_not(comparison.sets, is_missing, baseline);
    if (set == comparison.sets.end()) continue;
    summary.notes.push_back(format_text("The baseline of {} is {}: the score of {} like the reference's.",
                                        name, format_brief_number(*set.*baseline),
                                        format_count(comparison.sample_size, "level")));
  }
}

}  // namespace

Texts list_default_summary_metrics(const Evaluation& evaluation) {
  const bool is_solved =
      std::ranges::any_of(evaluation.sets, [&](const auto& set) { return evaluation.is_solved(set); });
  Texts names{"well_formed"};
  if (is_solved) names.emplace_back("won");
  if (std::ranges::contains(evaluation.metrics, kDifficulty, &Metric::name)) names.emplace_back(kDifficulty);
  names.emplace_back("diversity");
  if (is_solved) names.emplace_back("won_diversity");
  names.emplace_back("distinct_share");
  if (!evaluation.reference_rows.empty()) names.append_range(std::array{"novelty", "energy_distance"});
  return names;
}

MethodSummary score_methods(const Evaluation& evaluation, const std::vector<Method>& methods,
                            const Texts& metrics) {
  MethodSummary summary{.metrics = metrics};
  for (const Method& method : methods) {
    summary.methods.push_back(method.name);
    summary.run_counts.push_back(method.sets.size());
  }
  for (const std::string& metric : metrics) {
    std::vector<MethodScore>& scores = summary.scores.emplace_back();
    for (const Method& method : methods) scores.push_back(score_method(evaluation, method, metric));
  }
  add_baseline_notes(evaluation, summary);
  return summary;
}

MethodSummary summarize(Corpus corpus, const Corpus& reference, SummarizeOptions options,
                        const Context& context) {
  if (corpus.size() == 0) fail("there are no levels to summarize");
  split_sets_by_file(corpus, options.evaluation.layout);
  const std::vector<GamePtr> games = list_games(corpus, reference);
  EvaluationScope scope = make_comparison_scope(options.evaluation, games);
  Texts requested = resolve_summary_metrics(options, games, reference.size() > 0, scope);
  const Evaluation evaluation(corpus, reference, options.evaluation, scope, context);

  for (const Metric& metric : evaluation.metrics) {
    if (is_own_metric(options.evaluation.measure, metric.name)) requested.push_back(metric.name);
  }
  Texts metrics;
  for (const std::string& entry : requested) {
    for (const std::string& name :
         entry == "default" ? list_default_summary_metrics(evaluation) : Texts{entry}) {
      if (!std::ranges::contains(list_summary_metrics(), name))
        static_cast<void>(evaluation.table.column(name));
      if (!std::ranges::contains(metrics, name)) metrics.push_back(name);
    }
  }
  MethodSummary summary = score_methods(
      evaluation, list_methods(corpus, options.evaluation.layout, RunGrouping::always), metrics);
  add_pair_tests(summary, context);
  const auto is_sampled = [&](const LevelSet& set) { return set.levels.size() > scope.sample_size; };
  if (!scope.sampled_metric.empty() && std::ranges::any_of(corpus.sets, is_sampled)) {
    summary.notes.push_back(format_text("Difficulty is that of a random sample of up to {} of each run.",
                                        format_count(scope.sample_size, "level")));
  }
  for (const std::string& note : summary.notes) context.log_message(note);
  return summary;
}

std::optional<std::size_t> MethodSummary::find_best_method(std::size_t metric) const {
  std::vector<std::size_t> win_counts(methods.size());
  for (const PairTest& test : tests) {
    if (test.metric != metric || !(test.p_adjusted <= kSummarySignificanceLevel)) continue;
    const double advantage = get_preferred_sign(metrics[metric]) *
                             (scores[metric][test.a].estimate.value - scores[metric][test.b].estimate.value);
    if (advantage != 0 && ++win_counts[advantage > 0 ? test.a : test.b] == methods.size() - 1)
      return advantage > 0 ? test.a : test.b;
  }
  return std::nullopt;
}

Table MethodSummary::table() const {
  TableRows rows({{"method", Texts()},
                  {"metric", Texts()},
                  {"mean"},
                  {"low"},
                  {"high"},
                  {"run_count"},
                  {"level_count"}});
  for (std::size_t method = 0; method < methods.size(); ++method) {
    for (std::size_t metric = 0; metric < metrics.size(); ++metric) {
      const MethodScore& score = scores[metric][method];
      rows.add(methods[method], metrics[metric], score.estimate.value, score.estimate.low,
               score.estimate.high, score.run_count, score.level_count);
    }
  }
  return std::move(rows).finish();
}

Table MethodSummary::make_tests_table() const {
  TableRows rows({{"metric", Texts()}, {"a", Texts()}, {"b", Texts()}, {"effect"}, {"p"}, {"p_adjusted"}});
  for (const PairTest& test : tests)
    rows.add(metrics[test.metric], methods[test.a], methods[test.b], test.effect, test.p, test.p_adjusted);
  return std::move(rows).finish();
}

}  // namespace levelscope
