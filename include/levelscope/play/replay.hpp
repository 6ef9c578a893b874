#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope {

/// Called with the initial state and a `step_count` of 0, and again after each action.
using StepObserver = std::function<void(const State& state, std::size_t step_count)>;

/// Applies actions until they run out, the game ends or one is illegal. Returns how many were applied.
std::size_t apply_actions(State& state, std::span<const Action> actions, const StepObserver& observe = {});

/// The same, recording the actions that were applied with their positions and events.
Trajectory record_trajectory(State& state, std::span<const Action> actions);

/// Actions do not name their start. Returns the first of `starts` from which they win, or else the first from
/// which the most apply; null if there is none.
std::unique_ptr<State> select_start(std::vector<std::unique_ptr<State>> starts,
                                    std::span<const Action> actions);

}  // namespace levelscope
