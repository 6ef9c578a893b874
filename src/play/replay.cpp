#include "levelscope/play/replay.hpp"

#include <algorithm>
#include <cmath>

namespace levelscope {

std::size_t apply_actions(State& state, std::span<const Action> actions, const StepObserver& observe) {
  std::vector<Action> legal_actions;
  for (std::size_t step_count = 0;; ++step_count) {
    if (observe) observe(state, step_count);
    if (step_count == actions.size() || state.get_status() != GameStatus::running) return step_count;
    state.list_legal_actions(legal_actions);
    if (!std::ranges::contains(legal_actions, actions[step_count])) return step_count;
    state.apply_action(actions[step_count]);
  }
}

Trajectory record_trajectory(State& state, std::span<const Action> actions) {
  Trajectory trajectory;
  trajectory.positions.reserve(actions.size() + 1);
  trajectory.events.reserve(actions.size() + 1);
  const std::size_t step_count = apply_actions(state, actions, [&](const State& current, std::size_t) {
    if (std::isnan(current.get_position().x)) return;
    trajectory.positions.push_back(current.get_position());
    trajectory.events.push_back(current.get_events());
  });
  trajectory.actions.assign_range(actions.first(step_count));
  return trajectory;
}

std::unique_ptr<State> select_start(std::vector<std::unique_ptr<State>> starts,
                                    std::span<const Action> actions) {
  if (starts.size() < 2) return starts.empty() ? nullptr : std::move(starts.front());
  std::vector<std::pair<bool, std::size_t>> scores;
  for (const std::unique_ptr<State>& start : starts) {
    const std::unique_ptr<State> state = start->clone_state();
    const std::size_t step_count = apply_actions(*state, actions);
    scores.emplace_back(state->get_status() == GameStatus::won, step_count);
  }
  return std::move(starts[std::ranges::max_element(scores) - scores.begin()]);
}

}  // namespace levelscope
