#pragma once

#include <cstdint>
#include <vector>

#include "games/sokoban/board.hpp"

namespace levelscope::sokoban {

struct PushPlan {
  enum class Status { solved, exhausted, limit_reached };
  Status status = Status::limit_reached;
  /// The solution, or else the pushes to the position with the lowest matching bound.
  std::vector<Push> pushes;
  bool is_optimal = false;
  double progress = 0;  ///< The share by which `pushes` lower the matching bound.
  std::int64_t node_count = 0;
};

// Both need equally many boxes and goals, and a feasible matching. A node is an expanded position.

/// Minimises pushes with the first half of `max_nodes`, and looks for any solution with the second.
PushPlan search_pushes(const Board& board, std::int64_t max_nodes);
/// Minimises moves. Its plan has pushes only if it is solved.
PushPlan search_moves(const Board& board, std::int64_t max_nodes);

}  // namespace levelscope::sokoban
