#include <algorithm>

#include "levelscope/game/game_rules.hpp"
#include "levelscope/games/defects.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

struct FoundDefects {
  std::vector<Defect> all;
  explicit FoundDefects(MetricContext& metric_context)
      : all(find_defects(metric_context.level(), metric_context.grid(), metric_context.game())) {}
};

/// It goes by name, so that one column serves all games that have a defect of that name.
Metric make_defect_metric(const DefectInfo& type) {
  const auto is_declared = [name = type.name](const Game& game) {
    const GameModel* model = find_game_model(game);
    return (game.defects && std::ranges::contains(game.defects->types, name, &DefectType::name)) ||
           (model != nullptr && std::ranges::contains(model->get_info().defects, name, &DefectInfo::name));
  };
  return {.name = type.name,
          .meaning = type.meaning,
          .requirements = {.test = is_declared,
                           .description = type.name == kSoftLocks ? "soft_locks = true in [defects]"
                                                                  : "a rule for this defect"},
          .compute = [name = type.name](MetricContext& metric_context) -> double {
            const std::vector<Defect>& defects = metric_context.get_cached<FoundDefects>().all;
            const auto count = std::ranges::count(defects, name, &Defect::name);
            const bool is_unknown = count == 0 && name == kSoftLocks &&
                                    std::ranges::contains(defects, kSoftLocksUndecided, &Defect::name);
            return is_unknown ? kMissing : count;
          }};
}

}  // namespace

std::vector<Metric> list_defect_metrics(const Game& game) {
  std::vector<DefectInfo> types = list_defect_types(game);
  if (types.empty()) return {};
  // Listed for a game that has not opted in as well, so that asking for it gives the remedy.
  if (game.simulator_type == "grid" && !std::ranges::contains(types, kSoftLocks, &DefectInfo::name))
    types.push_back({kSoftLocks, kSoftLocksMeaning});
  std::vector<Metric> metrics = {
      {.name = kDefectTotal,
       .meaning = "Defects of all kinds.",
       .requirements = {.test =
                            [](const Game& any) { return any.defects || !list_defect_types(any).empty(); },
                        .description = "rules for defects"},
       .compute = [](MetricContext& metric_context) -> double {
         return metric_context.get_cached<FoundDefects>().all.size();
       }}};
  std::ranges::transform(types, std::back_inserter(metrics), make_defect_metric);
  for (Metric& metric : metrics) {
    metric.suite = "defects";
    metric.unit = "count";
    metric.direction = "more broken";
  }
  return metrics;
}

}  // namespace levelscope
