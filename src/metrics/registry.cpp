#include "levelscope/metrics/registry.hpp"

#include <algorithm>
#include <array>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

constexpr std::array<std::string_view, 4> kDefaultSuites = {"structure", "movement", "defects", "agent"};

bool is_default_suite(std::string_view suite) {
  return std::ranges::find(kDefaultSuites, suite) != kDefaultSuites.end();
}

bool has_metric(const std::vector<Metric>& metrics, std::string_view name) {
  return std::ranges::find(metrics, name, &Metric::name) != metrics.end();
}

void add_new_metrics(std::vector<Metric>& metrics, const std::vector<Metric>& more) {
  for (const Metric& metric : more) {
    if (!has_metric(metrics, metric.name)) metrics.push_back(metric);
  }
}

/// The default suites in their order, then the papers'.
void sort_by_suite(std::vector<Metric>& metrics) {
  std::ranges::stable_sort(metrics, {}, [](const Metric& metric) {
    return std::pair(std::ranges::find(kDefaultSuites, metric.suite), std::string_view(metric.suite));
  });
}

/// The metrics that need no game file to exist.
const std::vector<Metric>& list_fixed_metrics() {
  static const std::vector<Metric> kMetrics = [] {
    std::vector<Metric> metrics;
    for (const auto list : {list_tile_metrics, list_terrain_metrics, list_movement_metrics,
                            list_schaa_metrics, list_withington_structural_metrics, list_agent_metrics,
                            list_player_metrics, list_withington_run_metrics}) {
      add_new_metrics(metrics, list());
    }
    return metrics;
  }();
  return kMetrics;
}

[[noreturn]] void fail_unknown_metric(std::string_view name, const std::vector<Metric>& metrics) {
  std::vector<std::string> names;
  for (const Metric& metric : metrics) {
    if (std::ranges::find(names, metric.suite) == names.end()) names.push_back(metric.suite);
    names.push_back(metric.name);
  }
  fail_unknown("metric or suite", name, names);
}

[[noreturn]] void fail_unsupported(std::string_view name, const Metric& metric,
                                   const std::vector<GamePtr>& games) {
  std::vector<std::string> game_names(games.size());
  std::ranges::transform(games, game_names.begin(), &Game::name);
  fail("'{}' needs {}, which the game {} lacks; name another game or a game file with `game=`", name,
       metric.requirements.text(), join(game_names));
}

}  // namespace

bool Requirements::are_met_by(const Game& game, const GameModel* model) const {
  if (test_model && (model == nullptr || !test_model(*model))) return false;
  if (any_role != 0 &&
      std::ranges::none_of(game.kinds, [&](const TileKind& kind) { return (kind.roles & any_role) != 0; })) {
    return false;
  }
  return !test || test(game);
}

std::string Requirements::text() const {
  std::vector<std::string> parts;
  if (!description.empty()) parts.push_back(description);
  if (any_role != 0)
    parts.push_back(format_text("tiles with the role {}", join(get_role_names(any_role), " or ")));
  return join(parts, " and ");
}

std::vector<Metric> list_all_metrics(const std::vector<GamePtr>& games) {
  std::vector<Metric> metrics = list_fixed_metrics();
  for (const GamePtr& game : games) {
    const std::vector<Metric> defects = list_defect_metrics(*game);
    for (const Metric& defect : defects) {
      if (has_metric(list_fixed_metrics(), defect.name) || is_default_suite(defect.name)) {
        fail("the game {} calls a defect '{}', which names a metric or suite already; rename it", game->name,
             defect.name);
      }
    }
    add_new_metrics(metrics, defects);
  }
  for (const GamePtr& game : list_builtin_games()) add_new_metrics(metrics, list_defect_metrics(*game));
  sort_by_suite(metrics);
  return metrics;
}

std::vector<Metric> list_supported_metrics(const GamePtr& game) {
  std::vector<Metric> metrics = list_all_metrics({game});
  std::erase_if(metrics, [&](const Metric& metric) {
    return !metric.requirements.are_met_by(*game, find_game_model(*game));
  });
  return metrics;
}

std::vector<Metric> select_metrics(const std::vector<std::string>& names, const std::vector<GamePtr>& games,
                                   const PlayOptions& play) {
  validate_play_options(play, games);
  const std::vector<Metric> metrics = list_all_metrics(games);
  const auto supported = [&](const Metric& metric) {
    return games.empty() || std::ranges::any_of(games, [&](const GamePtr& game) {
             return metric.requirements.are_met_by(*game, find_game_model(*game, play));
           });
  };

  std::vector<Metric> selected;
  for (const Metric& metric : metrics) {
    if (names.empty() && is_default_suite(metric.suite) && supported(metric)) selected.push_back(metric);
  }
  for (const std::string& typed : names) {
    const std::string name = to_lower_case(trim(typed));
    const auto is_named = [&](const Metric& metric) {
      return metric.suite == name || to_lower_case(metric.name) == name;
    };
    const auto first = std::ranges::find_if(metrics, is_named);
    if (first == metrics.end()) fail_unknown_metric(typed, metrics);
    bool any_supported = false;
    for (const Metric& metric : metrics) {
      if (!is_named(metric) || !supported(metric)) continue;
      any_supported = true;
      if (!has_metric(selected, metric.name)) selected.push_back(metric);
    }
    if (!any_supported) fail_unsupported(name, *first, games);
  }
  return selected;
}

Table make_metrics_table(const std::vector<Metric>& metrics) {
  Table table;
  const auto add = [&](const char* name, const std::function<std::string(const Metric&)>& field) {
    Texts cells(metrics.size());
    std::ranges::transform(metrics, cells.begin(), field);
    table.add(name, std::move(cells));
  };
  add("metric", &Metric::name);
  add("suite", &Metric::suite);
  add("meaning", &Metric::meaning);
  add("unit", &Metric::unit);
  add("higher_means", &Metric::direction);
  add("needs", [](const Metric& metric) { return metric.requirements.text(); });
  add("source", &Metric::source);
  return table;
}

}  // namespace levelscope
