#pragma once

#include <span>
#include <vector>

#include "games/sokoban/board.hpp"

namespace levelscope::sokoban {

/// The minimum-cost assignment of boxes to targets, a lower bound on the pushes that remain. The Hungarian
/// method, whose potentials make the bound after one more push an O(n^2) update.
class Matching {
 public:
  /// Costs from this value on mean that some box has no target of its own.
  static constexpr int kInfeasible = 1 << 20;

  /// `distances` must have as many targets as there will be boxes, and outlive it.
  Matching(const DistanceTable& distances, std::size_t box_count);

  /// Returns the cost.
  int assign_boxes(std::span<const Square> boxes);
  /// The cost if box `index` of the latest assign_boxes, which must have been feasible, were one step away at
  /// `to`.
  int compute_cost_after_move(std::size_t index, Square to);

 private:
  struct Assignment {
    std::vector<int> target_potentials;
    std::vector<int> box_of_target;  ///< -1 for a free target.
  };

  [[nodiscard]] int get_cost(int box, std::size_t target) const {
    const int distance = distances_.get_row(boxes_[box])[target];
    return distance == DistanceTable::kUnreachable ? kInfeasible : distance;
  }
  /// Matches a free box along a shortest augmenting path.
  void augment(Assignment& assignment, int box);
  [[nodiscard]] int sum_costs(const Assignment& assignment) const;

  const DistanceTable& distances_;
  std::vector<Square> boxes_;
  Assignment assignment_;
  Assignment trial_;
  std::vector<int> target_of_box_;
  int cost_ = 0;
  std::vector<int> path_costs_;
  std::vector<int> previous_targets_;
  std::vector<std::uint8_t> is_settled_;
};

}  // namespace levelscope::sokoban
