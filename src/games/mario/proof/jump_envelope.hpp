// Where a body can get to between two footings, over-estimated: the building block of the proofs.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "games/mario/simulator/physics.hpp"
#include "levelscope/games/mario/tile_map.hpp"

namespace levelscope::mario {

/// A value for each cell that a body's feet can be in: the level, and margins above and below it.
template <class Value>
class CellMap {
 public:
  /// Enough for a bounce on a winged enemy at the top of its hop from the first row, after it was bumped.
  static constexpr int kRowsAbove = 14;
  /// A body just short of being culled makes one more move.
  static constexpr int kRowsBelow = 4;

  CellMap(const TileMap& tile_map, Value value)
      : width_(tile_map.width()),
        rows_(kRowsAbove + tile_map.height() + kRowsBelow),
        values_(static_cast<std::size_t>(width_) * rows_, value) {}

  [[nodiscard]] bool contains(Cell cell) const {
    return cell.column >= 0 && cell.column < width_ && cell.row >= -kRowsAbove &&
           cell.row < rows_ - kRowsAbove;
  }
  Value& operator[](Cell cell) { return values_[index(cell)]; }
  const Value& operator[](Cell cell) const { return values_[index(cell)]; }

 private:
  [[nodiscard]] std::size_t index(Cell cell) const {
    return (static_cast<std::size_t>(cell.column) * rows_) + (cell.row + kRowsAbove);
  }

  int width_;
  int rows_;
  std::vector<Value> values_;
};

/// The highest and furthest path that a body can take from a launch. Every real path stays under it and short
/// of it, since tiles can only slow a body down or end its rise.
class JumpEnvelope {
 public:
  struct Shape {
    float vy = 0;           ///< at the launch
    bool take_off = false;  ///< whether the first tick uses the boost without using any up, as a jump's does
    int boost = 0;          ///< ticks of the player's boost
    Gravity gravity = kBodyGravity;
    float speed = kWalkerSpeed;
    bool from_rest = false;  ///< whether the player must first run up to that speed
    /// How far the body's box may already reach out of the launch's column. A box that only just overlaps the
    /// column sticks out by its width; one that is in the middle has some way to go.
    float head_start = 2 * kHalfWidth;
  };

  explicit JumpEnvelope(const Shape& shape);

  /// How far below its launch the body is, at least, by the time it is `columns` away; negative for above.
  [[nodiscard]] float compute_least_drop(int columns) const { return drops_[std::min(columns, kMaxColumns)]; }
  /// Whether the body can still be rising once it is `columns` away.
  [[nodiscard]] bool can_rise(int columns) const { return columns < rising_column_count_; }
  [[nodiscard]] float rise() const { return -drops_.front(); }

  /// Longer flights are taken to be this long, which only favours them.
  static constexpr int kMaxColumns = 64;

 private:
  std::vector<float> drops_;
  int rising_column_count_ = 0;
};

/// Feet that overlap a cell, and how high they can be.
struct Spot {
  Cell cell;
  float y = 0;
};

inline constexpr float kUnreached = std::numeric_limits<float>::infinity();

/// The row that holds a y, rounding down, unlike the game's `to_cell`.
inline int get_row(float y) { return static_cast<int>(std::floor(y / kCell)); }

/// The tiles as a proof takes them: whatever may be out of the way at some time is passable, and whatever may
/// be there at some time carries.
///
/// A box never moves into a solid tile. But a tile can come to overlap a box, as when the player grows under
/// a ceiling, and the game's collisions then let the box move through it, stand in it and be lifted by it.
/// Such tiles are *soft*.
class RelaxedTileMap {
 public:
  explicit RelaxedTileMap(const TileMap& tile_map);

  /// All three return whether that changed anything.
  bool soften(Cell cell);
  /// A head that hits a tile of the first row from above the level is snapped down to that row's top edge,
  /// which drives the feet of a tall body into the second row, in any column that its box overlaps.
  bool soften_under_roof(int column);
  bool break_brick(Cell cell);

  [[nodiscard]] bool blocks(Cell cell) const { return (flags_[cell] & kBlocks) != 0; }
  [[nodiscard]] bool blocks_falls(Cell cell) const { return (flags_[cell] & kBlocksFalls) != 0; }
  [[nodiscard]] bool soft(Cell cell) const { return (flags_[cell] & kSoft) != 0; }
  /// Whether a body can be grounded with its feet in this cell. A platform also catches feet that are inside
  /// it.
  [[nodiscard]] bool is_standable(Cell cell) const { return (flags_[cell] & kStandable) != 0; }

 private:
  static constexpr std::uint8_t kBlocks = 1;
  static constexpr std::uint8_t kBlocksFalls = 2;
  static constexpr std::uint8_t kSoft = 4;
  static constexpr std::uint8_t kStandable = 8;

  const TileMap& tile_map_;
  CellMap<std::uint8_t> flags_;
};

/// Follows flights from cell to cell.
class EnvelopeTracer {
 public:
  explicit EnvelopeTracer(const TileMap& tile_map)
      : fatal_row_(get_row(get_cell_edge(tile_map.height()) + kFallMargin)),
        highest_launch_(tile_map, kUnreached) {}

  /// Every cell that the feet can overlap in flights from these launches, with the least y that they can have
  /// there. A cell may be listed more than once. The list lasts until the next call.
  std::span<const Spot> trace(const JumpEnvelope& envelope, std::span<const Spot> launches,
                              const RelaxedTileMap& tiles);

  /// The cells listed by all calls so far.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  std::size_t work_ = 0;
  int fatal_row_;  // a body that has fallen into it is culled before it can move sideways again
  CellMap<float> highest_launch_;
  std::vector<Spot> visits_;  // with the y of their launch
  std::vector<Spot> reached_;
};

}  // namespace levelscope::mario
