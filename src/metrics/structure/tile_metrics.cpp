// The default metrics that hold in any view: what a level is made of, and how its tiles are arranged.
#include <algorithm>
#include <cmath>

#include "levelscope/metrics/symmetry.hpp"
#include "metrics/structure/cell_counts.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

double cell_total(const MetricContext& metric_context) {
  return static_cast<double>(metric_context.level().cells.size());
}

double distinct_tiles(MetricContext& metric_context) {
  const std::vector<std::size_t>& counts = metric_context.get_cached<RoleCells>().kind_counts();
  return static_cast<double>(std::ssize(counts) - std::ranges::count(counts, 0));
}

double tile_entropy(MetricContext& metric_context) {
  // Summed in order of size, so that the rounding does not depend on how the kinds are numbered.
  std::vector<std::size_t> counts = metric_context.get_cached<RoleCells>().kind_counts();
  std::erase(counts, 0);
  std::ranges::sort(counts);
  double bits = 0;
  for (const std::size_t count : counts)
    bits += count / cell_total(metric_context) * std::log2(cell_total(metric_context) / count);
  return bits;
}

double uniformity(MetricContext& metric_context) {
  const KindGrid& grid = metric_context.grid();
  const std::uint16_t* cells = grid.cells.data();
  const std::size_t size = grid.cells.size();
  std::size_t equal = count_equal(cells, cells + grid.width, size - grid.width);
  for (std::size_t start = 0; start < size; start += grid.width) {
    equal += count_equal(cells + start, cells + start + 1, grid.width - 1);
  }
  return compute_ratio_or_missing(equal, 2 * size - grid.width - grid.height);
}

double contiguity(MetricContext& metric_context) {
  const auto& cells = metric_context.get_cached<RoleCells>();
  const std::size_t pairs = cells.classes().horizontal_block_pairs() + cells.classes().vertical_block_pairs();
  return compute_ratio_or_missing(pairs, 2 * cells.count(kBlockRoles));
}

double horizontal_contiguity(MetricContext& metric_context) {
  const auto& cells = metric_context.get_cached<RoleCells>();
  return compute_ratio_or_missing(cells.classes().horizontal_block_pairs(), cells.count(kBlockRoles));
}

/// Completes an entry as the share of cells that have any of these roles.
Metric compute_share_of_roles(Roles roles, Metric metric) {
  metric.unit = "share of cells";
  metric.requirements = {.any_role = roles};
  metric.max = 1;
  metric.compute = [roles](MetricContext& metric_context) {
    return metric_context.get_cached<RoleCells>().count(roles) / cell_total(metric_context);
  };
  return metric;
}

/// The same as a rate. Seen from the side it is per column, so that rows of sky do not thin it out.
Metric compute_rate_of_roles(Roles roles, Metric metric) {
  metric.unit = "per column in a side view, else per cell";
  metric.requirements = {.any_role = roles};
  metric.compute = [roles](MetricContext& metric_context) {
    return metric_context.get_cached<RoleCells>().count(roles) / (metric_context.game().view == View::side
                                                                      ? metric_context.level().width
                                                                      : cell_total(metric_context));
  };
  return metric;
}

Metric make_symmetry_entry(const char* name, Mirror mirror, const char* meaning) {
  return {
      .name = name,
      .meaning = meaning,
      .unit = "share of cell pairs",
      .direction = "more symmetric",
      .source = "Berns et al. 2024",
      .max = 1,
      .compute = [mirror](MetricContext& metric_context) { return symmetry(metric_context.grid(), mirror); }};
}

}  // namespace

std::vector<Metric> list_tile_metrics() {
  std::vector<Metric> metrics = {
      {.name = "width",
       .meaning = "The number of columns.",
       .unit = "cells",
       .direction = "wider",
       .min = 1,
       .compute = [](MetricContext& metric_context) { return metric_context.level().width; }},
      {.name = "height",
       .meaning = "The number of rows.",
       .unit = "cells",
       .direction = "taller",
       .min = 1,
       .compute = [](MetricContext& metric_context) { return metric_context.level().height; }},
      {.name = "distinct_tiles",
       .meaning = "How many kinds of tile occur.",
       .unit = "kinds",
       .direction = "more kinds",
       .min = 1,
       .compute = distinct_tiles},
      {.name = "tile_entropy",
       .meaning = "The entropy of the kinds' frequencies.",
       .unit = "bits per cell",
       .direction = "a more even mix of tiles",
       .compute = tile_entropy},
      {.name = "uniformity",
       .meaning = "How often neighbouring cells hold the same kind.",
       .unit = "share of cell pairs",
       .direction = "larger plain areas",
       .max = 1,
       .compute = uniformity},
      make_symmetry_entry("symmetry_horizontal", Mirror::horizontal,
                          "How well the left half mirrors the right."),
      make_symmetry_entry("symmetry_vertical", Mirror::vertical, "How well the top half mirrors the bottom."),
      make_symmetry_entry(
          "symmetry_diagonal_forward", Mirror::diagonal_forward,
          "How well the central square mirrors itself across the diagonal from its top left corner."),
      make_symmetry_entry(
          "symmetry_diagonal_backward", Mirror::diagonal_backward,
          "How well the central square mirrors itself across the diagonal from its top right corner."),
      compute_share_of_roles(role::kEmpty, {.name = "empty_space",
                                            .meaning = "Cells with nothing in them.",
                                            .direction = "emptier",
                                            .source = kSchaaSource}),
      compute_share_of_roles(kBlockRoles, {.name = "solid_share",
                                           .meaning = "Cells that are solid or a platform.",
                                           .direction = "more built up",
                                           .source = kWithingtonSource}),
      compute_share_of_roles(role::kEnemy | role::kHazard | role::kReward | role::kBreakable | role::kKey,
                             {.name = "interesting_elements",
                              .meaning = "Cells that the player can fight, take or break, or must avoid.",
                              .direction = "more to do",
                              .source = kSchaaSource}),
      compute_rate_of_roles(role::kEnemy, {.name = "enemy_rate",
                                           .meaning = "Enemies of any kind.",
                                           .direction = "more enemies",
                                           .source = kSchaaSource}),
      compute_rate_of_roles(role::kReward, {.name = "reward_rate",
                                            .meaning = "Rewards, lying free or inside blocks.",
                                            .direction = "more rewards",
                                            .source = kWithingtonSource}),
      compute_rate_of_roles(role::kPipe, {.name = "pipe_rate",
                                          .meaning = "Cells of pipe.",
                                          .direction = "more pipes",
                                          .source = kWithingtonSource}),
      {.name = "contiguity",
       .meaning = "How many of the four sides of a solid or platform touch another.",
       .unit = "share of sides",
       .direction = "more compact",
       .source = kWithingtonSource,
       .requirements = {.any_role = kBlockRoles},
       .max = 1,
       .compute = contiguity},
      {.name = "horizontal_contiguity",
       .meaning = "How many of the left and right sides of a solid or platform touch another.",
       .unit = "share of sides",
       .direction = "longer horizontal runs",
       .source = kWithingtonSource,
       .requirements = {.any_role = kBlockRoles},
       .max = 1,
       .compute = horizontal_contiguity},
  };
  for (Metric& metric : metrics) metric.suite = "structure";
  return metrics;
}

}  // namespace levelscope
