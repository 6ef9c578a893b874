#pragma once

#include <set>
#include <span>
#include <vector>

#include "games/grid/search_problem.hpp"

namespace levelscope::grid_model {

/// A depth-first search over the orders of waypoints, nearest first, that branches only where a step cannot
/// be undone. It finds a win or proves that there is none, unless it reaches its limit.
class OrderSearch {
 public:
  /// Unless `nodes` has a limit, each run has one that grows with the level.
  OrderSearch(const SearchProblem& problem, NodeCounter& nodes);

  /// Ends with `won`, `no_order` or `limit_reached`.
  SearchResult run(std::span<const Node> starts, const Inventory& inventory);
  SearchResult run() { return run(problem_.starts(), Inventory(problem_)); }

 private:
  bool is_limit_reached();
  void follow_path(const std::vector<Node>& path);
  void mark_as_returning(const std::vector<Node>& path);
  bool can_return(Node node, Node anchor);
  bool take_safe_waypoints(std::vector<int>& choices);
  bool is_new_position(const std::vector<int>& choices);
  bool can_reach_rest();
  void record_if_best();
  bool wins_by(const std::vector<Node>& path, int depth);

  const SearchProblem& problem_;
  NodeCounter& nodes_;
  Flood flood_;
  Flood return_flood_;
  /// By cell index: `returns_stamp_` if its resting node leads back to the anchor, `stranded_stamp_` if not.
  std::vector<int> return_marks_;
  int returns_stamp_ = 0;
  int stranded_stamp_ = 0;
  int last_stamp_ = 0;

  std::int64_t node_limit_ = 0;  ///< For nodes_.get_count(), lowered by work that expands no node.
  bool is_limit_reached_ = false;
  std::vector<Node> route_;
  Inventory inventory_;
  /// The taken waypoints and the choices of each position that has been searched.
  std::set<std::pair<std::vector<bool>, std::vector<Node>>> positions_;
  SearchResult best_;
  std::size_t best_waypoint_count_ = 0;
};

}  // namespace levelscope::grid_model
