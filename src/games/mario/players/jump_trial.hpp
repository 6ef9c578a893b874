#pragma once

#include "games/mario/planner/distance_heuristic.hpp"
#include "levelscope/games/mario/run.hpp"

// One jump, tried from each tick of an approach.

namespace levelscope::mario {

/// The number of ticks of an approach.
inline constexpr int kTrialTickCount = 18;

/// Buttons for each tick; the last are held from then on.
using ButtonSequence = std::span<const Buttons>;

inline Buttons get_buttons_at(ButtonSequence buttons, std::size_t tick) {
  return buttons[std::min(tick, buttons.size() - 1)];
}

inline Buttons get_braking_buttons(float vx) {
  return vx > 1 ? kLeft | kSpeed : vx < -1 ? kRight | kSpeed : 0;
}

/// Skips the steps of a pause.
inline void run_tick(World& world, Buttons buttons) {
  world.step(buttons);
  while (world.paused() && world.running()) world.step(buttons);
}

/// Holds the buttons for at least one tick, and until the player is on the ground or the run ends. All but
/// the jump button come `steering_delay` ticks late.
void run_until_grounded(World& world, ButtonSequence buttons, int steering_delay = 0);

struct JumpOutcome {
  enum class Kind : std::uint8_t {
    success,
    rushed,       ///< A success, but the player can neither run on nor stop, and must jump again at once.
    no_progress,  ///< The player lands alive, before the obstacle.
    death,
  };
  Kind kind = Kind::death;
  float ticks_to_go = 0;
  Position end;

  [[nodiscard]] bool is_past_obstacle() const { return kind <= Kind::rushed; }
};
using JumpOutcomes = std::array<JumpOutcome, kTrialTickCount>;

/// The worlds of an approach, from which jumps start.
class JumpTrial {
 public:
  JumpTrial(const World& world, const DistanceHeuristic& heuristic)
      : heuristic_(heuristic), starts_(kTrialTickCount, world), world_(world), probe_(world) {}

  /// -infinity for a win.
  [[nodiscard]] float compute_ticks_to_go(const World& world) const;
  /// Returns the least estimate that the approach reaches on the ground without a jump.
  float set_approach(const World& world, ButtonSequence buttons);
  /// The player stops, and starts to run at the middle tick, so earlier jumps go straight up at first.
  /// Returns false if it cannot stop.
  bool set_standing_approach(const World& world);
  /// Overwrites `world` with the landing of the jump from `tick`.
  void run_jump(int tick, ButtonSequence flight, World& world) const;
  [[nodiscard]] const World& get_start(int tick) const { return starts_[tick]; }
  /// A jump is past the obstacle if it lands with an estimate below `target`.
  JumpOutcomes try_jumps(ButtonSequence flight, float target);

 private:
  bool is_safe_landing(const World& world);

  const DistanceHeuristic& heuristic_;
  std::vector<World> starts_;
  int first_steering_tick_ = 0;
  World world_;
  World probe_;
};

}  // namespace levelscope::mario
