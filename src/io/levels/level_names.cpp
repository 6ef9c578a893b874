#include "levelscope/io/level_names.hpp"

#include <limits>

#include "io/formats/reader.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

// What each departure from "set/level" adds to a name's looseness.
constexpr int kByFile = 1;
constexpr int kWithoutSet = 2;
constexpr int kInOtherCase = 4;

/// Only an extension that we know counts as one: those of "t0.5" and "cave.hard" are part of the name.
std::string strip_extension(const std::string& name) {
  const std::string stem(io::get_file_stem(name));
  const io::FileKind kind = io::get_file_kind("a" + name.substr(stem.size()));
  return kind.is_secondary ? name : stem;
}

}  // namespace

LevelFinder::LevelFinder(std::span<const LevelRef> levels) {
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const auto add = [&](const std::string& name, int looseness) {
      const std::string full_name = levels[level].set->name + "/" + name;
      by_lower_case_[to_lower_case(full_name)].push_back({full_name, level, looseness});
      by_lower_case_[to_lower_case(name)].push_back({name, level, looseness + kWithoutSet});
    };
    const std::string& name = levels[level].level->name;
    add(name, 0);
    if (const std::size_t mark = name.rfind('#'); mark != std::string::npos)
      add(name.substr(0, mark), kByFile);
  }
}

LevelFinder::Found LevelFinder::find(const std::string& name) const {
  const Found found = find_as_written(name);
  return found.levels.empty() ? find_as_written(strip_extension(name)) : found;
}

LevelFinder::Found LevelFinder::find_as_written(const std::string& name) const {
  const auto spellings = by_lower_case_.find(to_lower_case(name));
  if (spellings == by_lower_case_.end()) return {};
  Found best{.looseness = std::numeric_limits<int>::max()};
  for (const Spelling& spelling : spellings->second) {
    const int looseness = spelling.looseness + (spelling.name == name ? 0 : kInOtherCase);
    if (looseness < best.looseness) best = {.looseness = looseness};
    if (looseness == best.looseness) best.levels.push_back(spelling.level);
  }
  return best;
}

Texts list_level_names(const Table& table) {
  const Column& levels = table.column("level");
  const Column* sets = table.find("set");
  Texts names;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string set = sets == nullptr ? "" : sets->text(row);
    names.push_back(set.empty() ? levels.text(row) : set + "/" + levels.text(row));
  }
  return names;
}

RowsOfLevels find_rows_of_levels(const Texts& names, std::span<const LevelRef> levels) {
  const LevelFinder finder(levels);
  RowsOfLevels rows(levels.size());
  RowsOfLevels rivals(levels.size());
  std::vector<int> least(levels.size(), std::numeric_limits<int>::max());
  for (std::size_t row = 0; row < names.size(); ++row) {
    const LevelFinder::Found found = finder.find(names[row]);
    for (const std::size_t level : found.levels) {
      if (found.looseness == least[level]) rivals[level] = row;
      if (found.looseness >= least[level]) continue;
      least[level] = found.looseness;
      rows[level] = row;
      rivals[level].reset();
    }
  }
  for (std::size_t level = 0; level < levels.size(); ++level) {
    if (rivals[level]) {
      fail("the table has {} twice, in data rows {} and {}; keep one row for each level",
           levels[level].full_name(), *rows[level] + 1, *rivals[level] + 1);
    }
  }
  return rows;
}

RowsOfLevels find_own_rows_of_levels(const Texts& names, std::span<const LevelRef> levels) {
  RowsOfLevels rows = find_rows_of_levels(names, levels);
  Texts owners(names.size());
  for (std::size_t level = 0; level < levels.size(); ++level) {
    if (!rows[level]) continue;
    std::string& owner = owners[*rows[level]];
    if (!owner.empty() && owner != levels[level].full_name()) {
      fail("the table's '{}' could mean {} or {}; name each level in full, with a column `set`",
           names[*rows[level]], owner, levels[level].full_name());
    }
    owner = levels[level].full_name();
  }
  return rows;
}

}  // namespace levelscope
