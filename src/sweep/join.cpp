#include <algorithm>
#include <map>
#include <set>

#include "levelscope/analysis/sample_records.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/level_names.hpp"
#include "sweep/effects.hpp"
#include "sweep/groups.hpp"
#include "sweep/runs.hpp"

namespace levelscope {
namespace {

/// The columns of a table that say which sets, levels or files its rows are about.
class RowKeys {
 public:
  RowKeys(const Table& table, const Corpus& corpus)
      : corpus_(corpus), rows_(table.rows()), sets_(table.find("set")) {
    for (const LevelSet& set : corpus.sets) set_names_.insert(set.name);
    for (const char* name : {"level", "file", "filename", "path"}) {
      if (levels_ == nullptr) levels_ = table.find(name);
    }
    if (sets_ == nullptr && levels_ == nullptr) {
      fail("the table needs a column `level`, `file` or `set` to say what each row is about; it has {}",
           join(table.names()));
    }
    if (std::ranges::all_of(table.columns(), [&](const Column& column) { return is_key(column); }))
      fail("the table has no column of parameters beside {}", join(table.names()));
    for (std::size_t row = 0; row < rows_; ++row)
      directories_are_sets_ |= set_names_.contains(find_set_of_path(get_path_at(row)));
  }

  [[nodiscard]] bool is_key(const Column& column) const { return &column == sets_ || &column == levels_; }

  /// A level without a row of its own takes that of its set.
  [[nodiscard]] RowsOfLevels match(const Context& context) const {
    Texts names(rows_);
    std::map<std::string, std::size_t> rows_of_sets;
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::string level = get_path_at(row).filename();
      const std::string set = get_set_at(row);
      if (!level.empty()) {
        names[row] = set.empty() ? level : format_text("{}/{}", set, level);
      } else if (set_names_.contains(set) && !rows_of_sets.try_emplace(set, row).second) {
        fail("the table has the set {} twice, in data rows {} and {}; keep one row, or add a column `level`",
             set, rows_of_sets[set] + 1, row + 1);
      }
    }
    const std::vector<LevelRef> levels = corpus_.levels();
    RowsOfLevels rows = find_rows_of_levels(names, levels);
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const auto of_set = rows_of_sets.find(levels[level].set->name);
      if (!rows[level] && of_set != rows_of_sets.end()) rows[level] = of_set->second;
    }
    std::set<std::optional<std::size_t>> used(rows.begin(), rows.end());
    used.erase(std::nullopt);
    if (used.empty()) {
      fail("no row of the table names one of the levels{}",
           levels.empty() ? "" : ", such as " + levels.front().full_name());
    }
    if (used.size() < rows_)
      context.log_message(
          format_text("found no level for {} of the table", format_count(rows_ - used.size(), "row")));
    return rows;
  }

 private:
  /// A level may be given as "a", "a.txt", "set/a" or "some/set/a.txt".
  [[nodiscard]] std::filesystem::path get_path_at(std::size_t row) const {
    std::string text = levels_ == nullptr ? "" : std::string(trim(levels_->text(row)));
    std::ranges::replace(text, '\\', '/');
    return std::filesystem::path(text).lexically_normal();
  }

  /// The longest end of the path's directory that is a set's name, or else its last part.
  [[nodiscard]] std::string find_set_of_path(const std::filesystem::path& path) const {
    std::string directory = path.parent_path();
    while (!set_names_.contains(directory) && directory.contains('/')) {
      directory.erase(0, directory.find('/') + 1);
    }
    return directory;
  }

  [[nodiscard]] std::string get_set_at(std::size_t row) const {
    const std::string set = sets_ == nullptr ? "" : std::string(trim(sets_->text(row)));
    return set.empty() && directories_are_sets_ ? find_set_of_path(get_path_at(row)) : set;
  }

  const Corpus& corpus_;
  std::size_t rows_;
  const Column* sets_;
  const Column* levels_ = nullptr;
  std::set<std::string> set_names_;
  /// Otherwise the table's directories are those of another machine or checkout, and a level's name alone
  /// counts.
  bool directories_are_sets_ = false;
};

/// A text that differs in every record, such as an id or the answer itself, is no parameter.
Table select_parameter_fields(const Corpus& records) {
  const Table fields = make_field_table(records);
  Table settings;
  for (const Column& column : fields.columns()) {
    if (column.is_numeric() || group_rows(column, Spans::never).size() < column.size()) settings.add(column);
  }
  if (settings.columns().empty())
    fail("the levels have no field that could be a parameter; give a table of parameters with `table=`");
  return settings;
}

/// The samples that the table names, and their parameters.
std::pair<Corpus, Table> match_samples(const Corpus& corpus, const Table& parameters,
                                       const Context& context) {
  const Corpus records = list_sample_records(corpus);
  if (parameters.columns().empty()) return {corpus, select_parameter_fields(records)};
  const RowKeys keys(parameters, records);
  Table settings;
  for (const Column& column : parameters.columns()) {
    if (!keys.is_key(column)) settings.add(column);
  }
  const RowsOfLevels found = keys.match(context);
  auto next = found.begin();
  Corpus matched;
  for (const LevelSet& set : corpus.sets) matched.sets.push_back({.name = set.name, .game = set.game});
  std::vector<std::size_t> rows;
  const auto keep_named_samples = [&](const auto member) {
    for (std::size_t set = 0; set < corpus.sets.size(); ++set) {
      for (const auto& sample : corpus.sets[set].*member) {
        if (const auto row = *next++) {
          (matched.sets[set].*member).push_back(sample);
          rows.push_back(*row);
        }
      }
    }
  };
  keep_named_samples(&LevelSet::levels);
  keep_named_samples(&LevelSet::malformed_samples);
  if (matched.size() == 0) fail("every sample that the table names is malformed");
  std::erase_if(matched.sets,
                [](const LevelSet& set) { return set.levels.empty() && set.malformed_samples.empty(); });
  if (rows.size() < found.size()) {
    context.log_message(format_text("left out {} that the table does not name",
                                    format_count(found.size() - rows.size(), "level")));
  }
  return {std::move(matched), settings.select_rows(rows)};
}

}  // namespace

Table align_table_with_samples(const Table& table, const Corpus& corpus, const Context& context) {
  const Corpus records = list_sample_records(corpus);
  const RowKeys keys(table, records);
  const RowsOfLevels rows = keys.match(context);
  Table aligned;
  for (const Column& column : table.columns()) {
    if (keys.is_key(column)) continue;
    if (column.is_numeric()) {
      aligned.add(column.name, rows,
                  [&](const auto& row) { return row ? column.numbers()[*row] : kMissing; });
    } else {
      aligned.add(column.name, rows, [&](const auto& row) { return row ? column.text(*row) : ""; });
    }
  }
  return aligned;
}

Sweep sweep(const Corpus& corpus, const Table& parameters, const SweepOptions& options,
            const Context& context) {
  auto [matched, settings] = match_samples(corpus, parameters, context);
  Sweep result = analyze_sweep(std::move(matched), settings, Spans::where_many, options, context);
  result.runs = make_runs_table({}, {});
  return result;
}

}  // namespace levelscope
