// Metrics of simulated players.

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "levelscope/core/error.hpp"
#include "levelscope/games/registry.hpp"
#include "levelscope/metrics/difficulty.hpp"
#include "levelscope/metrics/measure.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

constexpr const char* kPlayerSuite = "players";

/// Calls `use` with a player, unless the level is not won. A user's simulator that fails costs only this
/// level.
void use_player(const Level& level, const Game& game, const PlayOptions& options, const SolveResult& result,
                const std::function<void(SimulatedPlayer&)>& use) {
  if (result.verdict != Verdict::won) return;
  try {
    const std::unique_ptr<SimulatedPlayer> player =
        get_game_model(game, options).create_player(level, game, options, result);
    if (player) use(*player);
  } catch (const Error&) {
    if (!options.external_model) throw;
  }
}

struct SimulatedRuns {
  explicit SimulatedRuns(MetricContext& metric_context) {
    if (metric_context.get_model() == nullptr) return;
    stats =
        compute_player_stats(metric_context.level(), metric_context.game(), metric_context.get_play_options(),
                             metric_context.get_solve_result(), metric_context.get_request().seed);
  }

  PlayerStats stats;
};

double count_routes(MetricContext& metric_context) {
  double count = kMissing;
  if (metric_context.get_model() == nullptr) return count;
  use_player(metric_context.level(), metric_context.game(), metric_context.get_play_options(),
             metric_context.get_solve_result(),
             [&](SimulatedPlayer& player) { count = player.count_routes(); });
  return count;
}

Cell to_nearest_cell(Point position, const Level& level) {
  return {static_cast<int>(std::clamp(position.x, 0.0F, static_cast<float>(level.width - 1))),
          static_cast<int>(std::clamp(position.y, 0.0F, static_cast<float>(level.height - 1)))};
}

/// A row for each cell of each level.
Table make_cell_table(const Corpus& corpus, const std::vector<std::vector<CellValue>>& cells,
                      const char* value_name) {
  std::vector<std::size_t> owners;
  for (std::size_t row = 0; row < cells.size(); ++row) owners.insert(owners.end(), cells[row].size(), row);
  const auto rows = cells | std::views::join | std::ranges::to<std::vector>();
  Table table = make_level_table(corpus).select_rows(owners);
  table.add("column", rows, [](const CellValue& row) { return row.cell.column; });
  table.add("row", rows, [](const CellValue& row) { return row.cell.row; });
  table.add(value_name, rows, &CellValue::value);
  return table;
}

}  // namespace

PlayerStats compute_player_stats(const Level& level, const Game& game, const PlayOptions& options,
                                 const SolveResult& result, std::uint64_t seed) {
  PlayerStats stats;
  use_player(level, game, options, result, [&](SimulatedPlayer& player) {
    stats = player.play_level({options.skill.value_or(Skill::intermediate), options.player_count, seed});
  });
  return stats;
}

const PlayerStats& get_player_stats(MetricContext& metric_context) {
  return metric_context.get_cached<SimulatedRuns>().stats;
}

std::vector<CellValue> list_failure_cells(const PlayerStats& stats, const Level& level) {
  std::map<std::pair<int, int>, double> weights;
  double total = 0;
  for (const auto& [position, weight] : stats.failures) {
    if (std::isnan(position.x) || std::isnan(position.y)) continue;
    const Cell cell = to_nearest_cell(position, level);
    weights[{cell.column, cell.row}] += weight;
    total += weight;
  }
  std::vector<CellValue> cells;
  cells.reserve(weights.size());
  for (const auto& [cell, weight] : weights) cells.push_back({{cell.first, cell.second}, weight / total});
  std::ranges::stable_sort(cells, std::greater(), &CellValue::value);
  return cells;
}

std::vector<Metric> list_player_metrics() {
  std::vector<Metric> metrics{
      {.name = "difficulty",
       .meaning = "How hard simulated players find the level. Empty unless won.",
       .unit = "0 to 1",
       .direction = "harder",
       .max = 1,
       .compute = [](MetricContext& metric_context) { return get_player_stats(metric_context).difficulty; }},
      {.name = "failure_rate",
       .meaning = "Attempts of simulated players that fail. Empty unless won.",
       .unit = "share of attempts",
       .direction = "harder",
       .max = 1,
       .compute =
           [](MetricContext& metric_context) { return get_player_stats(metric_context).get_failure_rate(); }},
      {.name = "attempts_to_win",
       .meaning = "The mean number of attempts that a simulated player needs. Empty unless won.",
       .unit = "count",
       .direction = "harder",
       .min = 1,
       .compute =
           [](MetricContext& metric_context) { return get_player_stats(metric_context).attempts_to_win; }},
      {.name = "min_timing_margin",
       .meaning = "The ticks at which the tightest jump may start: 1 is frame-perfect, and 16 the most. "
                  "Empty unless won.",
       .unit = "ticks",
       .direction = "more forgiving",
       .requirements = require_simulator("mario"),
       .min = 1,
       .compute =
           [](MetricContext& metric_context) { return get_player_stats(metric_context).min_timing_margin; }},
      {.name = "route_count",
       .meaning = "Winning routes that obstacles separate; in Sokoban, assignments of boxes to goals. Empty "
                  "unless won.",
       .unit = "count",
       .direction = "more choice",
       .min = 1,
       .compute = count_routes}};
  for (Metric& metric : metrics) {
    metric.suite = kPlayerSuite;
    metric.category = MetricCategory::agent;
    if (metric.requirements.test_model) continue;
    metric.requirements = {.description = "a simulator or declared movement",
                           .test_model = [](const GameModel& model) { return model.get_info().has_states; }};
  }
  return metrics;
}

DifficultyTables estimate_difficulty(const Corpus& corpus, const PlayOptions& options,
                                     const Context& context) {
  Texts verdicts(corpus.size());
  std::vector<std::vector<CellValue>> failures(corpus.size());
  std::vector<std::vector<CellValue>> jumps(corpus.size());
  const auto observe = [&](std::size_t row, MetricContext& metric_context) {
    verdicts[row] = to_string(metric_context.get_solve_result().verdict);
    const PlayerStats& stats = get_player_stats(metric_context);
    failures[row] = list_failure_cells(stats, metric_context.level());
    for (const auto& [position, margin] : stats.jumps)
      jumps[row].push_back({to_nearest_cell(position, metric_context.level()), 1.0 * margin});
  };
  const Table measured =
      measure(corpus, select_metrics({kPlayerSuite}, list_games(corpus), options), options, context, observe);
  DifficultyTables tables{make_level_table(corpus), make_cell_table(corpus, failures, "share"),
                          make_cell_table(corpus, jumps, "margin")};
  tables.levels.add("verdict", std::move(verdicts));
  for (const Column& column : measured.columns() | std::views::drop(2)) tables.levels.add(column);
  return tables;
}

}  // namespace levelscope
