#include "levelscope/metrics/join.hpp"

#include <algorithm>
#include <optional>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/level_names.hpp"

namespace levelscope {
namespace {

/// For each level, the row of the table that is about it.
RowsOfLevels match_rows(const Table& joined, const std::vector<LevelRef>& levels, const Context& context) {
  if (joined.find("level") == nullptr) {
    fail("the joined table needs a column 'level', and 'set' too where names repeat; it has {}",
         join(joined.names()));
  }
  const Texts names = list_level_names(joined);
  RowsOfLevels rows = find_own_rows_of_levels(names, levels);
  std::vector<bool> is_used(names.size());
  for (const std::optional<std::size_t>& row : rows) {
    if (row) is_used[*row] = true;
  }

  const std::size_t matched = std::count(is_used.begin(), is_used.end(), true);
  if (matched == 0) {
    fail(
        "no row of the joined table names one of the levels; write names as `measure` does, such as set '{}' "
        "and level '{}'",
        levels.front().set->name, levels.front().level->name);
  }
  if (matched < names.size()) {
    const std::size_t unused = std::find(is_used.begin(), is_used.end(), false) - is_used.begin();
    context.log_message(format_text("left out {} of the joined table for naming no level here, such as {}",
                                    format_count(names.size() - matched, "row"), names[unused]));
  }
  if (matched < levels.size()) {
    context.log_message(
        format_text("the joined table has no row for {}", format_count(levels.size() - matched, "level")));
  }
  return rows;
}

}  // namespace

std::vector<Column> join_columns(const Table& joined, const std::vector<LevelRef>& levels,
                                 const std::vector<Metric>& metrics, const Context& context) {
  if (joined.columns().empty()) return {};
  const RowsOfLevels rows = match_rows(joined, levels, context);

  std::vector<Column> columns;
  for (const Column& column : joined.columns()) {
    // A column without a name is the row index that pandas and R write.
    if (&column == joined.find("set") || &column == joined.find("level") || column.name.empty()) continue;
    if (!column.is_meant_as_numbers()) {
      context.log_message(format_text("left out the joined column '{}', which holds text", column.name));
      continue;
    }
    if (std::ranges::find(metrics, column.name, &Metric::name) != metrics.end()) {
      fail("the joined column '{}' has the name of a metric; rename or remove it", column.name);
    }
    const Numbers& numbers = column.numbers();
    Numbers values;
    for (const std::optional<std::size_t>& row : rows) values.push_back(row ? numbers[*row] : kMissing);
    columns.push_back({column.name, std::move(values)});
  }
  if (columns.empty()) fail("the joined table has no column of numbers; it has {}", join(joined.names()));
  return columns;
}

}  // namespace levelscope
