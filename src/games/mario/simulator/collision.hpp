// Moving a box through tiles, along one axis at a time.
//
// Each expression keeps the framework's order of float operations, since the last bit decides collisions.
#pragma once

#include <cmath>

#include "games/mario/simulator/physics.hpp"
#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {

/// What a sweep does besides moving.
enum class Sweeper : std::uint8_t {
  plain,
  player,  ///< takes coins, and bumps what it hits from below
  shell,   ///< bumps what it hits from the side
};

/// A body as a sweep sees it. The role is a template parameter so that each gets code of its own.
template <Sweeper Role, class Moved>
struct Box {
  static constexpr Sweeper kRole = Role;

  Moved& body;
  float height;
  bool minds_ledges = false;
};

inline Box<Sweeper::player, Player> get_box(Player& player) {
  return {player, static_cast<float>(player.height)};
}

/// The longest move between two tests against the tiles.
inline constexpr float kPiece = 8;

/// The right or bottom edge of the cell that holds the coordinate.
inline float World::get_next_cell_edge(float coordinate) const {
  const float cells = coordinate / kCell;
  return get_cell_edge(has_framework_clips_ ? static_cast<int>(cells + 1)
                                            : static_cast<int>(double{cells} + 1));
}

/// In a ceiling, in mid-air. The first row is left out, since it also covers the space above the level.
inline bool World::is_head_stuck(const Player& player) const {
  if (player.height != kBigHeight || player.was_grounded || has_framework_clips_) return false;
  const int row = to_cell(player.y - kBigHeight);
  return row > 0 && (has(tile(to_cell(player.x - kHalfWidth), row), kStopsPlain) ||
                     has(tile(to_cell(player.x + kHalfWidth), row), kStopsPlain));
}

/// Whether the tile stops the mover. The answer is settled before the side effects change the tile.
template <class Mover>
inline bool World::probe(const Mover& mover, int column, int row, unsigned sense) {
  const std::size_t index = tile_map_->index(column, row);
  if (!has(tile_map_->tile(index), sense | kChangeable)) return false;
  if (row == to_cell(mover.body.y) && column == to_cell(mover.body.x)) return false;
  const Tile tile = get_tile_at(index);
  const bool hit = has(tile, sense);
  if constexpr (Mover::kRole == Sweeper::player) {
    if (tile == Tile::coin) take_coin(column, row);
    if (hit && sense == kStopsUpward) bump(column, row, state_.player.mode != Mode::small);
  }
  return hit;
}

template <class Mover>
inline bool World::probe_overhead(const Mover& mover, float y) {
  const float x = mover.body.x;
  const int row = to_cell(y - mover.height);
  return probe(mover, to_cell(x), row, kStopsUpward) ||
         probe(mover, to_cell(x - kHalfWidth), row, kStopsUpward) ||
         probe(mover, to_cell(x + kHalfWidth), row, kStopsUpward);
}

/// One piece of a sweep, like `move_up` and `move_down`. True if it was blocked.
template <class Mover>
inline bool World::move_across(Mover& mover, float distance) {
  auto& body = mover.body;
  const float side = std::copysign(kHalfWidth, distance);
  const int column = to_cell((body.x + distance) + side);
  bool blocked = false;
  const auto probe_at = [&](float y) {
    if (!probe(mover, column, to_cell(y), kStopsPlain)) return;
    blocked = true;
    if constexpr (Mover::kRole == Sweeper::shell) bump(column, to_cell(y), true);
  };
  probe_at(body.y - mover.height);
  // The middle of a box no higher than a cell shares a cell with one end, so it only matters by its bumps.
  if (mover.height > kCell || Mover::kRole == Sweeper::shell) probe_at(body.y - (mover.height / 2));
  probe_at(body.y);
  if (mover.minds_ledges && !has(tile(column, static_cast<int>((body.y / kCell) + 1)), kStopsDownward)) {
    blocked = true;
  }

  if (!blocked) {
    body.x += distance;
  } else if (distance > 0) {
    body.x = get_next_cell_edge(body.x + kHalfWidth) - kHalfWidth - 1;
  } else {
    body.x = get_cell_edge(to_cell(body.x - kHalfWidth)) + kHalfWidth;
  }
  return blocked;
}

template <class Mover>
inline bool World::move_up(Mover& mover, float distance) {
  auto& body = mover.body;
  bool is_blocked = probe_overhead(mover, body.y + distance);
  if constexpr (Mover::kRole == Sweeper::player) is_blocked = is_blocked || is_head_stuck(body);
  if (!is_blocked) {
    body.y += distance;
    return false;
  }
  body.y = get_cell_edge(to_cell(body.y - mover.height)) + mover.height;
  body.vy = 0;
  if constexpr (Mover::kRole == Sweeper::player) body.boost = 0;
  return true;
}

template <class Mover>
inline bool World::move_down(Mover& mover, float distance) {
  auto& body = mover.body;
  const float y = body.y + distance;
  const int left = to_cell(body.x - kHalfWidth);
  const int right = to_cell(body.x + kHalfWidth);
  const auto hits = [&](int row, unsigned sense) {
    return probe(mover, left, row, sense) || (right != left && probe(mover, right, row, sense));
  };
  if (!hits(to_cell(y), kStopsPlain) && !hits(to_cell(y + 1), kStopsDownward)) {
    body.y = y;
    return false;
  }
  const float from = Mover::kRole == Sweeper::player ? body.y - 1 : body.y;
  body.y = get_next_cell_edge(from) - 1;
  body.grounded = true;
  return true;
}

/// True if the sweep was blocked.
template <class Mover>
inline bool World::sweep_horizontally(Mover& mover, float distance) {
  while (distance != 0) {
    const float piece = std::clamp(distance, -kPiece, kPiece);
    if (move_across(mover, piece)) return true;
    distance -= piece;
  }
  return false;
}

template <class Mover>
inline void World::sweep_vertically(Mover& mover, float distance) {
  while (distance != 0) {
    const float piece = std::clamp(distance, -kPiece, kPiece);
    if (piece > 0 ? move_down(mover, piece) : move_up(mover, piece)) return;
    distance -= piece;
  }
}

}  // namespace levelscope::mario
