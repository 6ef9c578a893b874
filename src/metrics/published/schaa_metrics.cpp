// The nine metrics of Schaa and Barriga 2024, as the authors' code computes them, slips included.
#include <algorithm>
#include <cmath>

#include "metrics/published/published_symbols.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

struct SchaaLevel {
  PublishedSymbols symbols;
  CellClasses classes;
  /// The row of each column's highest ground. A column where this is 0 is a hole.
  std::vector<int> tops;
  double holes;
  double cells;

  explicit SchaaLevel(const MetricContext& metric_context)
      : symbols(metric_context, "mario-schaa"),
        classes(symbols.classes("X", "", "ES")),
        tops(classes.find_highest_block_rows()),
        holes(std::ranges::count(tops, 0)),
        cells(metric_context.level().cells.size()) {}

  [[nodiscard]] double empty_space() const { return symbols.count("-") / cells; }
  [[nodiscard]] double negative_space() const {
    return (4 * (tops.size() - holes) + 3 * symbols.count("B")) / cells;
  }
  [[nodiscard]] double interesting_elements() const { return symbols.count("BCEPS") / cells; }
  [[nodiscard]] double enemy_count() const { return symbols.count("ES"); }
  [[nodiscard]] double lenience() const {
    return symbols.count("P") - symbols.count("E") - 1.5 * symbols.count("S") - 0.5 * holes;
  }
  [[nodiscard]] double enemy_compression() const {
    return enemy_count() > 0 ? classes.enemy_closeness(4) / enemy_count() : 0;
  }

  [[nodiscard]] double significant_jumps() const {
    int hole_runs = 0;
    for (std::size_t i = 0; i < tops.size(); ++i)
      hole_runs += tops[i] == 0 && (i == 0 || tops[i - 1] != 0) ? 1 : 0;
    return hole_runs - 1 + enemy_count();
  }

  [[nodiscard]] double linearity() const {
    double steps = 0;
    for (std::size_t i = 1; i < tops.size(); ++i) steps -= std::abs(tops[i] - tops[i - 1]);
    return compute_ratio_or_missing(steps, tops.size() - 1);
  }

  [[nodiscard]] double density() const {
    double blocks = 0;
    for (const BlockStack& stack : classes.find_lowest_stacks()) blocks += std::max(stack.blocks - 1, 0);
    return blocks;
  }
};

Metric make_schaa_entry(const std::string& name, double (SchaaLevel::*value)() const, const char* meaning,
                        const char* unit, const char* direction, double min = 0, double max = HUGE_VAL) {
  return {.name = "schaa." + name,
          .suite = "schaa",
          .meaning = meaning,
          .unit = unit,
          .direction = direction,
          .source = kSchaaSource,
          .requirements = require_mario_alphabet(),
          .min = min,
          .max = max,
          .compute = [value](MetricContext& metric_context) {
            return (metric_context.get_cached<SchaaLevel>().*value)();
          }};
}

}  // namespace

std::vector<Metric> list_schaa_metrics() {
  return {
      make_schaa_entry("empty_space", &SchaaLevel::empty_space, "Empty cells.", "share of cells", "emptier",
                       0, 1),
      make_schaa_entry(
          "negative_space", &SchaaLevel::negative_space,
          "4 for each column with ground and 3 for each block: a guess at the player's reach, which "
          "can exceed 1.",
          "per cell", "more within reach"),
      make_schaa_entry("interesting_elements", &SchaaLevel::interesting_elements,
                       "Blocks, coins, enemies and power-ups.", "share of cells", "more to do", 0, 1),
      make_schaa_entry("significant_jumps", &SchaaLevel::significant_jumps,
                       "Enemies and runs of holes, less 1, so that flat ground scores -1.", "count",
                       "more to jump over", -1),
      make_schaa_entry(
          "linearity", &SchaaLevel::linearity,
          "Minus the mean step between neighbouring columns of ground; a hole counts as a tower of "
          "full height.",
          "cells per column", "flatter ground", -HUGE_VAL, 0),
      make_schaa_entry("lenience", &SchaaLevel::lenience,
                       "Power-ups, less 1 for each enemy (1.5 for a spiny or plant) and 0.5 for each hole.",
                       "score", "more forgiving", -HUGE_VAL),
      make_schaa_entry(
          "enemy_compression", &SchaaLevel::enemy_compression,
          "For each column with an enemy, 6 less the distance to each other such column from 5 to "
          "its left to 4 to its right.",
          "per enemy", "enemies in tighter groups"),
      make_schaa_entry("enemy_count", &SchaaLevel::enemy_count, "Enemies, spinies and plants.", "count",
                       "more enemies"),
      make_schaa_entry("density", &SchaaLevel::density,
                       "Ground stacked without a break on each column's lowest ground.", "cells",
                       "more ground"),
  };
}

}  // namespace levelscope
