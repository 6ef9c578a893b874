#include "levelscope/play/state_search.hpp"

#include "levelscope/core/error.hpp"
#include "levelscope/play/replay.hpp"

namespace levelscope {

SolveResult make_search_result(State& start, const SearchOutcome& outcome) {
  SolveResult result{.verdict = outcome.verdict,
                     .playability = 1,
                     .trajectory = record_trajectory(start, outcome.actions),
                     .is_optimal = outcome.is_optimal,
                     .step_count = static_cast<double>(outcome.actions.size()),
                     .expanded_node_count = static_cast<double>(outcome.node_count)};
  if (outcome.verdict == Verdict::won) {
    if (start.get_status() != GameStatus::won)
      fail(
          "the win of the search does not replay; `clone` must copy the whole state, and `apply` be "
          "deterministic");
    return result;
  }
  const bool is_proved = outcome.verdict == Verdict::unwinnable;
  result.playability = outcome.progress;
  result.obstacle = kSearchObstacles[is_proved ? 0 : 1];
  result.reason =
      is_proved
          ? format_text("no actions win: the search exhausted {}", format_count(outcome.state_count, "state"))
          : format_text("the search reached its limit after {}", format_count(outcome.node_count, "node"));
  if (!result.trajectory.positions.empty()) {
    const Point stop = result.trajectory.positions.back();
    result.stop = stop;
    result.reason +=
        format_text("; the best attempt ends at column {}, row {}", std::floor(stop.x), std::floor(stop.y));
  }
  return result;
}

}  // namespace levelscope
