#pragma once

#include <optional>
#include <vector>

#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {

/// The exact path of a walker that nothing disturbs. The player can end it, or take its wings, but not bend
/// it.
class WalkerPaths {
 public:
  explicit WalkerPaths(const TileMap& tile_map) : world_(tile_map, {}) {}

  struct Path {
    std::span<const Body> states;     ///< After each tick from the spawn; valid until the next call.
    std::size_t transient_count = 0;  ///< The states after these recur, at later ticks.
    /// Set where the path comes near a tile that play can change, or reaches a limit of ticks.
    std::optional<Body> uncertain_from;
  };
  Path trace_path(const Source& source, int facing);
  /// The ticks of all calls so far.
  [[nodiscard]] std::size_t get_work() const { return work_; }

 private:
  [[nodiscard]] bool is_near_changeable_tile(const Body& walker) const;

  World world_;
  std::vector<Body> path_;
  std::size_t work_ = 0;
};

}  // namespace levelscope::mario
