#include "games/mario/proof/jump_envelope.hpp"

#include <algorithm>

namespace levelscope::mario {

JumpEnvelope::JumpEnvelope(const Shape& shape) {
  constexpr float kRoundingAllowance = 0.05F;  // for each tick's move, and for any height
  // A tick moves sideways first, so a column is entered at the height of the tick before.
  float y = 0;
  float vy = shape.vy;
  float speed = shape.from_rest ? 0 : shape.speed;
  float distance = 0;
  float apex = 0;
  std::size_t before_apex = 1;
  drops_.push_back(0);
  for (int boost = shape.boost + (shape.take_off ? 1 : 0); std::ssize(drops_) <= kMaxColumns || vy < 0;
       --boost) {
    if (shape.from_rest) speed = (speed * kHorizontalDrag) + kRunAcceleration;
    distance += speed + kRoundingAllowance;
    while (get_cell_edge(static_cast<int>(drops_.size()) - 1) - shape.head_start <= distance) {
      drops_.push_back(y - kRoundingAllowance);
    }
    if (boost > 0) vy = static_cast<float>(std::min(boost, shape.boost)) * kBoostSpeed;
    if (vy < 0) before_apex = drops_.size();
    y += vy;
    apex = std::min(apex, y);
    vy = compute_next_fall_speed(vy, shape.gravity, false);
  }
  // A falling body may yet be put on top of a tile that it enters.
  rising_column_count_ = std::max(static_cast<int>(before_apex), 2);
  std::fill_n(drops_.begin(), before_apex, apex - kRoundingAllowance);
}

RelaxedTileMap::RelaxedTileMap(const TileMap& tile_map) : tile_map_(tile_map), flags_(tile_map, 0) {
  for (int column = 0; column < tile_map.width(); ++column) {
    for (int row = 0; row < tile_map.height(); ++row) {
      const Tile tile = tile_map.tile(column, row);
      if (!has(tile, kStopsAll)) continue;
      flags_[{column, row - 1}] |= kStandable;
      if (is_hidden(tile)) {
        soften({column, row});  // it turns solid around a head that entered from the side
      } else {
        flags_[{column, row}] |= kBlocksFalls | (tile == Tile::platform ? kStandable : kBlocks);
      }
    }
  }
}

bool RelaxedTileMap::soften(Cell cell) {
  if (!has(tile_map_.tile(cell.column, cell.row), kStopsAll) || soft(cell)) return false;
  flags_[cell] = kSoft | kStandable;
  return true;
}

bool RelaxedTileMap::soften_under_roof(int column) {
  bool changed = false;
  for (Cell feet{column - 1, 1}; feet.column <= column + 1; ++feet.column) {
    if (flags_.contains(feet)) changed |= soften(feet);
  }
  return changed;
}

bool RelaxedTileMap::break_brick(Cell cell) {
  if (tile_map_.tile(cell.column, cell.row) != Tile::brick || !blocks(cell)) return false;
  flags_[cell] &= kStandable;
  return true;
}

/// Cells are visited in order of the columns crossed, so a later visit matters only if its launch was higher.
std::span<const Spot> EnvelopeTracer::trace(const JumpEnvelope& envelope, std::span<const Spot> launches,
                                            const RelaxedTileMap& tiles) {
  visits_.clear();
  reached_.clear();
  const auto visit = [&](Cell cell, float launch_y) {
    if (launch_y >= highest_launch_[cell]) return false;
    highest_launch_[cell] = launch_y;
    visits_.push_back({cell, launch_y});
    return true;
  };
  const auto step = [&](Spot from, int right, int down, float drop) {
    const Cell to{from.cell.column + right, from.cell.row + down};
    // Feet that are less than a pixel into a platform are still put on top of it.
    if (from.y + drop >= get_cell_edge(to.row + 1) + 1 || !highest_launch_.contains(to)) return false;
    return (down > 0 ? !tiles.blocks_falls(to) : !tiles.blocks(to)) && visit(to, from.y);
  };

  int lowest_row = std::numeric_limits<int>::min();  // nothing that has fallen below its launch rises again
  for (const Spot& launch : launches) {
    visit(launch.cell, launch.y);
    lowest_row = std::max({lowest_row, launch.cell.row, get_row(launch.y)});
  }
  std::size_t first = 0;
  for (int columns = 0; first < visits_.size(); ++columns) {
    const float drop = envelope.compute_least_drop(columns);
    // Each fall is followed to its end at once, so that the falls from below it need not be.
    for (std::size_t i = first, end = visits_.size(); i < end; ++i) {
      for (Spot at = visits_[i];
           envelope.can_rise(columns) && at.cell.row <= lowest_row && step(at, 0, -1, drop);)
        --at.cell.row;
      for (Spot at = visits_[i]; step(at, 0, 1, drop);) ++at.cell.row;
    }
    for (const std::size_t end = visits_.size(); first < end; ++first) {
      const Spot here = visits_[first];
      reached_.push_back({here.cell, std::max(here.y + drop, get_cell_edge(here.cell.row))});
      if (here.cell.row >= fatal_row_) continue;
      step(here, -1, 0, envelope.compute_least_drop(columns + 1));
      step(here, 1, 0, envelope.compute_least_drop(columns + 1));
    }
  }
  for (const Spot& visited : visits_) highest_launch_[visited.cell] = kUnreached;
  work_ += reached_.size();
  return reached_;
}

}  // namespace levelscope::mario
