#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {

class EntityReachability;

/// The planner's heuristic: the way to the finish in a coarse model of jumping, from every cell of the level.
///
/// A move of the model takes as long as running through one cell. It goes one column to either side, or none,
/// and then up, level or down, by the *lift* that the jump has left. The model ignores enemies and momentum,
/// so it is an estimate and never a proof. Where it finds no way it allows a costly jump from mid-air, which
/// stands for what it does not know, such as a bounce on an enemy.
class DistanceHeuristic {
 public:
  /// What a jump from mid-air costs, in moves; 0 forbids it.
  struct AirJumps {
    int near_enemies = 0;  ///< where `reachability`, if given, allows a bounce
    int elsewhere = 0;
  };

  /// What the model makes of hidden blocks. It takes any others for air.
  struct HiddenBlocks {
    std::span<const Cell> carrying;   ///< can be stood on
    std::span<const Cell> to_reveal;  ///< are worth hitting from below, after which `onward` knows the way
    const DistanceHeuristic* onward = nullptr;
  };

  /// It leads to the column `finish`, which need not be the level's, and from there on to the right.
  DistanceHeuristic(const TileMap& tile_map, int finish, AirJumps costs,
                    const EntityReachability* reachability, const HiddenBlocks& hidden);

  /// Estimated ticks to the finish. Speed counts as the distance that it covers in `momentum` ticks.
  [[nodiscard]] float compute_ticks_to_go(const Player& player, float momentum) const;

  /// Whether the model finishes the level by jumps, which may start from these hidden blocks, and by bounces
  /// if `reachability` is given.
  static bool has_path(const TileMap& tile_map, const EntityReachability* reachability,
                       std::span<const Cell> hidden);

 private:
  /// A jump starts with the most lift and loses one with each move. It rises while the lift is above
  /// kHoverLift, keeps its row down to 1, and falls at 0.
  static constexpr int kHoverLift = 3;
  static constexpr int kFullLift = kHoverLift + 4;
  static constexpr int kRowsAbove = 5;
  static constexpr int kRowsBelow = 2;
  static constexpr std::int32_t kUnreachable = 1 << 22;

  struct CellDistances {
    std::array<std::int32_t, kFullLift + 1> moves;  ///< to the finish, by lift
  };
  struct Terrain {
    bool open = false;
    bool is_standable = false;
    bool bounce = false;
    std::uint8_t least_lift = kFullLift + 1;  ///< with which a way is known so far
  };
  struct Arrival {
    std::uint32_t index;
    int lift;
    std::int32_t moves;
  };

  [[nodiscard]] std::size_t get_index(int column, int row) const {
    return (static_cast<std::size_t>(column + 1) * rows_) + static_cast<std::size_t>(row + kRowsAbove + 1);
  }
  void read_terrain(const TileMap& tile_map);
  void mark_bounces(const EntityReachability& reachability);
  [[nodiscard]] std::vector<Arrival> list_reveals(const HiddenBlocks& hidden) const;
  void spread_from_finish(AirJumps costs, std::span<const Arrival> shortcuts);
  void move_back_from(Arrival arrival);
  void relax_cell(std::size_t index, int lift, std::int32_t moves);
  void relax_neighbours(std::size_t index, int lift, std::int32_t moves);
  [[nodiscard]] static int get_lift(const Player& player);
  [[nodiscard]] std::int32_t get_move_count(std::size_t index, int lift) const;

  int finish_;
  int last_row_;
  std::size_t rows_;  // cells in a column; the level has a closed border all round
  std::vector<CellDistances> distances_;
  std::vector<Terrain> terrain_;
  std::vector<Arrival> arrivals_;  // in order of moves
};

}  // namespace levelscope::mario
