// The game's constants of motion, shared by the simulator, the agents and the proofs. Pixels and ticks.
#pragma once

#include <bit>
#include <cstdint>

#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {

inline constexpr float kHalfWidth = 4;  // of every body that collides with tiles
inline constexpr int kSmallHeight = 12;
inline constexpr int kBigHeight = 24;

inline constexpr float kWalkAcceleration = 0.6F;
inline constexpr float kRunAcceleration = 1.2F;
inline constexpr float kHorizontalDrag = 0.89F;
/// The distance per tick that running approaches, 1.2 / (1 - 0.89), rounded up.
inline constexpr float kTopSpeed = 10.91F;
/// Each tick of boost that is left adds this to the vertical speed.
inline constexpr float kBoostSpeed = -1.9F;
inline constexpr int kJumpBoost = 7;
inline constexpr int kBounceBoost = 8;

inline constexpr float kWalkerSpeed = 1.75F;
inline constexpr float kShellSpeed = 11;
inline constexpr float kHopSpeed = -10;      // of winged walkers, fireballs and whatever is bumped
inline constexpr float kShellPopSpeed = -5;  // of a shell as its koopa is stomped

/// How near the player must be, sideways, to touch a body.
constexpr float reach_of(Kind kind) {
  if (is_walker(kind)) return 12;
  return kind == Kind::plant ? 8 : 16;
}

inline constexpr int kCannonPeriod = 100;  // ticks from one shot to the next

inline constexpr float kView = 256;       // the camera's width and height
inline constexpr float kCullMargin = 64;  // this far beside the camera, a body is gone
inline constexpr float kFallMargin = 32;  // this far below the level, a body is gone

struct Gravity {
  float drag;
  float pull;
};
inline constexpr Gravity kPlayerGravity{0.85F, 3};
inline constexpr Gravity kBodyGravity{0.85F, 2};
inline constexpr Gravity kWingedGravity{0.95F, 0.6F};
inline constexpr Gravity kFireballGravity{0.95F, 1.5F};

/// The vertical speed for the next tick.
///
/// On the ground the speed only decays, and ends as a subnormal that keeps the body pressed to the floor.
/// Many processors take over a hundred cycles to multiply one, so that product is rounded in integers
/// instead.
inline float compute_next_fall_speed(float vy, Gravity gravity, bool grounded) {
  if (!grounded) return (vy * gravity.drag) + gravity.pull;
  constexpr int kMantissaBits = 24;
  constexpr std::uint64_t kOne = std::uint64_t{1} << kMantissaBits;
  const auto bits = std::bit_cast<std::uint32_t>(vy);
  if (bits >= kOne / 2) return vy * gravity.drag;
  const std::uint64_t product = bits * static_cast<std::uint64_t>(gravity.drag * kOne);
  const std::uint64_t to_even = (kOne / 2) - 1 + ((product >> kMantissaBits) & 1U);
  return std::bit_cast<float>(static_cast<std::uint32_t>((product + to_even) >> kMantissaBits));
}

/// The number of the last tick that a time limit allows.
constexpr int get_last_tick(int seconds) { return seconds == 0 ? 1 << 30 : ((1000 * seconds) - 1) / kTickMs; }

/// The column or row of a coordinate. It truncates, so cell 0 also covers -16 to 0, as in the framework.
inline int to_cell(float coordinate) { return static_cast<int>(coordinate * (1.0F / kCell)); }

/// The coordinate of a column's left edge or a row's top edge.
inline float get_cell_edge(int cell) { return static_cast<float>(cell * kCell); }
inline float get_cell_center(int column) { return get_cell_edge(column) + (kCell / 2.0F); }
/// The y of a body that stands in this row.
inline float get_standing_y(int row) { return get_cell_edge(row + 1) - 1; }
/// The y at which the plant of a pipe in this row hides.
inline float get_plant_home(int row) { return get_cell_edge(row + 1) + 2; }

}  // namespace levelscope::mario
