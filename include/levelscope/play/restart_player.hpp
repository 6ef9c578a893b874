#pragma once

#include "levelscope/play/players.hpp"

// The player of turn-based games: noisy choices that avoid visited positions, and a restart after each dead
// end.

namespace levelscope {

/// A level as that player sees it, built on demand and shared by its runs. Node 0 is the start.
class ChoiceGraph {
 public:
  using Id = std::uint32_t;
  struct Choice {
    Id node = 0;
    Id position =
        0;  ///< Nodes that the player takes for the same position share it. Numbered densely from 0.
    float weight = 0;  ///< Proportional to its probability, before the penalty for visits.
    float estimate = 0;
    std::uint16_t step_count = 1;
    GameStatus status = GameStatus::running;
  };

  virtual ~ChoiceGraph() = default;
  /// Valid until the next call.
  virtual std::span<const Choice> list_choices(Id node) = 0;
  /// Where an attempt that ends at `node` failed.
  [[nodiscard]] virtual Point get_failure_position(Id node) const = 0;
};

struct RestartOptions {
  int run_count = 0;
  /// After this many choices a run restarts from later and later nodes of the solution, and after twice as
  /// many it ends.
  int choice_limit = 0;
  /// An attempt ends after this many choices without progress: a lower estimate, or an unvisited position.
  int stall_limit = 0;
  bool is_novelty_progress = false;
  /// Of restarting from a random node of the latest attempt.
  double undo_probability = 0;
  /// Of a uniformly random choice.
  double slip_probability = 0;
};

struct RestartRun {
  double attempt_count = 0;
  double choice_count = 0;
  double step_count = 0;
  std::vector<ChoiceGraph::Id> winning_nodes;  ///< Empty unless the run won from the start.
};

/// `solution` has the nodes of a win before the last, from 0. Sets the attempts and the failures of `stats`.
std::vector<RestartRun> play_with_restarts(ChoiceGraph& graph, std::span<const ChoiceGraph::Id> solution,
                                           const RestartOptions& options, std::uint64_t seed,
                                           PlayerStats& stats);

}  // namespace levelscope
