// A Mario level as the simulator reads it: everything that stays the same during a run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "levelscope/game/game.hpp"

namespace levelscope::mario {

/// The side of a cell, in pixels. x grows to the right and y downward.
inline constexpr int kCell = 16;

/// The low bits of a `Tile`: what it stops, and whether play can change it.
inline constexpr unsigned kStopsPlain = 1;
inline constexpr unsigned kStopsDownward = 2;
inline constexpr unsigned kStopsUpward = 4;
inline constexpr unsigned kChangeable = 8;
inline constexpr unsigned kStopsAll = kStopsPlain | kStopsDownward | kStopsUpward;

enum class Tile : std::uint8_t {
  empty = 0,
  solid = kStopsAll,
  platform = kStopsDownward,
  coin = kChangeable,
  brick = kStopsAll | kChangeable,
  coin_block = 0x10 | kStopsAll | kChangeable,
  power_block = 0x20 | kStopsAll | kChangeable,
  life_block = 0x30 | kStopsAll | kChangeable,
  hidden_coin_block = 0x10 | kStopsUpward | kChangeable,
  hidden_life_block = 0x30 | kStopsUpward | kChangeable,
};

constexpr bool has(Tile tile, unsigned bits) { return (static_cast<unsigned>(tile) & bits) != 0; }
constexpr bool is_hidden(Tile tile) { return has(tile, kStopsUpward) && !has(tile, kStopsPlain); }
constexpr bool is_bumpable(Tile tile) { return has(tile, kStopsUpward) && has(tile, kChangeable); }

/// What a body is. The numbers are the Mario AI Framework's.
enum class Kind : std::uint8_t {
  goomba = 2,
  winged_goomba = 3,
  red_koopa = 4,
  winged_red_koopa = 5,
  green_koopa = 6,
  winged_green_koopa = 7,
  spiky = 8,
  winged_spiky = 9,
  bullet = 10,
  plant = 11,
  mushroom = 12,
  fire_flower = 13,
  shell = 14,
  life_mushroom = 15,
  fireball = 16,
};

constexpr bool is_walker(Kind kind) { return kind <= Kind::winged_spiky; }
constexpr bool is_enemy(Kind kind) { return kind <= Kind::plant; }
constexpr bool is_koopa(Kind kind) { return kind >= Kind::red_koopa && kind <= Kind::winged_green_koopa; }
constexpr bool is_spiky(Kind kind) { return kind == Kind::spiky || kind == Kind::winged_spiky; }
constexpr bool starts_winged(Kind kind) { return is_walker(kind) && static_cast<int>(kind) % 2 == 1; }

/// How far a body's box reaches above its feet, in pixels.
constexpr int get_height(Kind kind) {
  if (is_koopa(kind)) return 24;
  return kind == Kind::fireball ? 8 : 12;
}

/// A cell that makes enemies: a spawn point, or a cannon if `kind` is a bullet.
struct Source {
  Cell cell;
  Kind kind = Kind::goomba;
};

/// Read-only, so any number of worlds and threads can share one.
class TileMap {
 public:
  /// `rows` hold the Mario AI Framework's symbols; any other byte is empty space. There must be at least one
  /// row, and all must be equally long and not empty (Error otherwise). The first
  /// `padding_width` columns are not part of the user's level.
  explicit TileMap(std::span<const std::string> rows, int padding_width = 0);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  /// Subtract it from a column to get the level's.
  [[nodiscard]] int padding_width() const { return padding_width_; }
  /// Row -1 means that the player drops in from above.
  [[nodiscard]] Cell start() const { return start_; }
  /// The run is won beyond the left edge of this column, at any height.
  [[nodiscard]] int finish_column() const { return finish_column_; }

  /// Where a cell is stored. Rows outside the grid are empty; columns outside repeat the first or the last.
  [[nodiscard]] std::size_t index(int column, int row) const {
    return get_column_offset(column) + get_row_offset(row);
  }
  [[nodiscard]] std::size_t get_column_offset(int column) const {
    return static_cast<std::size_t>(std::clamp(column, 0, width_ - 1)) *
           static_cast<std::size_t>(height_ + 2);
  }
  [[nodiscard]] std::size_t get_row_offset(int row) const {
    return static_cast<std::size_t>(std::clamp(row + 1, 0, height_ + 1));
  }

  /// The tile before play has changed anything.
  [[nodiscard]] Tile tile(std::size_t index) const { return tiles_[index]; }
  [[nodiscard]] Tile tile(int column, int row) const { return tiles_[index(column, row)]; }

  /// A changeable tile changes at most once, so a world needs one bit for each. This is that bit's number.
  [[nodiscard]] std::uint32_t change_bit(std::size_t index) const { return change_bits_[index]; }
  [[nodiscard]] std::uint32_t changeable_count() const { return changeable_count_; }

  /// Column by column, each from the top: the order in which the game scans them.
  [[nodiscard]] std::span<const Source> sources() const { return sources_; }
  [[nodiscard]] std::span<const Source> get_sources(int column) const {
    const auto at = static_cast<std::size_t>(column);
    return sources().subspan(first_source_[at], first_source_[at + 1] - first_source_[at]);
  }

 private:
  void read_tiles(std::span<const std::string> rows);
  void erase_flagpole(Cell finish);
  void index_columns();

  int width_ = 0;
  int height_ = 0;
  int padding_width_ = 0;
  Cell start_;
  int finish_column_ = 0;
  std::vector<Tile> tiles_;  // by column, with an empty cell above and below each
  std::vector<std::uint32_t> change_bits_;
  std::uint32_t changeable_count_ = 0;
  std::vector<Source> sources_;
  std::vector<std::size_t> first_source_;
};

/// The cell where the player starts: the last `M`, else the one above the floor of the first column.
Cell locate_start(std::span<const std::string> rows);
/// The same for `F` and the last column.
Cell locate_finish(std::span<const std::string> rows);
Tile get_symbol_tile(char symbol);

/// Throws Error unless the game selects the Mario simulator. `start_padding` columns of flat ground come
/// before the level.
TileMap make_tile_map(const Level& level, const Game& game, int start_padding = 0);

}  // namespace levelscope::mario
