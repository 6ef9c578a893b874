#include "games/grid/soft_locks.hpp"

#include <algorithm>
#include <map>

#include "games/grid/order_search.hpp"

namespace levelscope::grid_model {
namespace {

/// In nodes: about half a second, and a share that grows with the level.
constexpr std::int64_t kSoftLockNodeLimit = 20'000'000;
constexpr std::int64_t kSoftLockNodeLimitPerCell = 600;
/// What storing an inventory costs, besides its waypoints.
constexpr std::int64_t kNodesPerInventory = 100;

/// The indices of the taken waypoints, ascending.
using WaypointSet = std::vector<int>;

/// For each cell, a list of nodes in it, each with the index of an inventory.
class NodeLists {
 public:
  explicit NodeLists(int cell_count) : heads_(cell_count, kEnd) {}

  void add_item(Node node, int inventory) {
    int& head = heads_[node.cell_index];
    if (head != kEnd && items_[head].node == node && items_[head].inventory == inventory) return;
    items_.push_back({node, inventory, head});
    head = static_cast<int>(items_.size()) - 1;
  }

  /// Calls `matches(node, inventory)`. Each call counts as a node.
  template <typename Predicate>
  bool has_item(int cell_index, NodeCounter& nodes, const Predicate& matches) const {
    for (int index = heads_[cell_index]; index != kEnd; index = items_[index].next) {
      nodes.add_nodes(1);
      if (matches(items_[index].node, items_[index].inventory)) return true;
    }
    return false;
  }

 private:
  static constexpr int kEnd = -1;
  struct Item {
    Node node;
    int inventory;
    int next;
  };
  std::vector<int> heads_;
  std::vector<Item> items_;
};

/// Floods once for each inventory that a run can have, smallest first, and asks at each resting node whether
/// a win is left.
class SoftLockSearch {
 public:
  SoftLockSearch(const SearchProblem& strict, const SearchProblem& relaxed)
      : strict_(strict),
        relaxed_(relaxed),
        nodes_(kSoftLockNodeLimit + kSoftLockNodeLimitPerCell * strict.terrain().cell_count()),
        strict_flood_(strict.rules(), nodes_),
        relaxed_flood_(relaxed.rules(), nodes_),
        order_search_(relaxed, nodes_),
        strict_inventory_(strict),
        relaxed_inventory_(relaxed),
        visits_(strict.terrain().cell_count()),
        wins_(strict.terrain().cell_count()),
        lost_stamps_(strict.terrain().cell_count(), -1) {}

  SoftLocks run() {
    SoftLocks soft_locks;
    try {
      find_cells();
    } catch (const NodeCounter::LimitReached&) {
      soft_locks.is_complete = false;
    }
    std::ranges::sort(lost_cells_);
    lost_cells_.erase(std::ranges::unique(lost_cells_).begin(), lost_cells_.end());
    for (const int cell_index : lost_cells_)
      soft_locks.cells.push_back(strict_.terrain().get_cell(cell_index));
    return soft_locks;
  }

 private:
  /// How an earlier inventory relates to the current one.
  struct Relation {
    int stamp = -1;
    bool is_no_better = false;  ///< A subset with the same keys consumed: its wins are the current one's too.
    bool lacks_only_items = false;  ///< And it can make the same moves.
  };

  void find_cells() {
    if (prove_unwinnable(relaxed_, nodes_)) return;
    for (const Node start : strict_.starts()) queue_source(start);
    while (!pending_.empty()) {
      auto layer = pending_.extract(pending_.begin());
      set_inventory(std::move(layer.key().second));
      strict_flood_.run(layer.mapped(), strict_inventory_.abilities(),
                        [&](Node node) { return visit_node(node); });
    }
  }

  /// Queues the node under the inventory that entering it gives.
  void queue_source(Node node) {
    const std::size_t taken_count = strict_inventory_.history().size();
    strict_inventory_.enter_cell(node.cell_index);
    WaypointSet taken = strict_inventory_.history();
    strict_inventory_.undo_to(taken_count);
    std::ranges::sort(taken);
    nodes_.add_nodes(std::ssize(taken));
    const auto [layer, is_new] = pending_.try_emplace({taken.size(), taken});
    if (is_new) nodes_.add_nodes(kNodesPerInventory);
    layer->second.push_back(node);
  }

  void set_inventory(WaypointSet taken) {
    strict_inventory_.undo_to(0);
    relaxed_inventory_.undo_to(0);
    for (const int index : taken) {
      strict_inventory_.take_waypoint(index);
      relaxed_inventory_.take_waypoint(index);
    }
    current_ = static_cast<int>(inventories_.size());
    inventories_.push_back(std::move(taken));
    relations_.emplace_back();
  }

  const Relation& get_relation(int earlier) {
    Relation& relation = relations_[earlier];
    if (relation.stamp == current_) return relation;
    const WaypointSet& taken = inventories_[earlier];
    const bool is_subset = std::ranges::includes(inventories_[current_], taken);
    relation = {current_, is_subset, is_subset};
    if (!is_subset) return relation;
    nodes_.add_nodes(std::ssize(inventories_[current_]) / 4);
    for (const int index : inventories_[current_]) {
      const Waypoint& waypoint = strict_.waypoints()[index];
      const bool is_item =
          waypoint.key_lock == Waypoint::kNoLock && waypoint.abilities == 0 && !waypoint.consumes_key;
      if (is_item || std::ranges::binary_search(taken, index)) continue;
      relation.lacks_only_items = false;
      if (waypoint.consumes_key) relation.is_no_better = false;
    }
    return relation;
  }

  /// Runs that differ in their items are compared at waypoints, where their inventories multiply, and at the
  /// start of a wall jump, which can prolong a flight without end.
  [[nodiscard]] bool is_compared_in_air(Node node) const {
    if (strict_.required_count() == 0) return false;
    if (!strict_.list_contacts(node.cell_index).empty()) return true;
    const Terrain& terrain = strict_.terrain();
    const auto is_wall = [&](int direction) {
      return terrain.has_trait(terrain.get_side(node.cell_index + terrain.stride(), direction),
                               Terrain::Trait::wall);
    };
    return (strict_inventory_.abilities() & ability::kWallJump) != 0 &&
           node.reach > terrain.movement().jump_length && (is_wall(-1) || is_wall(1));
  }

  Visit visit_node(Node node) {
    const int cell_index = node.cell_index;
    const Inventory::Effect effect = strict_inventory_.get_effect(cell_index);
    if (effect == Inventory::Effect::blocked) return Visit::refuse;
    if (effect != Inventory::Effect::none) {
      queue_source(node);
      return Visit::halt;
    }
    if (strict_inventory_.wins_at(cell_index)) return Visit::halt;
    if (!node.is_resting() && !is_compared_in_air(node)) return Visit::pass;
    const auto covers = [&](Node earlier_node, int earlier) {
      return get_relation(earlier).lacks_only_items && strict_.rules().dominates(earlier_node, node);
    };
    if (visits_.has_item(cell_index, nodes_, covers)) return Visit::halt;
    visits_.add_item(node, current_);
    if (!node.is_resting() || is_win_left(cell_index)) return Visit::pass;
    lost_cells_.push_back(cell_index);
    return Visit::halt;
  }

  bool is_known_win(int cell_index) {
    return wins_.has_item(cell_index, nodes_,
                          [&](Node, int earlier) { return get_relation(earlier).is_no_better; });
  }

  /// In the relaxed problem. A flood that takes no waypoint settles most cells, since it soon meets a known
  /// win.
  bool is_win_left(int cell_index) {
    if (lost_stamps_[cell_index] == current_) return false;
    const Node source{cell_index};
    bool has_met_waypoint = false;
    const bool has_met_win = relaxed_flood_.run({&source, 1}, relaxed_inventory_.abilities(), [&](Node node) {
      const Inventory::Effect effect = relaxed_inventory_.get_effect(node.cell_index);
      if (effect == Inventory::Effect::blocked) return Visit::refuse;
      if (relaxed_inventory_.wins_at(node.cell_index)) return Visit::finish;
      has_met_waypoint |= effect != Inventory::Effect::none;
      if (effect == Inventory::Effect::consumes_key) return Visit::halt;
      if (node.is_resting() && lost_stamps_[node.cell_index] == current_) return Visit::halt;
      return node.is_resting() && is_known_win(node.cell_index) ? Visit::finish : Visit::pass;
    });
    if (has_met_win) {
      for (const Node node : relaxed_flood_.get_path_to_last()) {
        if (node.is_resting()) wins_.add_item(node, current_);
      }
      return true;
    }
    if (has_met_waypoint) {
      const SearchResult::End end = order_search_.run({&source, 1}, relaxed_inventory_).end;
      if (end == SearchResult::End::limit_reached) throw NodeCounter::LimitReached();
      if (end == SearchResult::End::won) {
        wins_.add_item(source, current_);
        return true;
      }
    }
    // What follows a lost node is lost, the more so without the waypoints on the way.
    for (const Flood::Entry& entry : relaxed_flood_.entries()) {
      if (entry.node.is_resting() && !entry.is_halted) lost_stamps_[entry.node.cell_index] = current_;
    }
    return false;
  }

  const SearchProblem& strict_;
  const SearchProblem& relaxed_;
  NodeCounter nodes_;
  Flood strict_flood_;
  Flood relaxed_flood_;
  OrderSearch order_search_;
  Inventory strict_inventory_;
  Inventory relaxed_inventory_;

  /// The nodes at which runs get each inventory that is not yet flooded, by its size and its waypoints.
  std::map<std::pair<std::size_t, WaypointSet>, std::vector<Node>> pending_;
  std::vector<WaypointSet> inventories_;  ///< Those flooded so far.
  std::vector<Relation> relations_;       ///< By inventory.
  int current_ = 0;
  NodeLists visits_;              ///< Where runs have been, at rest and where is_compared_in_air.
  NodeLists wins_;                ///< Resting nodes from which a win is left.
  std::vector<int> lost_stamps_;  ///< By cell index: the latest inventory with which no win is left there.
  std::vector<int> lost_cells_;
};

}  // namespace

SoftLocks find_soft_locks(const KindGrid& grid, const Movement& movement) {
  const Terrain strict_terrain(grid, movement);
  const MoveRules strict_rules(strict_terrain, Jumps::arcs);
  if (!strict_rules.is_searchable()) return {.is_complete = false};
  const SearchProblem strict(strict_rules);
  if (strict.starts().empty() || !strict.has_objective()) return {};
  const Terrain relaxed_terrain(grid, movement, Approximation::relaxed);
  const MoveRules relaxed_rules(relaxed_terrain, Jumps::loose);
  return SoftLockSearch(strict, SearchProblem(relaxed_rules)).run();
}

}  // namespace levelscope::grid_model
