#include "games/mario/planner/distance_heuristic.hpp"

#include <algorithm>
#include <limits>

#include "games/mario/proof/entity_reachability.hpp"
#include "games/mario/simulator/physics.hpp"

namespace levelscope::mario {

DistanceHeuristic::DistanceHeuristic(const TileMap& tile_map, int finish, AirJumps costs,
                                     const EntityReachability* reachability, const HiddenBlocks& hidden)
    : finish_(finish),
      last_row_(tile_map.height() - 1 + kRowsBelow),
      rows_(kRowsAbove + tile_map.height() + kRowsBelow + 2) {
  read_terrain(tile_map);
  if (reachability != nullptr) mark_bounces(*reachability);
  for (const Cell block : hidden.carrying) {
    if (block.column <= finish_) terrain_[get_index(block.column, block.row - 1)].is_standable = true;
  }
  spread_from_finish(costs, list_reveals(hidden));
}

bool DistanceHeuristic::has_path(const TileMap& tile_map, const EntityReachability* reachability,
                                 std::span<const Cell> hidden) {
  const DistanceHeuristic heuristic(tile_map, tile_map.finish_column(),
                                    {.near_enemies = reachability != nullptr ? 1 : 0}, reachability,
                                    {.carrying = hidden});
  const std::size_t start =
      heuristic.get_index(std::min(tile_map.start().column, heuristic.finish_), tile_map.start().row);
  return heuristic.get_move_count(start, 0) < kUnreachable;
}

void DistanceHeuristic::mark_bounces(const EntityReachability& reachability) {
  for (int column = 0; column <= finish_; ++column) {
    for (int row = -kRowsAbove; row <= last_row_; ++row) {
      // A bounce from the upper half of a cell is nearly as good as a jump from the cell above.
      terrain_[get_index(column, row)].bounce =
          std::min(reachability.get_bounce_y({column, row}), reachability.get_bullet_y(row)) <
          get_cell_edge(row + 1) + (kCell / 2.0F);
    }
  }
}

/// Rising into each block that is still to reveal, in order of moves.
std::vector<DistanceHeuristic::Arrival> DistanceHeuristic::list_reveals(const HiddenBlocks& hidden) const {
  constexpr int kRevealMoves = 6;
  std::vector<Arrival> found;
  for (const Cell block : hidden.to_reveal) {
    if (block.column > finish_) continue;
    const std::size_t below = get_index(block.column, block.row + 1);
    const std::int32_t moves = hidden.onward->distances_[below].moves[0];
    if (moves < kUnreachable)
      found.push_back({static_cast<std::uint32_t>(below), kHoverLift + 1, moves + kRevealMoves});
  }
  std::ranges::stable_sort(found, {}, &Arrival::moves);
  return found;
}

void DistanceHeuristic::read_terrain(const TileMap& tile_map) {
  CellDistances unknown{};
  unknown.moves.fill(kUnreachable);
  distances_.assign((finish_ + 3) * rows_, unknown);
  terrain_.resize(distances_.size());
  for (int column = 0; column <= finish_; ++column) {
    Tile tile = Tile::empty;
    for (int row = -kRowsAbove; row <= last_row_; ++row) {
      const Tile below = tile_map.tile(column, row + 1);
      Terrain& terrain = terrain_[get_index(column, row)];
      terrain.open = !has(tile, kStopsPlain);
      terrain.is_standable = has(below, kStopsDownward);
      tile = below;
    }
  }
}

/// Records that the finish is `moves` away from a cell with this lift or more, unless a shorter way is
/// known.
inline void DistanceHeuristic::relax_cell(std::size_t index, int lift, std::int32_t moves) {
  Terrain& terrain = terrain_[index];
  if (terrain.is_standable) lift = 0;
  if (lift >= terrain.least_lift || !terrain.open) return;
  std::fill(&distances_[index].moves[lift], distances_[index].moves.data() + terrain.least_lift, moves);
  terrain.least_lift = static_cast<std::uint8_t>(lift);
  arrivals_.push_back({static_cast<std::uint32_t>(index), lift, moves});
}

/// Relaxes the cells from which the sideways half of a move leads to `index`.
inline void DistanceHeuristic::relax_neighbours(std::size_t index, int lift, std::int32_t moves) {
  if (!terrain_[index].open) return;
  relax_cell(index - rows_, lift, moves);
  relax_cell(index, lift, moves);
  relax_cell(index + rows_, lift, moves);
}

/// Relaxes the cells from which one move arrives: level, rising or falling.
inline void DistanceHeuristic::move_back_from(Arrival arrival) {
  const auto [index, lift, moves] = arrival;
  if (lift < kHoverLift) relax_neighbours(index, terrain_[index].is_standable ? 0 : lift + 1, moves + 1);
  if (lift < kFullLift) relax_neighbours(index + 1, std::max(lift, kHoverLift) + 1, moves + 1);
  if (lift == 0 && !terrain_[index - 1].is_standable) relax_neighbours(index - 1, 0, moves + 1);
}

/// Dijkstra's search, backwards. Arrivals are found in order, so their list is the queue, read once for each
/// of the three costs.
void DistanceHeuristic::spread_from_finish(AirJumps costs, std::span<const Arrival> shortcuts) {
  arrivals_.reserve(2 * distances_.size());
  for (int row = -kRowsAbove; row <= last_row_; ++row) relax_cell(get_index(finish_, row), 0, 0);
  constexpr std::size_t kNever = std::numeric_limits<std::size_t>::max();
  std::size_t moved = 0;
  std::size_t bounced = costs.near_enemies > 0 ? 0 : kNever;
  std::size_t jumped = costs.elsewhere > 0 ? 0 : kNever;
  const auto is_due = [&](std::size_t next, std::int32_t moves) {
    return next < arrivals_.size() && arrivals_[next].moves <= moves;
  };
  for (std::int32_t moves = 1; std::min({moved, bounced, jumped}) < arrivals_.size() || !shortcuts.empty();
       ++moves) {
    for (; is_due(moved, moves - 1); ++moved) move_back_from(arrivals_[moved]);
    for (; !shortcuts.empty() && shortcuts.front().moves <= moves; shortcuts = shortcuts.subspan(1)) {
      relax_cell(shortcuts.front().index, shortcuts.front().lift, moves);
    }
    for (; is_due(bounced, moves - costs.near_enemies); ++bounced) {
      if (terrain_[arrivals_[bounced].index].bounce) relax_cell(arrivals_[bounced].index, 0, moves);
    }
    for (; is_due(jumped, moves - costs.elsewhere); ++jumped) relax_cell(arrivals_[jumped].index, 0, moves);
  }
  arrivals_ = std::vector<Arrival>();
}

int DistanceHeuristic::get_lift(const Player& player) {
  if (player.boost > 0) {
    const float rise = kBoostSpeed * static_cast<float>(player.boost * (player.boost + 1)) / 2;
    return std::min(kHoverLift + to_cell(player.y) - to_cell(player.y + rise), kFullLift);
  }
  return std::clamp(static_cast<int>((11 - player.vy) / 2.5F), 0, kHoverLift);
}

/// The model is coarse, so lacking a little lift is taken for a setback rather than for the end.
std::int32_t DistanceHeuristic::get_move_count(std::size_t index, int lift) const {
  constexpr int kOneShort = 2;
  constexpr int kFarShort = 10;
  const auto& moves = distances_[index].moves;
  return std::min(
      {moves[lift], moves[std::min(lift + 1, kFullLift)] + kOneShort, moves[kFullLift] + kFarShort});
}

float DistanceHeuristic::compute_ticks_to_go(const Player& player, float momentum) const {
  const int row = std::clamp(to_cell(player.y), -kRowsAbove, last_row_);
  constexpr float kWalledInPixels = 250'000;  // small enough for a float to tell pixels apart
  const int lift = get_lift(player);
  const auto pixels_from = [&](int column) {
    const std::size_t index = get_index(column, row);
    const std::int32_t here = get_move_count(index, lift);
    if (here >= kUnreachable) return kWalledInPixels + get_cell_edge(finish_) - player.x;
    const std::int32_t left = distances_[index - rows_].moves[lift];
    const bool leftward = left < here && left < distances_[index + rows_].moves[lift];
    const float ahead = player.x + (momentum * player.vx) - get_cell_center(column);
    return get_cell_edge(here) + (leftward ? ahead : -ahead);
  };
  const int left = std::min(to_cell(player.x - kHalfWidth), finish_);
  const int right = std::min(to_cell(player.x + kHalfWidth), finish_);
  return (left == right ? pixels_from(left) : std::min(pixels_from(left), pixels_from(right))) / kTopSpeed;
}

}  // namespace levelscope::mario
