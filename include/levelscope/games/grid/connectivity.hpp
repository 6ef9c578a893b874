#pragma once

#include "levelscope/core/table.hpp"
#include "levelscope/game/game.hpp"

// What a game's declared movement says of a level's layout. A value is missing if the level is too large to
// search, or has no start and the value depends on one. Only is_horizontal_level allows a null
// `game.movement`.
namespace levelscope {

/// The share of the open cells that the player can touch, if no key were consumed.
double compute_reachable_share(const KindGrid& grid, const Game& game);

/// A *standable* cell is one that the player can stay in; seen from above, every open cell is one.
struct ConnectivityStats {
  double standable_count = kMissing;
  /// Strongly connected sets of standable cells, with all doors open and all abilities.
  double regions = kMissing;
  double largest_region = kMissing;  ///< In standable cells.
  /// Seen from above, the cells with one exit. In a platformer, the regions without goal or start that the
  /// player can enter and never leave.
  double dead_ends = kMissing;
  /// Rewards, keys, pick-ups and items to collect, but none inside solid tiles.
  double unreachable_items = kMissing;
};
ConnectivityStats compute_connectivity(const KindGrid& grid, const Game& game);

/// The most steps of a shortest path between two standable cells, with all doors open and all abilities.
/// Exact; missing where that would take over some seconds, or no cell is standable.
double compute_longest_shortest_path(const KindGrid& grid, const Game& game);

/// Whether a level that is seen from the side is travelled along its rows, so that its columns can be read as
/// ground and gaps.
bool is_horizontal_level(const KindGrid& grid, const Game& game);

}  // namespace levelscope
