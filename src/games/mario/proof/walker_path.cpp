#include "games/mario/proof/walker_path.hpp"

#include <algorithm>
#include <bit>

#include "games/mario/simulator/physics.hpp"

namespace levelscope::mario {

WalkerPaths::Path WalkerPaths::trace_path(const Source& source, int facing) {
  constexpr std::size_t kMaxTickCount = 1024;
  const TileMap& tile_map = world_.tile_map();
  Body walker{.x = get_cell_center(source.cell.column),
              .y = get_standing_y(source.cell.row),
              .kind = source.kind,
              .facing = static_cast<std::int8_t>(facing),
              .winged = starts_winged(source.kind)};
  // On the ground a walker's vertical speed keeps decaying, and no longer moves it once it is below a float
  // step of y.
  constexpr float kNegligibleSpeed = 1e-9F;
  const auto is_same_state = [](const Body& a, const Body& b) {
    return a.x == b.x && a.y == b.y && a.facing == b.facing && a.grounded == b.grounded &&
           (a.vy == b.vy ||
            (a.grounded && std::min(a.vy, b.vy) > 0 && std::max(a.vy, b.vy) < kNegligibleSpeed));
  };
  path_.clear();
  while (path_.size() < kMaxTickCount && !is_near_changeable_tile(walker)) {
    ++work_;
    world_.move_walker(walker);
    // Brent's cycle detection: compare with the state at the latest power of two.
    const std::size_t checkpoint = std::bit_floor(path_.size()) - 1;
    if (!path_.empty() && is_same_state(walker, path_[checkpoint])) return {path_, checkpoint};
    path_.push_back(walker);
    // The camera stays inside the level, or shows 256 pixels of a narrower one.
    const float right_edge = std::max(get_cell_edge(tile_map.width()), kView) + kCullMargin;
    if (walker.y > get_cell_edge(tile_map.height()) + kFallMargin || walker.x < -kCullMargin ||
        walker.x > right_edge)
      return {path_, path_.size()};
  }
  return {path_, path_.size(), walker};
}

/// Within the reach of its next move.
bool WalkerPaths::is_near_changeable_tile(const Body& walker) const {
  const float top = walker.y + std::min(walker.vy, 0.0F) - static_cast<float>(get_height(walker.kind));
  const int last_row = to_cell(walker.y + std::max(walker.vy, 0.0F)) + 1;
  for (int column = to_cell(walker.x - (2 * kHalfWidth)); column <= to_cell(walker.x + (2 * kHalfWidth));
       ++column) {
    for (int row = to_cell(top); row <= last_row; ++row) {
      const Tile tile = world_.tile_map().tile(column, row);
      if (tile == Tile::brick || is_hidden(tile)) return true;
    }
  }
  return false;
}

}  // namespace levelscope::mario
