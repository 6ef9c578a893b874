#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace levelscope {

/// How a file spells a tile, in UTF-8: one character ("X"), an integer id ("12") or a colour ("#ff8800ff").
using Symbol = std::string;

inline constexpr std::size_t kMaxLevelSymbols = 65'536;
inline constexpr std::size_t kMaxLevelCells = std::size_t{8192} * 8192;

/// A cell of a level. Row 0 is the top one.
struct Cell {
  int column = 0;
  int row = 0;
  bool operator==(const Cell&) const = default;
};

/// A value that the input gives beside a level: a record's `prompt` or `seed`, or an editor level's `title`.
struct LevelField {
  std::string name;
  std::variant<double, std::string> value;  ///< True and false are 1 and 0.
  bool operator==(const LevelField&) const = default;
};

/// A rectangle of symbols, at least 1 x 1. What they mean is the business of a Game.
struct Level {
  std::string name;
  int width = 0;
  int height = 0;
  /// The level's own palette: no symbol twice, in any order. Some may be unused.
  std::vector<Symbol> symbols;
  /// Indices into `symbols`, row by row from the top.
  std::vector<std::uint16_t> cells;
  /// Ascending indices of the cells that the reader guessed: those that a short row lacked, and those of a
  /// long row that depend on which of its cells is removed. No verdict may depend on them.
  std::vector<std::uint32_t> padded_cells;
  /// In the input's order, with unique names.
  std::vector<LevelField> fields;
  /// True for a hexagonal or staggered map, whose cells do not have the neighbours of a square grid.
  bool is_staggered = false;

  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * width + column;
  }
  [[nodiscard]] const Symbol& at(int column, int row) const { return symbols[cells[index(column, row)]]; }
};

/// Makes a level from equally long rows of Unicode characters. Files as people save them go through io/.
Level make_level_from_rows(const std::vector<std::string>& rows, std::string name = "level");

/// The symbols row by row, each row ended by a line feed.
std::string to_text(const Level& level);

/// How often each entry of the palette occurs.
std::vector<std::size_t> count_symbols(const Level& level);
/// How often each number below `values` occurs in the cells, which hold no others.
std::vector<std::size_t> count_values(const std::vector<std::uint16_t>& cells, std::size_t values);

/// The level with each palette entry replaced by the one at the same index; equal replacements merge.
Level replace_symbols(Level level, const std::vector<Symbol>& replacements);

/// The rectangle whose top left cell is `corner`. It must lie inside the level.
Level crop(const Level& level, Cell corner, int width, int height);

/// The level with rows and columns swapped.
Level transpose_level(Level level);

}  // namespace levelscope
