#include "games/mario/players/jump_trial.hpp"

#include <cmath>

namespace levelscope::mario {

void run_until_grounded(World& world, ButtonSequence buttons, int steering_delay) {
  constexpr int kMaxFlightTicks = 1000;
  for (int tick = 0; world.running() && tick < kMaxFlightTicks; ++tick) {
    const Buttons steering =
        tick < steering_delay ? 0 : get_buttons_at(buttons, tick - steering_delay) & ~kJump;
    run_tick(world, steering | (get_buttons_at(buttons, tick) & kJump));
    if (world.player().grounded) return;
  }
}

float JumpTrial::compute_ticks_to_go(const World& world) const {
  return world.status() == Status::win ? -INFINITY : heuristic_.compute_ticks_to_go(world.player(), 0);
}

float JumpTrial::set_approach(const World& world, ButtonSequence buttons) {
  float least = compute_ticks_to_go(world);
  first_steering_tick_ = 0;
  bool has_left_ground = false;
  std::size_t button_index = 0;
  for (int tick = 0; tick < kTrialTickCount; ++tick) {
    World& start = starts_[tick] = tick == 0 ? world : starts_[tick - 1];
    // After a landing, the game takes no jump for one tick.
    if (tick > 0 || !world.player().jump_ready)
      run_tick(start, get_buttons_at(buttons, button_index++) & ~kJump);
    has_left_ground |= !start.player().grounded;
    if (start.running() && !has_left_ground) least = std::min(least, compute_ticks_to_go(start));
  }
  return least;
}

bool JumpTrial::set_standing_approach(const World& world) {
  constexpr int kMaxBrakingTicks = 12;
  World& standing = starts_.front() = world;
  for (int tick = 0; tick == 0 || (tick < kMaxBrakingTicks && get_braking_buttons(standing.player().vx) != 0);
       ++tick) {
    run_tick(standing, get_braking_buttons(standing.player().vx));
    if (!standing.running() || !standing.player().grounded) return false;
  }
  first_steering_tick_ = kTrialTickCount / 2;
  for (int tick = 1; tick < kTrialTickCount; ++tick) {
    starts_[tick] = starts_[tick - 1];
    if (tick > first_steering_tick_) run_tick(starts_[tick], kRight | kSpeed);
  }
  return true;
}

void JumpTrial::run_jump(int tick, ButtonSequence flight, World& world) const {
  world = starts_[tick];
  run_until_grounded(world, flight, std::max(first_steering_tick_ - tick, 0));
}

JumpOutcomes JumpTrial::try_jumps(ButtonSequence flight, float target) {
  using enum JumpOutcome::Kind;
  JumpOutcomes outcomes;
  for (int tick = 0; tick < kTrialTickCount; ++tick) {
    run_jump(tick, flight, world_);
    JumpOutcome& outcome = outcomes[tick] = {.end = get_player_center(world_.player())};
    if (world_.status() == Status::lose) continue;
    outcome.ticks_to_go = compute_ticks_to_go(world_);
    outcome.kind = outcome.ticks_to_go >= target ? no_progress : is_safe_landing(world_) ? success : rushed;
  }
  return outcomes;
}

bool JumpTrial::is_safe_landing(const World& world) {
  constexpr int kSafeTickCount = 6;
  const auto survives_on_ground = [&](bool brakes) {
    probe_ = world;
    for (int tick = 0; tick < kSafeTickCount && probe_.running(); ++tick) {
      run_tick(probe_, brakes ? get_braking_buttons(probe_.player().vx) : kRight | kSpeed);
      if (!probe_.player().grounded) break;
    }
    return probe_.status() == Status::win || (probe_.running() && probe_.player().grounded);
  };
  return survives_on_ground(false) || survives_on_ground(true);
}

}  // namespace levelscope::mario
