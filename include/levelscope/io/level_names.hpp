#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"

// Which levels the names in a user's table mean.
namespace levelscope {

/// A level is called "set/level" or, less exactly, "level". The name of a file, "a", also stands for its
/// levels "a#1", "a#2"... Another letter case and a known file extension will do where nothing fits without.
class LevelFinder {
 public:
  struct Found {
    std::vector<std::size_t> levels;  ///< Positions of those that the name fits best.
    int looseness = 0;                ///< 0 for "set/level" in its own letter case.
  };

  explicit LevelFinder(std::span<const LevelRef> levels);
  [[nodiscard]] Found find(const std::string& name) const;

 private:
  struct Spelling {
    std::string name;
    std::size_t level = 0;
    int looseness = 0;
  };

  [[nodiscard]] Found find_as_written(const std::string& name) const;

  std::unordered_map<std::string, std::vector<Spelling>> by_lower_case_;
};

/// The column `level`, as "set/level" where a column `set` has a name.
Texts list_level_names(const Table& table);

/// A row of a table for each level, where it has one.
using RowsOfLevels = std::vector<std::optional<std::size_t>>;

/// For each level, the name that fits it best. Throws Error if two fit equally well.
RowsOfLevels find_rows_of_levels(const Texts& names, std::span<const LevelRef> levels);

/// The same for a table in which no row may serve two levels.
RowsOfLevels find_own_rows_of_levels(const Texts& names, std::span<const LevelRef> levels);

}  // namespace levelscope
