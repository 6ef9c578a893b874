#include "games/mario/level_rows.hpp"

#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/game/game_file_entry.hpp"

namespace levelscope::mario {
namespace {

// The planner takes about 100 bytes for each cell, and floats must tell apart fractions of a pixel.
constexpr int kMaxTileMapWidth = 100'000;
constexpr std::size_t kMaxTileMapCells = 4'000'000;

/// The framework's symbol for each entry of the level's palette. Tiles are matched by name.
std::string list_framework_symbols(const Level& level, const Game& game) {
  static const GamePtr kFramework = get_builtin_game("mario");
  std::string letters;
  for (const Symbol& symbol : level.symbols) {
    const std::optional<int> own_kind = game.find_kind(symbol);
    if (!own_kind) {
      letters += '-';
      continue;
    }
    const TileKind* kind = &game.kinds[*own_kind];
    while (!kFramework->find_kind_by_name(kind->name)) {
      if (kind->fallback.empty()) {
        fail(
            "the game {} has the tile {}, which the Mario simulator lacks; give it a fallback that the game "
            "mario has",
            game.name, kind->name);
      }
      kind = &game.kinds[*game.find_kind_by_name(kind->fallback)];
    }
    kind = &kFramework->kinds[*kFramework->find_kind_by_name(kind->name)];
    while (kind->symbols.empty()) kind = &kFramework->kinds[*kFramework->find_kind_by_name(kind->fallback)];
    letters += kind->symbols.front().front();
  }
  return letters;
}

/// The most common number of solid cells at the bottom of a column that has ground and room above it; else 1.
int find_ground_height(const std::vector<std::string>& rows) {
  std::vector<int> column_counts(rows.size() + 1);
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t height = 0;
    while (height < rows.size() &&
           has(get_symbol_tile(rows[rows.size() - 1 - height][column]), kStopsDownward))
      ++height;
    if (height < rows.size()) ++column_counts[height];
  }
  return static_cast<int>(std::max_element(column_counts.begin() + 1, column_counts.end()) -
                          column_counts.begin());
}

std::string make_padding(int width, int row, int first_ground_row) {
  return std::string(width, row >= first_ground_row ? 'X' : '-');
}

}  // namespace

LevelRows::LevelRows(const Level& level, const Game& game, int start_padding)
    : rows(level.height, std::string(level.width, '-')), padding_width(start_padding) {
  if (game.simulator_type != "mario")
    fail(
        "the simulator plays Mario only, and {} is read as the game {}; if it is a Mario level, name its "
        "alphabet with `game=`",
        level.name, game.name);
  const std::string letters = list_framework_symbols(level, game);
  for (int row = 0; row < level.height; ++row) {
    const auto cells = std::span(level.cells).subspan(level.index(0, row), level.width);
    std::ranges::transform(cells, rows[row].begin(), [&](std::uint16_t cell) { return letters[cell]; });
  }
  if (start_padding > 0) {
    const int first_ground_row = level.height - find_ground_height(rows);
    for (int row = 0; row < level.height; ++row)
      rows[row].insert(0, make_padding(start_padding, row, first_ground_row));
  }
  if (const auto entry = game.simulator_table->find("border")) {
    // The PCG Benchmark's frame: two rows of ground, with the start and the finish one column from the ends.
    const auto width = static_cast<int>(entry->integer(2, kMaxPaddingWidth));
    const int first_ground_row = std::max(level.height - 2, 1);
    for (int row = 0; row < level.height; ++row) {
      const std::string border = make_padding(width, row, first_ground_row);
      rows[row].insert(0, border).append(border);
    }
    std::string& marker_row = rows[first_ground_row - 1];
    marker_row[1] = 'M';
    marker_row[marker_row.size() - 2] = 'F';
    padding_width += width;
  }
}

TileMap make_tile_map(const LevelRows& padded, const Level& level) {
  if (level.width > kMaxTileMapWidth || level.cells.size() > kMaxTileMapCells) {
    fail(
        "the level {} is {} x {}, and the simulator takes up to {} columns and {} cells; cut it with "
        "`window=`, or ask for no agent metrics",
        level.name, level.width, level.height, kMaxTileMapWidth, kMaxTileMapCells);
  }
  return TileMap(padded.rows, padded.padding_width);
}

TileMap make_tile_map(const Level& level, const Game& game, int start_padding) {
  return make_tile_map(LevelRows(level, game, start_padding), level);
}

std::optional<Defect> find_start_defect(const LevelRows& padded) {
  // A player who finds no room in the column starts above the level.
  const Cell start = locate_start(padded.rows);
  const Cell cell{std::max(start.column - padded.padding_width, 0), std::max(start.row, 0)};
  if (has(get_symbol_tile(padded.rows[cell.row][start.column]), kStopsPlain))
    return Defect{kBlockedStart, cell};
  if (start.column >= locate_finish(padded.rows).column) return Defect{kStartAtFinish, cell};
  return std::nullopt;
}

}  // namespace levelscope::mario
