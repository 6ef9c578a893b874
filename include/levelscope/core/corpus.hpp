#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "levelscope/core/level.hpp"
#include "levelscope/core/table.hpp"

namespace levelscope {

struct Game;  // game/game.hpp
using GamePtr = std::shared_ptr<const Game>;

/// A sample of a generator's output that holds no level, such as a truncated answer or a refusal.
struct MalformedSample {
  std::string name;
  std::string reason;
  std::vector<LevelField> fields;  ///< As Level::fields.
};

/// The column of a LevelField.
struct FieldType {
  std::string name;
  bool is_numeric = true;  ///< False if any level has text in the field.
};

/// The levels of one generator or one directory, and the game that they are read as.
struct LevelSet {
  std::string name;
  GamePtr game;
  std::vector<Level> levels;
  /// They have no row in per-level tables, but count in the denominator of the well-formed and won shares.
  std::vector<MalformedSample> malformed_samples;
};

/// A level with its set. It lives as long as the corpus stays unchanged.
struct LevelRef {
  const LevelSet* set = nullptr;
  const Level* level = nullptr;

  [[nodiscard]] const Game& game() const { return *set->game; }
  /// "set/level".
  [[nodiscard]] std::string full_name() const { return set->name + "/" + level->name; }
};

/// The sets that a command works on.
struct Corpus {
  std::vector<LevelSet> sets;
  /// Set in a batch of stream_levels: the fields of the whole input, so that all batches have the same
  /// columns.
  std::vector<FieldType> field_types;

  /// The number of levels.
  [[nodiscard]] std::size_t size() const;
  /// Every level, set by set: the order of the rows of every per-level table.
  [[nodiscard]] std::vector<LevelRef> levels() const;
};

/// The distinct games of the sets.
std::vector<GamePtr> list_games(const Corpus& corpus);

/// A row per level with the columns `set` and `level`, for others to be added to.
Table make_level_table(const Corpus& corpus);

/// Further field names get no column.
inline constexpr std::size_t kMaxFieldColumns = 256;

/// Appends `type`, or makes the entry of the same name text if `type` is.
void merge_field_type(std::vector<FieldType>& types, std::string_view name, bool is_numeric);

/// A row per level, and a column per field in order of first occurrence. A level without the field has an
/// empty cell. The table has no columns if no level has a field.
Table make_field_table(const Corpus& corpus);

/// Appends the columns of make_field_table. A name that `table` has already gets the prefix `record_`.
void append_field_columns(Table& table, const Corpus& corpus);

}  // namespace levelscope
