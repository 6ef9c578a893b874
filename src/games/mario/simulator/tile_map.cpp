#include "levelscope/games/mario/tile_map.hpp"

#include <array>
#include <optional>
#include <string_view>
#include <tuple>

#include "levelscope/core/error.hpp"

namespace levelscope::mario {
namespace {

using Rows = std::span<const std::string>;

constexpr int kFlagpoleHeight = 11;

constexpr std::array<Tile, 256> kTileOfSymbol = [] {
  std::array<Tile, 256> tiles{};
  const auto assign = [&](std::string_view symbols, Tile tile) {
    for (const char symbol : symbols) tiles[static_cast<unsigned char>(symbol)] = tile;
  };
  assign("X#Db<>[]tT*B", Tile::solid);
  assign("%", Tile::platform);
  assign("S", Tile::brick);
  assign("Q!C", Tile::coin_block);
  assign("?@U", Tile::power_block);
  assign("L", Tile::life_block);
  assign("2", Tile::hidden_coin_block);
  assign("1", Tile::hidden_life_block);
  assign("o", Tile::coin);
  return tiles;
}();

/// The symbol at a cell, or empty space outside the grid.
char get_symbol(Rows rows, int column, int row) {
  if (row < 0 || column < 0 || column >= std::ssize(rows.front())) return '-';
  return rows[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)];
}

std::optional<Kind> make_walker(char symbol) {
  switch (symbol) {
    case 'g':
    case 'E':
      return Kind::goomba;
    case 'G':
      return Kind::winged_goomba;
    case 'r':
      return Kind::red_koopa;
    case 'R':
      return Kind::winged_red_koopa;
    case 'k':
      return Kind::green_koopa;
    case 'K':
      return Kind::winged_green_koopa;
    case 'y':
      return Kind::spiky;
    case 'Y':
      return Kind::winged_spiky;
    default:
      return std::nullopt;
  }
}

bool is_cannon(Rows rows, int column, int row) {
  const char symbol = get_symbol(rows, column, row);
  return symbol == 'B' || (symbol == '*' && get_symbol(rows, column, row - 1) != '*' &&
                           get_symbol(rows, column, row - 2) != '*');
}

bool is_pipe_letter(char symbol) { return symbol == 't' || symbol == 'T'; }

/// What a pipe letter stands for, which depends on its neighbours.
struct PipePiece {
  bool narrow = false;
  bool top = false;
  bool left_half = false;
};

PipePiece pipe_piece(Rows rows, int column, int row, bool after_left_half) {
  const bool narrow = column > 0 && column + 1 < std::ssize(rows.front()) &&
                      !is_pipe_letter(get_symbol(rows, column - 1, row)) &&
                      !is_pipe_letter(get_symbol(rows, column + 1, row));
  return {.narrow = narrow,
          .top = !is_pipe_letter(get_symbol(rows, column, row - 1)),
          .left_half = !narrow && !after_left_half};
}

/// The last cell in reading order that holds `marker`; failing that, the cell above the floor in `column`.
Cell locate(Rows rows, char marker, int column) {
  const int last_row = static_cast<int>(rows.size()) - 1;
  for (int row = last_row; row >= 0; --row) {
    const std::string& line = rows[static_cast<std::size_t>(row)];
    if (line.contains(marker)) return {static_cast<int>(line.rfind(marker)), row};
  }
  constexpr std::string_view kFloor = "X#@!BCQ<>[]?SUD%tT";  // the framework leaves out * b L
  bool above_floor = false;
  for (int row = last_row; row >= 0; --row) {
    const bool floor = kFloor.contains(get_symbol(rows, column, row));
    if (above_floor && !floor) return {column, row};
    above_floor = above_floor || floor;
  }
  return {column, -1};
}

}  // namespace

TileMap::TileMap(Rows rows, int padding_width) : padding_width_(padding_width) {
  const auto ragged = [&](const std::string& row) { return row.size() != rows.front().size(); };
  if (rows.empty() || rows.front().empty() || std::ranges::any_of(rows, ragged)) {
    fail("a tile map needs equally long rows, and at least one cell");
  }
  width_ = static_cast<int>(rows.front().size());
  height_ = static_cast<int>(rows.size());
  read_tiles(rows);
  start_ = locate_start(rows);
  const Cell finish = locate_finish(rows);
  finish_column_ = finish.column;
  erase_flagpole(finish);
  index_columns();
}

void TileMap::read_tiles(Rows rows) {
  tiles_.resize(index(width_ - 1, height_) + 1);
  change_bits_.resize(tiles_.size());
  for (int row = 0; row < height_; ++row) {
    const std::string& line = rows[static_cast<std::size_t>(row)];
    bool left_half = false;
    for (int column = 0; column < width_; ++column) {
      const char symbol = line[static_cast<std::size_t>(column)];
      const bool after_left_half = left_half;
      left_half = symbol == '<' || symbol == '[';
      if (symbol == '-') continue;

      Tile tile = kTileOfSymbol[static_cast<unsigned char>(symbol)];
      if (is_pipe_letter(symbol)) {
        const PipePiece piece = pipe_piece(rows, column, row, after_left_half);
        left_half = piece.left_half;
        if (piece.narrow && !piece.top && after_left_half) tile = Tile::empty;
        if (symbol == 'T' && piece.top && piece.left_half) sources_.push_back({{column, row}, Kind::plant});
      } else if (is_cannon(rows, column, row)) {
        sources_.push_back({{column, row}, Kind::bullet});
      } else if (const std::optional<Kind> walker = make_walker(symbol)) {
        sources_.push_back({{column, row}, *walker});
      }
      tiles_[index(column, row)] = tile;
      if (has(tile, kChangeable)) change_bits_[index(column, row)] = changeable_count_++;
    }
  }
}

void TileMap::erase_flagpole(Cell finish) {
  const int top = std::max(1, finish.row - kFlagpoleHeight);
  const int bottom = std::max(top, finish.row);
  for (int row = top; row <= bottom; ++row) tiles_[index(finish.column, row)] = Tile::empty;
  std::erase_if(sources_, [&](const Source& source) {
    return source.kind == Kind::bullet && tile(source.cell.column, source.cell.row) == Tile::empty;
  });
}

void TileMap::index_columns() {
  std::ranges::sort(sources_, {}, [](const Source& s) { return std::tuple(s.cell.column, s.cell.row); });
  std::size_t next = 0;
  for (int column = 0; column <= width_; ++column) {
    while (next < sources_.size() && sources_[next].cell.column < column) ++next;
    first_source_.push_back(next);
  }
}

Cell locate_start(Rows rows) { return locate(rows, 'M', 0); }
Cell locate_finish(Rows rows) { return locate(rows, 'F', static_cast<int>(rows.front().size()) - 1); }
Tile get_symbol_tile(char symbol) { return kTileOfSymbol[static_cast<unsigned char>(symbol)]; }

}  // namespace levelscope::mario
