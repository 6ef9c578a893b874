#pragma once

#include <optional>
#include <span>
#include <vector>

#include "games/mario/planner/distance_heuristic.hpp"

namespace levelscope::mario {

/// A DistanceHeuristic for each set of hidden blocks that the player may have revealed, made when it is first
/// needed. Each stands on the revealed blocks, and leads under the others where they would open a way.
class HeuristicCache {
 public:
  /// As DistanceHeuristic. Of `hidden` it heeds the first few.
  HeuristicCache(const TileMap& tile_map, int finish, DistanceHeuristic::AirJumps costs,
                 const EntityReachability* reachability = nullptr, std::span<const Cell> hidden = {});

  /// A bit for each heeded block that this world has revealed.
  [[nodiscard]] unsigned revealed(const World& world) const;
  /// As DistanceHeuristic::compute_ticks_to_go.
  [[nodiscard]] float compute_ticks_to_go(const World& world, float momentum);

 private:
  [[nodiscard]] DistanceHeuristic make_guide(unsigned revealed) const;

  const TileMap& tile_map_;
  int finish_;
  DistanceHeuristic::AirJumps costs_;
  const EntityReachability* reachability_;
  std::span<const Cell> hidden_;
  DistanceHeuristic with_all_revealed_;
  std::vector<std::optional<DistanceHeuristic>> by_revealed_;  // for all other sets
};

}  // namespace levelscope::mario
