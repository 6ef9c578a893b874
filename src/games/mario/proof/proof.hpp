// Proofs that a Mario level cannot be won.
#pragma once

#include <optional>
#include <string_view>

#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {

/// What stops a player. A proof names any but the budget.
enum class Obstacle { no_standable_cell, gap, wall, time_limit, enemy, node_limit };
/// "no footing", "gap" and so on.
std::string_view get_name(Obstacle obstacle);

struct Proof {
  Obstacle obstacle = Obstacle::gap;
  /// No player stands further right than this cell. For the clock: the start.
  Cell last_standable_cell;
  /// No player gets further right than this column, even in the air or in time.
  int last_column = 0;
};

/// A proof that no buttons win under these rules, by a relaxation that can only over-estimate the player.
/// Finding none shows nothing.
std::optional<Proof> prove_unwinnable(const TileMap& tile_map, Rules rules);

/// The same by trying all buttons on the simulator. It gives up unless every run ends within a few steps, as
/// when an enemy stands at the start.
std::optional<Proof> prove_by_exhaustion(const TileMap& tile_map, Rules rules);

}  // namespace levelscope::mario
