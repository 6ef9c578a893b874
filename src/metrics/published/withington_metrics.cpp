// The nine structural metrics of Withington and Tokarchuk 2023, as the authors' code computes them, slips
// included.
#include "metrics/published/published_symbols.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

struct WithingtonLevel {
  static constexpr std::string_view kSolid = "X#%DSt";
  static constexpr std::string_view kOpen = "-MF|*Bb";

  PublishedSymbols symbols;
  CellClasses classes;

  explicit WithingtonLevel(const MetricContext& metric_context)
      : symbols(metric_context, "mario"), classes(symbols.classes(kSolid, kOpen, "")) {}

  [[nodiscard]] double contiguity() const { return linearity() + 2.0 * classes.vertical_block_pairs(); }
  [[nodiscard]] double linearity() const { return 2.0 * classes.horizontal_block_pairs(); }
  [[nodiscard]] double block_count() const { return symbols.count(kSolid); }
  [[nodiscard]] double enemy_count() const { return symbols.count("yYgGkKrR"); }
  [[nodiscard]] double reward_count() const { return symbols.count("CLU@!21"); }
  [[nodiscard]] double empty_count() const { return symbols.count(kOpen); }
  [[nodiscard]] double pipe_count() const { return symbols.count("tT"); }
  [[nodiscard]] double density() const {
    return static_cast<double>(classes.surfaces()) / symbols.level().width;
  }
  [[nodiscard]] double clear_columns() const { return classes.clear_columns(); }
};

Metric make_withington_structural_entry(const std::string& name, double (WithingtonLevel::*value)() const,
                                        const char* meaning, const char* unit, const char* direction) {
  return {.name = "withington." + name,
          .suite = "withington",
          .meaning = meaning,
          .unit = unit,
          .direction = direction,
          .source = kWithingtonSource,
          .requirements = require_mario_alphabet(),
          .compute = [value](MetricContext& metric_context) {
            return (metric_context.get_cached<WithingtonLevel>().*value)();
          }};
}

}  // namespace

std::vector<Metric> list_withington_structural_metrics() {
  const auto entry = make_withington_structural_entry;
  return {
      entry("contiguity", &WithingtonLevel::contiguity,
            "Over solid cells, their solid neighbours on four sides.", "count", "more compact"),
      entry("linearity", &WithingtonLevel::linearity,
            "Over solid cells, their solid neighbours to the left and right.", "count",
            "longer horizontal runs"),
      entry("block_count", &WithingtonLevel::block_count,
            "Solid cells (X # % D S t); question blocks, cannons and other pipes are left out.", "cells",
            "more built up"),
      entry("enemy_count", &WithingtonLevel::enemy_count, "Enemies (y Y g G k K r R); E is left out.",
            "count", "more enemies"),
      entry("reward_count", &WithingtonLevel::reward_count,
            "Rewards (C L U @ ! 2 1); coins, ? and Q are left out.", "count", "more rewards"),
      entry("empty_count", &WithingtonLevel::empty_count,
            "Open cells: empty, start, finish, scenery and cannons.", "cells", "emptier"),
      entry("pipe_count", &WithingtonLevel::pipe_count, "Cells of pipe (t T).", "cells", "more pipes"),
      entry("density", &WithingtonLevel::density, "Solid cells with an open cell above.", "per column",
            "more floors above each other"),
      entry("clear_columns", &WithingtonLevel::clear_columns, "Columns that are all open.", "columns",
            "more open from top to bottom"),
  };
}

}  // namespace levelscope
