#pragma once

#include <algorithm>

#include "levelscope/game/game_rules.hpp"

namespace levelscope::grid_model {

/// How a real jump spreads its sideways steps over its rows. A parabola spends about a third of its time near
/// the top, and a third on either flank.
class Arc {
 public:
  /// The player must be able to jump.
  explicit Arc(const Movement& movement)
      : height_(movement.jump_height),
        steps_(movement.jump_length + 1),
        pace_(std::max((4 * height_ + steps_) / (2 * steps_), 1)),
        falling_steps_(std::min((height_ - 1) / pace_ + 1, steps_ / 3)) {}

  /// The rows to fall between two sideways steps: the arc's mean slope, rounded.
  [[nodiscard]] int pace() const { return pace_; }

  /// The sideways steps that must be left for later while `rise` steps up are still to come.
  [[nodiscard]] int reserve(int rise) const {
    if (rise == 0) return falling_steps_;
    const int flank = 3 * height_;
    const int taken = ((height_ - rise) * steps_ + flank - 1) / flank;
    return std::max(steps_ - taken, falling_steps_ + 1);
  }
  /// The sideways steps left at the top. Those not taken on the way up are lost.
  [[nodiscard]] int reach_at_top() const { return reserve(1); }
  /// The sideways steps left once a ceiling has ended the rise: the second half of the arc.
  [[nodiscard]] int reach_under_ceiling() const { return (reach_at_top() + falling_steps_ + 1) / 2; }

 private:
  int height_;
  int steps_;
  int pace_;
  int falling_steps_;  ///< Those that a jump over level ground takes on the way down.
};

}  // namespace levelscope::grid_model
