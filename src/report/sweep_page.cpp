#include "levelscope/report/sweep_page.hpp"

#include "levelscope/metrics/registry.hpp"
#include "levelscope/report/page.hpp"
#include "report/packing.hpp"

namespace levelscope {

std::string make_sweep_page(const Sweep& sweep, const Context& context) {
  const std::string title = "What the parameters do";
  const std::vector<LevelRef> levels = sweep.corpus.levels();
  const auto axis_json = [](const RangeAxis& axis) {
    return Json{{"min", axis.min}, {"max", axis.max}, {"bins", axis.bins}};
  };
  Json groups = Json::array();
  std::vector<LevelRef> examples;
  for (const SweepGroup& group : sweep.groups) {
    examples.push_back(levels[group.rows[group.rows.size() / 2]]);
    groups.push_back({{"parameter", group.parameter},
                      {"value", group.value},
                      {"levels", group.rows.size()},
                      {"example", examples.back().full_name()},
                      {"x", axis_json(group.range.x)},
                      {"y", axis_json(group.range.y)},
                      {"counts", group.range.counts}});
  }
  Json units = Json::object();
  for (const Metric& metric : list_all_metrics(list_games(sweep.corpus))) {
    if (!metric.unit.empty()) units[metric.name] = metric.unit;
  }
  const Json data{{"title", title},
                  {"units", units},
                  {"levels", levels.size()},
                  {"groups", groups},
                  {"examples", pack_levels(examples, context)},
                  {"runs", serialize_table(sweep.runs)},
                  {"effects", serialize_table(sweep.effects)},
                  {"values", serialize_table(sweep.values)},
                  {"ranges", serialize_table(sweep.ranges)},
                  {"nearness", serialize_table(sweep.nearness)},
                  {"accuracy", serialize_table(sweep.accuracy)},
                  {"confusion", serialize_table(sweep.confusion)}};
  return make_page("sweep", dump_json(data), {.title = title});
}

}  // namespace levelscope
