// The default metrics of levels that are seen from the side: the ground, its gaps, and what stands on it.
// They read a level column by column, so they are missing for one that is travelled vertically.
#include <algorithm>
#include <cmath>

#include "levelscope/games/grid/connectivity.hpp"
#include "metrics/structure/cell_counts.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

struct TravelDirection {
  bool is_horizontal;
  explicit TravelDirection(MetricContext& metric_context)
      : is_horizontal(is_horizontal_level(metric_context.grid(), metric_context.game())) {}
};

/// A column's ground is its lowest stack of solids and platforms, unless that is a ceiling. Without any it is
/// a gap.
struct Ground {
  struct Surface {
    int column;
    int height;  ///< Cells above the level's bottom edge.
  };
  std::vector<Surface> surfaces;
  double blocks = 0;
  double gap_columns = 0;

  explicit Ground(MetricContext& metric_context) {
    const Level& level = metric_context.level();
    const std::vector<BlockStack> stacks =
        metric_context.get_cached<RoleCells>().classes().find_lowest_stacks();
    surfaces.reserve(stacks.size());
    for (int column = 0; column < level.width; ++column) {
      const auto [lowest_row, stacked] = stacks[column];
      const int rows_below = level.height - 1 - lowest_row;
      const bool is_ceiling = rows_below > 0 && (stacked > lowest_row || 4 * lowest_row < level.height);
      if (stacked == 0 || is_ceiling) continue;
      surfaces.push_back({column, rows_below + stacked});
      blocks += stacked;
    }
    gap_columns = static_cast<double>(stacks.size() - surfaces.size());
  }
};

// Smith and Whitehead 2010, "Analyzing the Expressive Range of a Level Generator", take the mean distance
// from a regression line and scale it over their sample. 1 / (1 + distance) needs no sample, and rises with
// linearity.
double compute_linearity(MetricContext& metric_context) {
  const auto& points = metric_context.get_cached<Ground>().surfaces;
  if (points.size() < 2) return kMissing;
  double mean_column = 0;
  double mean_height = 0;
  for (const auto& [column, height] : points) {
    mean_column += column;
    mean_height += height;
  }
  mean_column /= points.size();
  mean_height /= points.size();
  double covariance = 0;
  double variance = 0;
  for (const auto& [column, height] : points) {
    covariance += (column - mean_column) * (height - mean_height);
    variance += (column - mean_column) * (column - mean_column);
  }
  const double slope = covariance / variance;
  double distance = 0;
  for (const auto& [column, height] : points)
    distance += std::abs(height - mean_height - slope * (column - mean_column));
  return 1 / (1 + distance / points.size());
}

double compute_roughness(MetricContext& metric_context) {
  const auto& points = metric_context.get_cached<Ground>().surfaces;
  std::size_t climb = 0;
  for (std::size_t i = 1; i < points.size(); ++i) climb += std::abs(points[i].height - points[i - 1].height);
  return compute_ratio_or_missing(climb, static_cast<double>(points.size()) - 1);
}

double count_significant_jumps(MetricContext& metric_context) {
  const auto& points = metric_context.get_cached<Ground>().surfaces;
  int gaps = 0;
  for (std::size_t i = 1; i < points.size(); ++i) gaps += points[i].column > points[i - 1].column + 1 ? 1 : 0;
  return gaps + metric_context.get_cached<RoleCells>().count(role::kEnemy);
}

// Schaa and Barriga's weights. Their spinies and plants are our armoured enemies; hazards count as enemies.
double compute_leniency_score(MetricContext& metric_context) {
  const auto& cells = metric_context.get_cached<RoleCells>();
  return cells.count(role::kPowerUp) - cells.count(role::kEnemy | role::kHazard) -
         0.5 * cells.count(role::kArmoured) - 0.5 * metric_context.get_cached<Ground>().gap_columns;
}

double compute_enemy_compression(MetricContext& metric_context) {
  const auto& cells = metric_context.get_cached<RoleCells>();
  return compute_ratio_or_missing(cells.classes().enemy_closeness(5), cells.count(role::kEnemy));
}

std::function<double(MetricContext&)> divide_by_width(double (*total)(MetricContext&)) {
  return
      [total](MetricContext& metric_context) { return total(metric_context) / metric_context.level().width; };
}

}  // namespace

std::vector<Metric> list_terrain_metrics() {
  std::vector<Metric> metrics = {
      {.name = "linearity",
       .meaning = "How well one straight line fits the ground: 1 / (1 + the mean distance from it in cells).",
       .unit = "0 to 1",
       .direction = "straighter ground",
       .source = "Smith and Whitehead 2010",
       .max = 1,
       .compute = compute_linearity},
      {.name = "roughness",
       .meaning = "The mean step in height from one column of ground to the next, passing over gaps.",
       .unit = "cells per column",
       .direction = "bumpier ground",
       .source = kSchaaSource,
       .compute = compute_roughness},
      {.name = "leniency",
       .meaning =
           "Power-ups, less 1 for each enemy or hazard (1.5 if armoured) and 0.5 for each column of gap.",
       .unit = "per column",
       .direction = "more forgiving",
       .source = kSchaaSource,
       .min = -HUGE_VAL,
       .compute = divide_by_width(compute_leniency_score)},
      {.name = "significant_jumps",
       .meaning = "Enemies, and gaps that have ground on both sides.",
       .unit = "per column",
       .direction = "more to jump over",
       .source = kSchaaSource,
       .compute = divide_by_width(count_significant_jumps)},
      {.name = "gap_share",
       .meaning = "Columns without ground.",
       .unit = "share of columns",
       .direction = "more or wider gaps",
       .source = kSchaaSource,
       .max = 1,
       .compute = divide_by_width(
           [](MetricContext& metric_context) { return metric_context.get_cached<Ground>().gap_columns; })},
      {.name = "clear_columns",
       .meaning = "Columns without any solid or platform.",
       .unit = "share of columns",
       .direction = "more open from top to bottom",
       .source = kWithingtonSource,
       .max = 1,
       .compute = divide_by_width([](MetricContext& metric_context) -> double {
         return metric_context.get_cached<RoleCells>().classes().clear_columns();
       })},
      {.name = "density",
       .meaning = "Places to stand: solids and platforms with room above.",
       .unit = "per column",
       .direction = "more floors above each other",
       .source = kWithingtonSource,
       .compute = divide_by_width([](MetricContext& metric_context) -> double {
         return metric_context.get_cached<RoleCells>().classes().surfaces();
       })},
      {.name = "ground_depth",
       .meaning = "The cells stacked without a break in the ground.",
       .unit = "cells per column",
       .direction = "thicker ground",
       .source = kSchaaSource,
       .compute = divide_by_width(
           [](MetricContext& metric_context) { return metric_context.get_cached<Ground>().blocks; })},
      {.name = "enemy_compression",
       .meaning = "For each column with an enemy, 6 less the distance to each other such column within 5.",
       .unit = "per enemy",
       .direction = "enemies in tighter groups",
       .source = kSchaaSource,
       .requirements = {.any_role = role::kEnemy},
       .compute = compute_enemy_compression},
  };
  for (Metric& metric : metrics) {
    metric.suite = "structure";
    metric.compute = [compute = std::move(metric.compute)](MetricContext& metric_context) {
      return metric_context.get_cached<TravelDirection>().is_horizontal ? compute(metric_context) : kMissing;
    };
    metric.requirements.test = [](const Game& game) { return game.view == View::side; };
    metric.requirements.description = "a side view";
    if (metric.requirements.any_role == 0) metric.requirements.any_role = kBlockRoles;
  }
  return metrics;
}

}  // namespace levelscope
