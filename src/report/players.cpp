#include "report/players.hpp"

#include <algorithm>
#include <ranges>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"

namespace levelscope {
namespace {

/// Work is counted in solution steps that a model's own players replay. The rest of the report costs this
/// many for each level and for each cell; the ratios were measured on Mario and Boxoban levels.
constexpr double kReportWorkPerLevel = 20;
constexpr double kReportWorkPerCell = 1.0 / 400;
/// The cost of a step for players that search over generic states.
constexpr double kStatePlayerWorkPerStep = 8;
/// Beyond the work of about a hundred Mario levels, players get only this share of the report's.
constexpr double kFullShareWork = 30'000;
constexpr double kLargeReportShare = 0.05;
/// Below these sizes a sample has no useful interval.
constexpr std::size_t kMinSimulatedLevels = 10;
constexpr std::size_t kMinSimulatedLevelsPerSet = 3;
/// The page charts this many sets, so more do not raise the minimum.
constexpr std::size_t kMaxChartedSets = 48;

/// By set, in random order. Mapped rows come first, since the page can draw their failures.
std::vector<std::vector<std::size_t>> list_simulable_rows(const Evaluation& evaluation) {
  const std::vector<std::size_t>& mapped_rows = evaluation.get_map().rows;
  std::vector<std::vector<std::size_t>> rows_by_set;
  for (const EvaluatedSet& set : evaluation.sets) {
    std::vector<std::size_t>& rows = rows_by_set.emplace_back();
    const GameModel* model = evaluation.find_model(*set.source);
    if (model == nullptr || !model->get_info().has_states) continue;
    rows = set.list_rows();
    std::erase_if(rows, [&](std::size_t row) { return evaluation.verdicts[row] != Verdict::won; });
    Random(evaluation.get_context().seed, rows_by_set.size()).shuffle(rows);
    std::ranges::stable_partition(
        rows, [&](std::size_t row) { return std::ranges::binary_search(mapped_rows, row); });
  }
  return rows_by_set;
}

std::size_t choose_simulated_count(const Evaluation& evaluation,
                                   const std::vector<std::vector<std::size_t>>& rows_by_set) {
  constexpr std::size_t kProbedRowsPerSet = 64;
  double max_work = 0;
  for (const LevelRef& level : evaluation.levels)
    max_work += kReportWorkPerLevel + kReportWorkPerCell * static_cast<double>(level.level->cells.size());
  max_work = std::min(max_work, kFullShareWork + (kLargeReportShare * max_work));
  double probed_work = 0;
  double probed_count = 0;
  for (const std::vector<std::size_t>& rows : rows_by_set) {
    for (const std::size_t row : rows | std::views::take(kProbedRowsPerSet)) {
      const bool has_state_player = evaluation.levels[row].game().simulator_type == "grid" ||
                                    evaluation.get_options().measure.play.external_model;
      const double step_count = 1.0 + evaluation.results[row]->unpack_trajectory().actions.size();
      probed_work += step_count * (has_state_player ? kStatePlayerWorkPerStep : 1);
      ++probed_count;
    }
  }
  if (probed_count == 0) return 0;
  return std::max({static_cast<std::size_t>(max_work * probed_count / probed_work), kMinSimulatedLevels,
                   kMinSimulatedLevelsPerSet * std::min(rows_by_set.size(), kMaxChartedSets)});
}

PlayerSample::Result simulate_row(const Evaluation& evaluation, std::size_t row) {
  const LevelRef& level = evaluation.levels[row];
  const PlayOptions& options = evaluation.get_options().measure.play;
  const SolveResult solution{.verdict = Verdict::won,
                             .trajectory = evaluation.results[row]->unpack_trajectory()};
  const PlayerStats stats =
      compute_player_stats(*level.level, level.game(), options, solution, evaluation.get_context().seed);
  return {stats.difficulty, stats.get_failure_rate(), list_failure_cells(stats, *level.level)};
}

}  // namespace

PlayerSample simulate_players(const Evaluation& evaluation, std::optional<int> max_count) {
  PlayerSample sample;
  if (is_own_metric(evaluation.get_options().measure, kDifficultyMetric)) return sample;
  const std::vector<std::vector<std::size_t>> rows_by_set = list_simulable_rows(evaluation);
  for (const std::vector<std::size_t>& rows : rows_by_set) sample.won_count += rows.size();
  const std::size_t count =
      std::min(max_count ? *max_count : choose_simulated_count(evaluation, rows_by_set), sample.won_count);

  std::vector<std::size_t> sampled_rows;
  for (std::size_t rank = 0; sampled_rows.size() < count; ++rank) {
    for (const std::vector<std::size_t>& rows : rows_by_set) {
      if (rank < rows.size() && sampled_rows.size() < count) sampled_rows.push_back(rows[rank]);
    }
  }
  for (const std::size_t row : sampled_rows) sample.results[row];
  const auto simulate_index = [&](std::size_t index) {
    sample.results.at(sampled_rows[index]) = simulate_row(evaluation, sampled_rows[index]);
  };
  parallel_for(evaluation.get_context(), sampled_rows.size(), simulate_index, "Simulating players");
  return sample;
}

bool append_difficulty_metric(Evaluation& evaluation, const PlayerSample& sample) {
  if (sample.results.empty() || evaluation.table.find(kDifficultyMetric) != nullptr) return false;
  Numbers values(evaluation.levels.size(), kMissing);
  for (const auto& [row, result] : sample.results) values[row] = result.difficulty;
  const std::vector<Metric> metrics = list_all_metrics();
  Metric metric = *std::ranges::find(metrics, kDifficultyMetric, &Metric::name);
  if (sample.results.size() < sample.won_count)
    metric.meaning += " Estimated for a sample of the won levels.";
  evaluation.metrics.push_back(std::move(metric));
  evaluation.table.add(kDifficultyMetric, std::move(values));
  return true;
}

}  // namespace levelscope
