#pragma once

#include <cstdint>
#include <vector>

#include "levelscope/game/game_rules.hpp"

namespace levelscope::grid_model {

/// `strict` allows only what the model knows the player can do, so its wins are real. `relaxed` also allows
/// what the real game might, so its losses are.
enum class Approximation { strict, relaxed };

/// What each cell of a level does to the player. A *cell index* numbers the cells of the level, of the sky
/// above it, and of a closed border around both, so that no move needs a bounds check. The cell of a tall
/// player is that of the feet, and its flags take account of the cells above.
class Terrain {
 public:
  using Flags = std::uint8_t;
  static constexpr Flags kOpen = 1U << 0;     ///< The player can be in it.
  static constexpr Flags kCarries = 1U << 1;  ///< The player can stand on it.
  static constexpr Flags kHolds = 1U << 2;    ///< The player does not fall while in it.
  static constexpr Flags kLadder = 1U << 3;   ///< The player can climb up from it.
  static constexpr Flags kOneWay = 1U << 4;   ///< It cannot be entered from above.
  static constexpr Flags kDiggable = 1U << 5;
  static constexpr Flags kLocked = 1U << 6;  ///< Open only with a key, which the search checks.
  static constexpr Flags kFlat = 1U << 7;    ///< Not open, but a diagonal step may pass its corner.

  /// Properties that only games with abilities, moving platforms or wrap have.
  enum class Trait : std::uint8_t {
    wall = 1U << 0,           ///< A wall jump can start beside it.
    barrier = 1U << 1,        ///< It ends a dash.
    platform_path = 1U << 2,  ///< A moving platform passes through it.
    seam = 1U << 3,           ///< A cell of the border that stands for the opposite column.
  };

  Terrain(const KindGrid& grid, const Movement& movement,
          Approximation approximation = Approximation::strict);

  [[nodiscard]] const KindGrid& grid() const { return grid_; }
  [[nodiscard]] const Movement& movement() const { return movement_; }
  [[nodiscard]] Approximation approximation() const { return approximation_; }
  [[nodiscard]] bool has_gravity() const { return movement_.model == Movement::Model::platformer; }

  [[nodiscard]] int cell_count() const { return static_cast<int>(flags_.size()); }
  /// What to add to a cell index to go one row down.
  [[nodiscard]] int stride() const { return stride_; }
  /// The rows above the level that the player can be in.
  [[nodiscard]] int sky_height() const { return sky_height_; }
  [[nodiscard]] int get_index(Cell cell) const {
    return (cell.row + sky_height_ + 1) * stride_ + cell.column + 1;
  }
  [[nodiscard]] Cell get_cell(int cell_index) const {
    return {cell_index % stride_ - 1, cell_index / stride_ - sky_height_ - 1};
  }
  /// The cell must be one of the level.
  [[nodiscard]] std::uint16_t get_kind(Cell cell) const {
    return grid_.cells[static_cast<std::size_t>(cell.row) * grid_.width + cell.column];
  }
  /// The cell to the left (`direction` -1) or right (1), across the seam if the level wraps.
  [[nodiscard]] int get_side(int cell_index, int direction) const {
    const int side = cell_index + direction;
    return has_trait(side, Trait::seam) ? side - direction * grid_.width : side;
  }

  [[nodiscard]] Flags get_flags(int cell_index) const { return flags_[cell_index]; }
  [[nodiscard]] const Flags* get_flags_from(int cell_index) const { return &flags_[cell_index]; }
  [[nodiscard]] bool has_any(int cell_index, Flags flags) const { return (flags_[cell_index] & flags) != 0; }
  [[nodiscard]] bool has_trait(int cell_index, Trait trait) const {
    return !traits_.empty() && (traits_[cell_index] & static_cast<std::uint8_t>(trait)) != 0;
  }
  [[nodiscard]] bool is_open(int cell_index) const { return has_any(cell_index, kOpen); }
  [[nodiscard]] bool is_free(int cell_index) const {
    return (flags_[cell_index] & (kOpen | kLocked)) == kOpen;
  }
  [[nodiscard]] bool can_drop_into(int cell_index) const {
    return (flags_[cell_index] & (kOpen | kOneWay)) == kOpen;
  }
  /// Whether a player who is here can stay here.
  [[nodiscard]] bool is_standable(int cell_index) const {
    return !has_gravity() || has_any(cell_index, kHolds) || has_any(cell_index + stride_, kCarries);
  }

  /// Whether this cell of the level is itself a locked door. kLocked also marks the cells below a door.
  [[nodiscard]] bool is_locked_tile(int cell_index) const {
    return (flags_by_kind_[get_kind(get_cell(cell_index))] & kLocked) != 0;
  }

  /// The open cells of the level itself, whether or not a tall player fits.
  [[nodiscard]] int count_open_cells() const;
  /// The cell indices of these tiles, ascending.
  [[nodiscard]] std::vector<int> find_tiles(const TileSet& tiles) const;
  /// Calls `visit` with each open cell index from which the player touches the cell `tile_index`.
  template <typename Visitor>
  void for_each_contact(int tile_index, const Visitor& visit) const {
    for (int row = 0; row < movement_.player_height && tile_index < cell_count(); ++row) {
      if (is_open(tile_index)) visit(tile_index);
      tile_index += stride_;
    }
  }

 private:
  template <typename Value>
  void fill_level(std::vector<Value>& values, const std::vector<Value>& by_kind) const;
  void open_enclosed_floor();
  void set_traits();
  void apply_player_height();

  const KindGrid& grid_;
  const Movement& movement_;
  Approximation approximation_;
  int stride_;
  int sky_height_;
  std::vector<Flags> flags_by_kind_;
  std::vector<Flags> flags_;
  std::vector<std::uint8_t> traits_;  ///< Empty if the game reads none.
  int low_cell_count_ = 0;            ///< Open cells of the level without room for a tall player.
};

/// Whether count_jump_reach applies: a platformer of plain jumps, without ladders, ropes, locks or links.
bool has_only_jumps(const Game& game);
/// How many cells of the level the player can touch. Equals a Flood with loose jumps, 64 cells at a time.
int count_jump_reach(const Terrain& terrain);

}  // namespace levelscope::grid_model
