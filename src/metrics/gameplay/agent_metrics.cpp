// Metrics of the solver's result: those that every model has, and those that a model declares.

#include <ranges>

#include "levelscope/core/text.hpp"
#include "metrics/structure/cell_counts.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

const ResultMetric* find_result_metric(const GameModel& model, std::string_view name) {
  const std::vector<ResultMetric>& metrics = model.get_info().metrics;
  const auto found = std::ranges::find(metrics, name, &ResultMetric::name);
  return found != metrics.end() ? &*found : nullptr;
}

/// Models that declare the same name share one column.
Metric adapt_result_metric(const ResultMetric& declared) {
  const std::string_view name = declared.name;
  std::vector<std::string> types;
  for (const GameModel* model : list_game_models()) {
    if (find_result_metric(*model, name) != nullptr) types.push_back(model->get_info().type);
  }
  return {.name = declared.name,
          .meaning = declared.meaning,
          .unit = declared.unit,
          .direction = declared.direction,
          .source = declared.source,
          .requirements = {.description = "the simulator " + join(types, " or "),
                           .test_model =
                               [name](const GameModel& model) {
                                 return find_result_metric(model, name) != nullptr;
                               }},
          .max = declared.max,
          .compute = [name](MetricContext& metric_context) {
            return find_result_metric(*metric_context.get_model(), name)
                ->compute(metric_context.level(), metric_context.get_solve_result());
          }};
}

}  // namespace

Requirements require_simulator(const std::string& type) {
  return {.description = "the simulator " + type,
          .test_model = [type](const GameModel& model) { return model.get_info().type == type; }};
}

std::vector<Metric> list_agent_metrics() {
  const Requirements any_model{.description = "a simulator or declared movement",
                               .test_model = [](const GameModel&) { return true; }};
  std::vector<Metric> metrics{
      {.name = "playability",
       .meaning = "1 if the level was won, else the share of the way that the player got.",
       .unit = "share of the way",
       .direction = "nearer to a win",
       .source = kWithingtonSource,
       .requirements = any_model,
       .max = 1,
       .compute = [](MetricContext& metric_context) {
         return metric_context.get_solve_result().playability;
       }}};
  for (const GameModel* model : list_game_models())
    metrics.append_range(model->get_info().metrics | std::views::transform(adapt_result_metric));
  metrics.push_back(
      {.name = "search_effort",
       .meaning = "Nodes that the solver expands before it wins, has a proof or reaches its limit.",
       .unit = "nodes per column",
       .direction = "harder",
       .requirements = any_model,
       .compute = [](MetricContext& metric_context) {
         return metric_context.get_solve_result().expanded_node_count / metric_context.level().width;
       }});
  for (Metric& metric : metrics) {
    metric.suite = "agent";
    metric.category = MetricCategory::agent;
  }
  return metrics;
}

}  // namespace levelscope
