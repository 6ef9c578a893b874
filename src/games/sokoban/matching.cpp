#include "games/sokoban/matching.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace levelscope::sokoban {

Matching::Matching(const DistanceTable& distances, std::size_t box_count)
    : distances_(distances),
      boxes_(box_count),
      assignment_{std::vector<int>(box_count), std::vector<int>(box_count)},
      trial_(assignment_),
      target_of_box_(box_count),
      path_costs_(box_count),
      previous_targets_(box_count),
      is_settled_(box_count) {}

int Matching::assign_boxes(std::span<const Square> boxes) {
  std::ranges::copy(boxes, boxes_.begin());
  std::ranges::fill(assignment_.target_potentials, 0);
  std::ranges::fill(assignment_.box_of_target, -1);
  for (int box = 0; box < std::ssize(boxes_); ++box) augment(assignment_, box);
  for (int target = 0; target < std::ssize(boxes_); ++target)
    target_of_box_[assignment_.box_of_target[target]] = target;
  return cost_ = sum_costs(assignment_);
}

int Matching::compute_cost_after_move(std::size_t index, Square to) {
  const int target = target_of_box_[index];
  // One step lowers the optimum by at most 1.
  if (distances_.get_row(to)[target] < distances_.get_row(boxes_[index])[target]) return cost_ - 1;
  const Square from = std::exchange(boxes_[index], to);
  for (std::size_t other = 0; other < boxes_.size(); ++other) {
    trial_.target_potentials[other] = assignment_.target_potentials[other];
    trial_.box_of_target[other] = assignment_.box_of_target[other];
  }
  trial_.box_of_target[target] = -1;
  augment(trial_, static_cast<int>(index));
  const int cost = sum_costs(trial_);
  boxes_[index] = from;
  return cost;
}

// Dijkstra's search over reduced costs, as in Jonker and Volgenant (1987).
void Matching::augment(Assignment& assignment, int box) {
  auto& [potentials, box_of_target] = assignment;
  const int target_count = static_cast<int>(boxes_.size());
  int nearest = 0;
  for (int target = 0; target < target_count; ++target) {
    path_costs_[target] = get_cost(box, target) - potentials[target];
    previous_targets_[target] = -1;
    is_settled_[target] = 0;
    if (path_costs_[target] < path_costs_[nearest]) nearest = target;
  }
  while (box_of_target[nearest] >= 0) {
    const int from = std::exchange(nearest, -1);
    const int owner = box_of_target[from];
    const int base = path_costs_[from] - get_cost(owner, from) + potentials[from];
    is_settled_[from] = 1;
    int least_cost = std::numeric_limits<int>::max();
    for (int target = 0; target < target_count; ++target) {
      if (is_settled_[target] != 0) continue;
      if (const int cost = base + get_cost(owner, target) - potentials[target]; cost < path_costs_[target]) {
        path_costs_[target] = cost;
        previous_targets_[target] = from;
      }
      if (path_costs_[target] < least_cost) {
        least_cost = path_costs_[target];
        nearest = target;
      }
    }
  }
  for (int target = 0; target < target_count; ++target) {
    if (is_settled_[target] != 0) potentials[target] += path_costs_[target] - path_costs_[nearest];
  }
  for (; previous_targets_[nearest] >= 0; nearest = previous_targets_[nearest])
    box_of_target[nearest] = box_of_target[previous_targets_[nearest]];
  box_of_target[nearest] = box;
}

int Matching::sum_costs(const Assignment& assignment) const {
  int cost = 0;
  for (std::size_t target = 0; target < boxes_.size() && cost < kInfeasible; ++target)
    cost += get_cost(assignment.box_of_target[target], target);
  return cost;
}

}  // namespace levelscope::sokoban
