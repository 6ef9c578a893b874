#include "games/grid/order_search.hpp"

#include <algorithm>

namespace levelscope::grid_model {
namespace {

/// The default limit, in nodes: about a tenth of a second, and a share that grows with the level.
constexpr std::int64_t kOrderNodeLimit = 5'000'000;
constexpr std::int64_t kOrderNodeLimitPerCell = 50;
/// In a platformer a flood enters about this many nodes for each cell.
constexpr int kMaxNodesPerCell = 8;
/// These keep the search's memory, and its depth on the call stack, small.
constexpr std::int64_t kNodesPerDecision = 50;
constexpr int kMaxDecisionDepth = 1000;

using Effect = Inventory::Effect;

}  // namespace

OrderSearch::OrderSearch(const SearchProblem& problem, NodeCounter& nodes)
    : problem_(problem),
      nodes_(nodes),
      flood_(problem.rules(), nodes),
      return_flood_(problem.rules(), nodes),
      return_marks_(problem.rules().is_symmetric() ? 0 : problem.terrain().cell_count()),
      inventory_(problem) {}

SearchResult OrderSearch::run(std::span<const Node> starts, const Inventory& inventory) {
  node_limit_ = nodes_.get_count() + kOrderNodeLimit +
                kOrderNodeLimitPerCell * problem_.terrain().cell_count() *
                    std::min(problem_.rules().class_count(), kMaxNodesPerCell);
  is_limit_reached_ = false;
  route_.clear();
  inventory_ = inventory;
  positions_.clear();
  best_ = {};
  for (const Node start : starts) {
    if (wins_by({start}, 0)) return {SearchResult::End::won, route_, inventory_.collected_count()};
  }
  best_.end = is_limit_reached_ ? SearchResult::End::limit_reached : SearchResult::End::no_order;
  return best_;
}

bool OrderSearch::is_limit_reached() {
  is_limit_reached_ = is_limit_reached_ || (!nodes_.has_limit() && nodes_.get_count() > node_limit_);
  return is_limit_reached_;
}

/// The path begins where the route ends. Only its last node can change the inventory.
void OrderSearch::follow_path(const std::vector<Node>& path) {
  route_.insert(route_.end(), path.begin() + (route_.empty() ? 0 : 1), path.end());
  inventory_.enter_cell(path.back().cell_index);
}

void OrderSearch::mark_as_returning(const std::vector<Node>& path) {
  for (const Node node : path) {
    if (node.is_resting() && !return_marks_.empty()) return_marks_[node.cell_index] = returns_stamp_;
  }
}

/// Whether a player who takes what is at `node` can get back to `anchor` without consuming a key. A false
/// result may be out of date, which only adds a choice.
bool OrderSearch::can_return(Node node, Node anchor) {
  if (problem_.rules().is_symmetric()) return true;
  Abilities abilities = inventory_.abilities();
  for (const int index : problem_.list_contacts(node.cell_index))
    abilities |= problem_.waypoints()[index].abilities;
  const bool returns = return_flood_.run({&node, 1}, abilities, [&](Node next) {
    if (inventory_.get_effect(next.cell_index) >= Effect::consumes_key) return Visit::refuse;
    if (problem_.rules().dominates(next, anchor)) return Visit::finish;
    if (!next.is_resting()) return Visit::pass;
    const int mark = return_marks_[next.cell_index];
    if (mark == returns_stamp_) return Visit::finish;
    return mark == stranded_stamp_ && abilities == inventory_.abilities() ? Visit::refuse : Visit::pass;
  });
  if (returns) {
    mark_as_returning(return_flood_.get_path_to_last());
  } else {
    for (const Flood::Entry& entry : return_flood_.entries()) {
      if (entry.node.is_resting()) return_marks_[entry.node.cell_index] = stranded_stamp_;
    }
  }
  return returns;
}

/// Takes every waypoint that consumes no key and leaves a way back, since that loses no win. Returns whether
/// that wins; if not, `choices` are the entries of flood_ at which it met the other waypoints, nearest first.
bool OrderSearch::take_safe_waypoints(std::vector<int>& choices) {
  const Node anchor = route_.back();
  returns_stamp_ = ++last_stamp_;
  stranded_stamp_ = ++last_stamp_;
  while (!inventory_.wins_at(route_.back().cell_index)) {
    choices.clear();
    const bool has_next = flood_.run({&route_.back(), 1}, inventory_.abilities(), [&](Node node) {
      const Effect effect = inventory_.get_effect(node.cell_index);
      if (effect == Effect::blocked) return Visit::refuse;
      if (inventory_.wins_at(node.cell_index)) return Visit::finish;
      if (effect == Effect::none) return Visit::pass;
      if (effect == Effect::gains && can_return(node, anchor)) return Visit::finish;
      choices.push_back(flood_.get_entry_count());
      return Visit::halt;
    });
    if (!has_next || is_limit_reached()) return false;
    const Abilities earlier_abilities = inventory_.abilities();
    const std::vector<Node> path = flood_.get_path_to_last();
    mark_as_returning(path);
    follow_path(path);
    if (inventory_.abilities() != earlier_abilities) stranded_stamp_ = ++last_stamp_;
  }
  return true;
}

/// Two positions with the same inventory and the same choices have the same futures.
bool OrderSearch::is_new_position(const std::vector<int>& choices) {
  std::vector<Node> nodes;
  nodes.reserve(choices.size());
  for (const int choice : choices) nodes.push_back(flood_.entries()[choice].node);
  std::ranges::sort(nodes);
  node_limit_ -= kNodesPerDecision + std::ssize(problem_.waypoints()) / 4 + std::ssize(nodes);
  return positions_.emplace(inventory_.taken_flags(), std::move(nodes)).second;
}

/// Whether all that remains could be reached with every door open and every ability.
bool OrderSearch::can_reach_rest() {
  flood_.run({&route_.back(), 1}, problem_.terrain().movement().get_abilities(),
             [](Node) { return Visit::pass; });
  return problem_.has_reached_end(flood_) &&
         problem_.list_unreachable(flood_, inventory_.taken_flags()).empty();
}

/// Keeps the route, extended towards what it misses, if it has taken more waypoints than any before.
void OrderSearch::record_if_best() {
  if (!best_.route.empty() && inventory_.history().size() <= best_waypoint_count_) return;
  std::vector<int> targets;
  for (std::size_t index = 0; index < problem_.waypoints().size(); ++index) {
    if (problem_.waypoints()[index].is_required && !inventory_.taken_flags()[index])
      targets.push_back(problem_.waypoints()[index].cell_index);
  }
  best_waypoint_count_ = inventory_.history().size();
  best_.collected_count = inventory_.collected_count();
  best_.route.assign(route_.begin(), route_.end() - 1);
  best_.route.append_range(approach_target(problem_.terrain(), flood_,
                                           targets.empty() ? problem_.goals() : targets, best_.missed_index));
}

bool OrderSearch::wins_by(const std::vector<Node>& path, int depth) {
  const std::size_t route_length = route_.size();
  const std::size_t taken_count = inventory_.history().size();
  follow_path(path);
  std::vector<int> choices;
  if (take_safe_waypoints(choices)) return true;
  record_if_best();
  is_limit_reached_ = is_limit_reached_ || depth == kMaxDecisionDepth;
  if (!is_limit_reached() && !choices.empty() && is_new_position(choices)) {
    std::vector<std::vector<Node>> paths;
    for (const int choice : choices) {
      if (is_limit_reached()) break;
      node_limit_ -= std::ssize(paths.emplace_back(flood_.get_path_to(choice))) / 4;
    }
    const auto wins = [&](const std::vector<Node>& next) {
      return !is_limit_reached() && wins_by(next, depth + 1);
    };
    // At depth 0 the caller has checked the reach.
    if ((depth == 0 || can_reach_rest()) && std::ranges::any_of(paths, wins)) return true;
  }
  route_.resize(route_length);
  inventory_.undo_to(taken_count);
  return false;
}

}  // namespace levelscope::grid_model
