#include "levelscope/report/report.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/core/version.hpp"
#include "levelscope/report/page.hpp"
#include "report/report_json.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kMaxDefaultTitleLength = 60;
/// In the order of Skill.
constexpr std::array kSkillNames = {"novice", "intermediate", "expert"};
/// Levels that were not won take at most this share of `max_drawn`, and this many cells.
constexpr double kMaxFailedShare = 0.75;
constexpr std::size_t kMaxFailedCells = 20'000'000;

/// The rows that were solved and not won, or a seeded sample of them that is balanced over the sets.
std::vector<std::size_t> sample_failed_rows(const Evaluation& evaluation) {
  std::vector<std::size_t> rows;
  std::vector<std::size_t> set_sizes;
  std::size_t cell_count = 1;
  for (const EvaluatedSet& set : evaluation.sets) {
    set_sizes.push_back(0);
    for (const std::size_t row : set.list_rows()) {
      if (evaluation.verdicts[row].value_or(Verdict::won) == Verdict::won) continue;
      rows.push_back(row);
      ++set_sizes.back();
      cell_count += evaluation.levels[row].level->cells.size();
    }
  }
  const std::size_t count =
      std::min(static_cast<std::size_t>(kMaxFailedShare * evaluation.get_options().max_drawn),
               kMaxFailedCells * rows.size() / cell_count);
  std::vector<std::size_t> sample = draw_balanced_sample(set_sizes, count, evaluation.get_context().seed);
  for (std::size_t& index : sample) index = rows[index];
  return sample;
}

std::string get_default_title(const Corpus& corpus) {
  std::vector<std::string> names;
  names.reserve(corpus.sets.size());
  for (const LevelSet& set : corpus.sets) names.push_back(set.name);
  const std::string listed = join(names);
  return listed.size() <= kMaxDefaultTitleLength || names.size() < 3
             ? listed
             : "The expressive range of " + format_count(names.size(), "set");
}

std::string describe_ranking_method(const PairRanking& ranking, const PairOptions& options) {
  return format_text(
      "{} took part, on {} by {} cells that span {}. Dependence is {}; the fitness is {}.",
      format_count(ranking.metrics.size(), "metric"), options.bins, options.bins,
      options.grid == GridExtent::robust ? "the 1st to the 99th percentile, the outer cells holding the rest"
                                         : "each metric's range",
      options.dependence == Dependence::spearman ? "Spearman's rho" : "the informational correlation",
      ranking.fitness.value_or("left out"));
}

Json serialize_details(const std::vector<Statement>& details) {
  Json list = Json::array();
  for (const Statement& detail : details)
    list.push_back({{"subject", detail.subject}, {"text", strip_absolute_directories(detail.text)}});
  return list;
}

/// What a reader needs to repeat the work, and nothing about the machine that did it.
Json serialize_method(const Evaluation& evaluation, const PlayerSample& players, const Context& context) {
  const EvaluationOptions& options = evaluation.get_options();
  std::vector<std::string> playing;
  for (const EvaluatedSet& set : evaluation.sets) {
    const Game& game = *set.source->game;
    const GameModel* model = evaluation.find_model(*set.source);
    const std::string words =
        evaluation.is_solved(set) ? model->describe_method(game, options.measure.play)
        : model != nullptr
            ? "The levels were not played."
            : format_text("{} declares no movement, so its levels were not played.", game.name);
    if (std::ranges::find(playing, words) == playing.end()) playing.push_back(words);
  }
  std::vector<std::pair<std::string, std::string>> method = {
      {"Play", strip_absolute_directories(join(playing, " "))},
      {"Pairs", describe_ranking_method(evaluation.get_ranking(), options.pairs)}};
  if (evaluation.reference_rows.empty()) {
    method.emplace_back("Reference",
                        "None. Given one, such as the training levels, the report also shows how each "
                        "set differs from it and what is copied.");
  }
  if (evaluation.get_map().rows.size() < evaluation.levels.size()) {
    method.emplace_back(
        "Sample",
        format_text(
            "Every level is counted. The map and the neighbours use {}, sampled evenly from the sets. "
            "The images are of those, and of levels that were not won.",
            format_count(evaluation.get_map().rows.size(), "level")));
  }
  if (!players.results.empty()) {
    const bool is_whole = players.results.size() == players.won_count;
    method.emplace_back(
        "Difficulty",
        format_text(
            "Simulated players of {} skill played {} of {}{}.",
            kSkillNames.at(std::to_underlying(options.measure.play.skill.value_or(Skill::intermediate))),
            format_thousands(players.results.size()), format_count(players.won_count, "won level"),
            is_whole ? "" : ", sampled evenly from the sets; --max-simulated sets the number"));
  }
  method.emplace_back(
      "Tests",
      "A finding that tells sets apart has passed a test that is corrected for all sets and metrics. "
      "For samples of one generator, fewer than 5% of reports have any.");
  method.emplace_back("Seed", std::to_string(context.seed));
  Json list = Json::array();
  for (const auto& [subject, text] : method) list.push_back({{"subject", subject}, {"text", text}});
  return list;
}

Json serialize_findings(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    list.push_back({{"evidence", finding.evidence},
                    {"figure", finding.figure},
                    {"claim", finding.claim},
                    {"details", serialize_details(finding.details)}});
  }
  return list;
}

}  // namespace

Parameters list_parameters(ReportOptions& options) {
  return {
      {"title", "The page's heading", &options.title},
      {"max_drawn", "All levels are counted, but only a sample of this many is drawn and mapped",
       &options.evaluation.max_drawn, "", 1, 100'000},
      {"max_simulated", "The won levels whose difficulty is estimated; by default as many as double the time",
       &options.max_simulated, "N", 0},
      {"group_runs", "Whether the sets in one directory are runs of one method; auto goes by their names",
       make_choice_field(options.group_runs, {"auto", "always", "never"})}};
}

Report report(const Corpus& corpus, const Corpus& reference, const ReportOptions& options,
              const Context& context) {
  if (corpus.size() == 0) fail("there are no levels to report on");
  EvaluationScope scope = make_comparison_scope(options.evaluation, list_games(corpus, reference));
  scope.keeps_results = scope.solves_levels;
  EvaluationOptions evaluation_options = options.evaluation;
  Evaluation evaluation(corpus, reference, evaluation_options, scope, context);
  const std::vector<std::size_t> failed_rows = sample_failed_rows(evaluation);
  // The map is computed on first use. It gets the rest of `max_drawn`, and so stays an unbiased sample.
  if (std::cmp_greater(evaluation.levels.size(), evaluation_options.max_drawn))
    evaluation_options.max_drawn -= static_cast<int>(failed_rows.size());
  PairRanking ranking = evaluation.get_ranking();
  const std::vector<Method> methods = list_methods(corpus, options.evaluation.layout, options.group_runs);
  std::vector<Finding> findings = list_findings(evaluation, methods);
  const std::string title = options.title.empty() ? get_default_title(corpus) : options.title;

  // The ranking, the findings and the table rest on all levels, so the sampled metric is added after them.
  Table metrics = evaluation.table;
  const PlayerSample players = simulate_players(evaluation, options.max_simulated);
  const bool is_appended = append_difficulty_metric(evaluation, players);

  Json data = serialize_evaluation(evaluation, methods, failed_rows, players);
  data["players"] = {{"simulatedCount", players.results.size()},
                     {"wonCount", players.won_count},
                     {"isDifficultySampled", is_appended && players.results.size() < players.won_count}};
  data["title"] = title;
  data["version"] = version();
  data["method"] = serialize_method(evaluation, players, context);
  data["findings"] = serialize_findings(findings);
  return {.html = make_page("report", dump_json(data), {.title = title + " · levelscope"}),
          .findings = std::move(findings),
          .metrics = std::move(metrics),
          .ranking = std::move(ranking)};
}

}  // namespace levelscope
