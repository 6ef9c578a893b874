#pragma once

#include <optional>
#include <span>
#include <vector>

#include "games/grid/flood.hpp"

namespace levelscope::grid_model {

/// A tile that changes the inventory when it is touched: an item to collect, a key, a door or a pick-up.
struct Waypoint {
  static constexpr int kNoLock = -1;
  int cell_index = 0;
  bool is_required = false;
  bool consumes_key = false;
  Abilities abilities = 0;
  int key_lock = kNoLock;  ///< An index into Movement::locks.
  int door_lock = kNoLock;
};

/// What the player has to do in one level. The strict and the relaxed problem number their waypoints alike.
class SearchProblem {
 public:
  explicit SearchProblem(const MoveRules& rules);

  [[nodiscard]] const MoveRules& rules() const { return rules_; }
  [[nodiscard]] const Terrain& terrain() const { return rules_.terrain(); }
  [[nodiscard]] const std::vector<Node>& starts() const { return starts_; }
  [[nodiscard]] const std::vector<Waypoint>& waypoints() const { return waypoints_; }
  [[nodiscard]] int required_count() const { return required_count_; }
  [[nodiscard]] bool has_doors() const { return has_doors_; }
  /// Cell indices; none in a game that is won by collecting alone.
  [[nodiscard]] const std::vector<int>& goals() const { return goals_; }
  /// False if the level lacks the game's goal, or has nothing to collect in a game without one.
  [[nodiscard]] bool has_objective() const;

  /// The indices of the waypoints that a player in this cell touches.
  [[nodiscard]] std::span<const int> list_contacts(int cell_index) const {
    if (contacts_.empty()) return {};
    return {contacts_.data() + first_contact_[cell_index], contacts_.data() + first_contact_[cell_index + 1]};
  }
  /// Whether a player who has collected everything wins in this cell.
  [[nodiscard]] bool is_end(int cell_index) const { return goals_.empty() || is_goal_[cell_index]; }

  /// Floods from the start as if no key were consumed, and as if each ability that it finds were there from
  /// the start. So it reaches all that the player might. With `stops_at_goal`, it ends at the first goal.
  /// Returns the abilities.
  Abilities explore(Flood& flood, bool stops_at_goal = false) const;
  /// The required waypoints that are not taken, and that the flood has not touched.
  [[nodiscard]] std::vector<int> list_unreachable(const Flood& flood, std::vector<bool> is_taken) const;
  [[nodiscard]] bool has_reached_end(const Flood& flood) const;
  /// The problem without the need for the `dropped` waypoints, in which the player has to be in `end_index`.
  [[nodiscard]] SearchProblem reduce(const std::vector<int>& dropped, int end_index) const;

 private:
  const MoveRules& rules_;
  std::vector<Node> starts_;
  std::vector<Waypoint> waypoints_;
  std::vector<int> first_contact_;
  std::vector<int> contacts_;
  int required_count_ = 0;
  bool has_doors_ = false;
  std::vector<int> goals_;
  std::vector<bool> is_goal_;
};

/// The waypoints that a run has taken. One that would change nothing, such as a second key of a kind that is
/// kept, is never taken.
class Inventory {
 public:
  /// What entering a cell does.
  enum class Effect { none, gains, consumes_key, blocked };

  explicit Inventory(const SearchProblem& problem);

  [[nodiscard]] Effect get_effect(int cell_index) const {
    return problem_->list_contacts(cell_index).empty() ? Effect::none : get_contact_effect(cell_index);
  }
  /// The effect must not be `blocked`.
  void enter_cell(int cell_index);
  /// Takes the waypoint if that changes anything.
  void take_waypoint(int index);
  /// Puts waypoints back until `count` are taken.
  void undo_to(std::size_t count);

  /// The taken waypoints, in order.
  [[nodiscard]] const std::vector<int>& history() const { return history_; }
  [[nodiscard]] const std::vector<bool>& taken_flags() const { return is_taken_; }
  [[nodiscard]] Abilities abilities() const { return abilities_; }
  [[nodiscard]] int collected_count() const { return collected_count_; }
  [[nodiscard]] bool wins_at(int cell_index) const {
    return collected_count_ == problem_->required_count() && problem_->is_end(cell_index);
  }

 private:
  [[nodiscard]] Effect get_contact_effect(int cell_index) const;
  [[nodiscard]] bool would_change(int index) const;
  void add_to_counts(const Waypoint& waypoint, int sign);

  const SearchProblem* problem_;
  std::vector<int> history_;
  std::vector<bool> is_taken_;   ///< By waypoint.
  std::vector<int> key_counts_;  ///< By lock.
  Abilities abilities_;
  int collected_count_ = 0;
};

/// Enters the cell of `to`, and returns the events of the step there from `from`.
inline Events take_step(Inventory& inventory, Node from, Node to) {
  const std::size_t taken_count = inventory.history().size();
  inventory.enter_cell(to.cell_index);
  const bool takes_off = from.is_resting() && !to.is_resting() && to.cell_index < from.cell_index - 1;
  return (takes_off ? event::kJump : 0) | (inventory.history().size() > taken_count ? event::kCollect : 0);
}

/// How a search for a win ended.
struct SearchResult {
  enum class End {
    won,
    item_out_of_reach,
    goal_out_of_reach,
    no_order,  ///< Everything can be reached, but not in one run.
    limit_reached,
  };
  End end = End::limit_reached;
  std::vector<Node> route;  ///< The win, or the most promising failure.
  /// Required waypoints on the route, or within reach if nothing makes that depend on the route.
  int collected_count = 0;
  int missed_index = 0;      ///< The cell that a failure came nearest to without touching it.
  Abilities abilities = 0;   ///< For a failure out of reach, all that the player can get.
  bool is_shortest = false;  ///< No win takes fewer steps.
};

/// Sets `missed_index` to one of `targets`, and returns the flood's path to where it comes nearest to that.
std::vector<Node> approach_target(const Terrain& terrain, const Flood& flood, const std::vector<int>& targets,
                                  int& missed_index);

/// Searches every subset of the waypoints. Ends with `won` and the shortest route, with `no_order` and no
/// route, or with `limit_reached` if there are too many nodes and subsets.
SearchResult find_shortest_win(const SearchProblem& problem, NodeCounter& nodes);
/// The whole decision, with the shortest win where that is affordable. The problem must have a start and an
/// objective.
SearchResult search_problem(const SearchProblem& problem, NodeCounter& nodes);
/// Whether a search shows that there is no win. It is cheaper than search_problem, since it needs no route.
bool prove_unwinnable(const SearchProblem& problem, NodeCounter& nodes);

}  // namespace levelscope::grid_model
