// The two agents that play Mario levels. Both are deterministic: their budgets count nodes, never time.
// A node is one simulated move of a few ticks.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "games/mario/proof/proof.hpp"
#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {

struct Plan {
  /// They win, or else get as far as the planner did.
  std::vector<Buttons> buttons;
  std::int64_t nodes = 0;
  /// Why no buttons can win, where that was proved.
  std::optional<Proof> proof;
  /// What held the planner up, unless it won or has a proof.
  Obstacle obstacle = Obstacle::node_limit;
  /// Whether it ran out of states to try before the budget ended. Since it merges similar ones, that is no
  /// proof.
  bool is_exhausted = false;
};

/// Searches the whole level for a win, and for a proof that there is none once the search stalls.
/// The default node limit grows with the level's width, and is smaller where a win would take more than
/// jumps.
Plan plan(const TileMap& tile_map, Rules rules, std::optional<std::int64_t> max_nodes = {});

struct BaumgartenRun {
  std::vector<Buttons> buttons;  ///< up to the end of the run
  std::int64_t nodes = 0;
};

/// What the framework's agent searches in its 40 ms for a step, roughly.
inline constexpr std::int64_t kBaumgartenNodesPerStep = 2000;

/// Plays as Robin Baumgarten's A* agent does. Its budget for each step varies around `nodes_per_step` by
/// `seed`, as the original's does with the machine's load. The rules must have a time limit.
BaumgartenRun play_baumgarten(const TileMap& tile_map, Rules rules, std::int64_t nodes_per_step,
                              std::uint64_t seed);

}  // namespace levelscope::mario
