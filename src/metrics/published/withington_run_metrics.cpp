// The agent metrics of Withington and Tokarchuk (2023) as published: totals, over a log that repeats events
// while the game is paused. With several runs, each is the mean over the runs in which it exists.

#include <cmath>

#include "levelscope/games/mario/run.hpp"
#include "metrics/structure/cell_counts.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

using mario::Run;

/// The time limit less the whole seconds that were left, which a timeout makes the limit itself.
double compute_whole_seconds_taken(const Run& run) {
  const int spent_ms = run.ticks * mario::kTickMs;
  return run.status == mario::Status::timeout ? std::floor(spent_ms / 1000.0) + 1
                                              : std::ceil(spent_ms / 1000.0);
}

std::function<double(MetricContext&)> average_over_runs(double (*get_value)(const Run&)) {
  return [get_value](MetricContext& metric_context) {
    return mario::compute_mean_over_runs(metric_context.get_solve_result(), get_value);
  };
}

std::vector<Metric> list_unprefixed_run_metrics() {
  return {
      {.name = "playability",
       .meaning = "The final x as a share of the finish's; the paper's fitness.",
       .unit = "share of the way",
       .direction = "further",
       .max = 1,
       .compute = average_over_runs([](const Run& run) -> double { return run.completion; })},
      {.name = "jump_count",
       .meaning = "Jumps in the framework's log, which repeats events during pauses.",
       .unit = "count",
       .direction = "more jumping",
       .compute = average_over_runs([](const Run& run) -> double { return run.logged.events.jumps; })},
      {.name = "jump_entropy",
       .meaning = "Logged jumps divided by steps.",
       .unit = "per step",
       .direction = "busier play",
       .compute = average_over_runs([](const Run& run) {
         return compute_ratio_or_missing(run.logged.events.jumps, run.logged.steps);
       })},
      {.name = "speed",
       .meaning = "The share of the way covered, divided by the seconds used.",
       .unit = "levels per second",
       .direction = "faster",
       .compute = average_over_runs([](const Run& run) { return run.completion / run.seconds(); })},
      {.name = "time_taken",
       .meaning = "The time limit less the whole seconds left.",
       .unit = "seconds",
       .direction = "slower",
       .compute = average_over_runs(compute_whole_seconds_taken)},
      {.name = "total_enemy_deaths",
       .meaning = "Logged deaths of enemies, by any cause.",
       .unit = "count",
       .direction = "more enemies die",
       .compute =
           average_over_runs([](const Run& run) -> double { return run.logged.events.enemy_deaths(); })},
      {.name = "kills_by_stomp",
       .meaning = "Logged kills by landing on an enemy.",
       .unit = "count",
       .direction = "more enemies in the way",
       .compute = average_over_runs([](const Run& run) -> double { return run.logged.events.stomp_kills; })},
      {.name = "max_jump_air_time",
       .meaning = "The longest time from a jump to its landing; 0 without one.",
       .unit = "ticks",
       .direction = "longer jumps",
       .compute = average_over_runs([](const Run& run) -> double { return run.max_air_ticks; })},
      {.name = "on_ground_ratio",
       .meaning = "Steps on the ground, paused ones included.",
       .unit = "share of steps",
       .direction = "more running",
       .max = 1,
       .compute = average_over_runs([](const Run& run) {
         return compute_ratio_or_missing(run.logged.grounded_steps, run.logged.steps);
       })},
      {.name = "average_y",
       .meaning = "The mean y of the agent's feet, which grows downward from the top of the level.",
       .unit = "pixels",
       .direction = "a lower route",
       .min = -std::numeric_limits<double>::infinity(),
       .compute = average_over_runs(
           [](const Run& run) { return compute_ratio_or_missing(run.logged.y_sum, run.logged.steps); })},
  };
}

}  // namespace

std::vector<Metric> list_withington_run_metrics() {
  std::vector<Metric> metrics = list_unprefixed_run_metrics();
  for (Metric& metric : metrics) {
    metric.name.insert(0, "withington.");
    metric.suite = "withington";
    metric.source = kWithingtonSource;
    metric.category = MetricCategory::agent;
    metric.requirements = require_simulator("mario");
  }
  return metrics;
}

}  // namespace levelscope
