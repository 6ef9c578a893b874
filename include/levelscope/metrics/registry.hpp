#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/core/table.hpp"
#include "levelscope/metrics/metric_context.hpp"

namespace levelscope {

/// Whether a metric reads the tiles or watches a player: Withington and Tokarchuk's two categories.
enum class MetricCategory { structure, agent };

/// What a game must have for a metric to mean anything.
struct Requirements {
  Roles any_role = 0;  ///< At least one of these.
  /// Anything else, and how to say it in `list` and in errors: "a side view".
  std::function<bool(const Game&)> test;
  std::string description;
  /// If set, the game must have a model, which must pass.
  std::function<bool(const GameModel&)> test_model;

  [[nodiscard]] bool are_met_by(const Game& game, const GameModel* model) const;
  /// In words; empty if any game will do.
  [[nodiscard]] std::string text() const;
};

/// One entry feeds `list`, `measure`, Python, the page and the manual.
struct Metric {
  std::string name;
  /// `structure`, `movement`, `defects` or `agent`, which run by default; or a paper's, which runs only by
  /// name.
  std::string suite;
  std::string meaning;    ///< One sentence.
  std::string unit;       ///< Such as "share of cells" or "per column".
  std::string direction;  ///< What a higher value means: "straighter ground".
  std::string source;     ///< Where the idea comes from; may be empty.
  MetricCategory category = MetricCategory::structure;
  Requirements requirements;
  double min = 0;
  double max = std::numeric_limits<double>::infinity();
  /// Gives kMissing where the value does not exist.
  std::function<double(MetricContext&)> compute;
};

/// Every metric of the built-in games, and those that the given games declare for themselves.
std::vector<Metric> list_all_metrics(const std::vector<GamePtr>& games = {});

/// Those of them that the game supports.
std::vector<Metric> list_supported_metrics(const GamePtr& game);

/// Resolves names and suites, in the order given and without repeats; none means the default suites.
/// A suite gives those of its metrics that some game supports. Throws Error on an unknown name, and on a name
/// or suite that no game supports, and as validate_play_options does.
std::vector<Metric> select_metrics(const std::vector<std::string>& names, const std::vector<GamePtr>& games,
                                   const PlayOptions& play = {});

/// The table of `list metrics`.
Table make_metrics_table(const std::vector<Metric>& metrics);

}  // namespace levelscope
