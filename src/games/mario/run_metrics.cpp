// Statistics of an agent's run, after Withington and Tokarchuk (2023). They count each event once, and are
// rates where the total grows with the level. With several runs, each is the mean over the runs in which it
// exists.
#include "games/mario/run_metrics.hpp"

#include <algorithm>

#include "levelscope/games/mario/run.hpp"

namespace levelscope::mario {
namespace {

double compute_columns_travelled(const Run& run) { return (run.path.back().x - run.path.front().x) / kCell; }

/// Missing for a run of less than a column, in which one jump would make a huge rate.
double compute_per_column_travelled(double amount, const Run& run) {
  const double columns = compute_columns_travelled(run);
  return columns >= 1 ? amount / columns : kMissing;
}

double divide_or_missing(double amount, double total) { return total > 0 ? amount / total : kMissing; }

ResultFunction average_over_runs(double (*get_value)(const Run&)) {
  return [get_value](const Level&, const SolveResult& result) {
    return compute_mean_over_runs(result, get_value);
  };
}

double compute_mean_player_height(const Level& level, const SolveResult& result) {
  const double y = compute_mean_over_runs(
      result, [](const Run& run) { return divide_or_missing(run.once.y_sum, run.once.steps); });
  // A falling player is below the level for a moment, and one that never lands is so on average.
  return is_missing(y) ? y : std::max(1 - (y / (level.height * kCell)), 0.0);
}

std::vector<ResultMetric> list_unsourced_run_metrics() {
  return {
      {.name = "jump_rate",
       .meaning = "Jumps that the agent makes.",
       .unit = "per column travelled",
       .direction = "more jumping",
       .compute = average_over_runs(
           [](const Run& run) { return compute_per_column_travelled(run.once.events.jumps, run); })},
      {.name = "jump_frequency",
       .meaning = "Jumps that the agent makes in a second of play.",
       .unit = "per second",
       .direction = "busier play",
       .compute = average_over_runs(
           [](const Run& run) { return divide_or_missing(run.once.events.jumps, run.seconds()); })},
      {.name = "speed",
       .meaning = "How fast the agent advances: the time that it takes, as a rate.",
       .unit = "columns per second",
       .direction = "fewer hold-ups",
       .compute = average_over_runs([](const Run& run) {
         return run.once.steps > 0 ? std::max(compute_columns_travelled(run), 0.0) / run.seconds() : kMissing;
       })},
      {.name = "enemy_death_rate",
       .meaning = "Enemies that die during the run, including those that fall into gaps unaided.",
       .unit = "per column travelled",
       .direction = "more enemies die",
       .compute = average_over_runs(
           [](const Run& run) { return compute_per_column_travelled(run.once.events.enemy_deaths(), run); })},
      {.name = "stomp_rate",
       .meaning = "Enemies that the agent kills by landing on them.",
       .unit = "per column travelled",
       .direction = "more enemies in the way",
       .compute = average_over_runs(
           [](const Run& run) { return compute_per_column_travelled(run.once.events.stomp_kills, run); })},
      {.name = "max_air_time",
       .meaning = "The longest time from a jump to its landing; 0 without one.",
       .unit = "seconds",
       .direction = "longer jumps",
       .compute = average_over_runs([](const Run& run) { return run.max_air_ticks * kTickMs / 1000.0; })},
      {.name = "on_ground_ratio",
       .meaning = "The part of the run that the agent spends on the ground.",
       .unit = "share of ticks",
       .direction = "more running",
       .max = 1,
       .compute = average_over_runs(
           [](const Run& run) { return divide_or_missing(run.once.grounded_steps, run.once.steps); })},
      {.name = "mean_player_height",
       .meaning = "How far above the bottom of the level the agent's feet are, on average.",
       .unit = "level heights",
       .direction = "a higher route",
       .compute = compute_mean_player_height},
  };
}

}  // namespace

std::vector<ResultColumn> list_run_columns() {
  return {
      {"seconds", average_over_runs([](const Run& run) { return run.seconds(); })},
      {"jumps", average_over_runs([](const Run& run) -> double { return run.once.events.jumps; })},
      {"max_air_ticks", average_over_runs([](const Run& run) -> double { return run.max_air_ticks; })},
      {"enemy_deaths",
       average_over_runs([](const Run& run) -> double { return run.once.events.enemy_deaths(); })},
      {"stomps", average_over_runs([](const Run& run) -> double { return run.once.events.stomp_kills; })},
      {"coins", average_over_runs([](const Run& run) -> double { return run.coins; })},
  };
}

std::vector<ResultMetric> list_run_metrics() {
  std::vector<ResultMetric> metrics = list_unsourced_run_metrics();
  for (ResultMetric& metric : metrics) metric.source = "Withington and Tokarchuk 2023";
  return metrics;
}

}  // namespace levelscope::mario
