// Finds sequences of single holes that lead to an item and back, and adds them to MoveRules as scripts.
#include <algorithm>
#include <bit>

#include "games/grid/digging.hpp"
#include "games/grid/move_graph.hpp"
#include "games/grid/order_search.hpp"

namespace levelscope::grid_model {
namespace {

/// The default limit for one level.
constexpr int kHoleNodeLimit = 200'000;
/// The numbers of bricks and items around a target that a search may change, tried in turn. At most 63.
constexpr std::array kWindowSizes = {24, 48};
constexpr int kMaxWindowRadius = 12;

/// How cells relate to the *hub*: the largest strongly connected region that the player can reach.
class HubMap {
 public:
  HubMap(const MoveGraph& graph, int cell_count) : resting_flags_(cell_count), node_flags_(cell_count) {
    std::vector<std::uint8_t> flags(graph.nodes.size());
    const auto mark_from = [&](GraphSearch& search, int source, std::uint8_t flag) {
      search.run(source, [](int) { return true; });
      for (const int vertex : search.order()) flags[vertex] |= flag;
    };
    GraphSearch forward(graph.edges);
    for (const int start : graph.starts) mark_from(forward, start, kFromStart);
    const std::vector<int> component = compute_strong_components(graph.edges);
    std::vector<int> sizes(component.size());
    int center = graph.starts.front();
    for (int vertex = 0; vertex < graph.resting_count; ++vertex) {
      if (flags[vertex] != 0 && ++sizes[component[vertex]] > sizes[component[center]]) center = vertex;
    }
    mark_from(forward, center, kFromHub);
    const Edges reversed = graph.edges.reverse();
    GraphSearch backward(reversed);
    mark_from(backward, center, kToHub);
    for (std::size_t vertex = 0; vertex < flags.size(); ++vertex) {
      const int cell_index = graph.nodes[vertex].cell_index;
      if (graph.nodes[vertex].is_resting()) resting_flags_[cell_index] = flags[vertex];
      if ((flags[vertex] & kFromStart) != 0)
        node_flags_[cell_index] = std::max(node_flags_[cell_index], flags[vertex]);
    }
  }

  // For a player who rests in the cell.
  [[nodiscard]] bool follows_hub(int cell_index) const {
    return (resting_flags_[cell_index] & kFromHub) != 0;
  }
  [[nodiscard]] bool leads_to_hub(int cell_index) const { return (resting_flags_[cell_index] & kToHub) != 0; }
  // For a player who passes through it in any way.
  [[nodiscard]] bool is_touched_from_start(int cell_index) const { return node_flags_[cell_index] != 0; }
  [[nodiscard]] bool is_touched_from_hub(int cell_index) const {
    return (node_flags_[cell_index] & kFromHub) != 0;
  }
  [[nodiscard]] bool is_touched_within_hub(int cell_index) const {
    return node_flags_[cell_index] == (kFromStart | kToHub | kFromHub);
  }

 private:
  static constexpr std::uint8_t kFromStart = 1;
  static constexpr std::uint8_t kToHub = 2;
  static constexpr std::uint8_t kFromHub = 4;

  std::vector<std::uint8_t> resting_flags_;
  std::vector<std::uint8_t> node_flags_;
};

/// A rectangle around a target, in which the nearest bricks and items have a bit each.
class DigWindow {
 public:
  DigWindow(const SearchProblem& problem, int target_index, int size) : terrain_(problem.terrain()) {
    const Cell center = terrain_.get_cell(target_index);
    set_bounds(center, center, kMaxWindowRadius);
    std::vector<std::pair<int, int>> ranked;
    for (const int cell_index : list_cells()) {
      if (!terrain_.has_any(cell_index, Terrain::kDiggable) && problem.list_contacts(cell_index).empty())
        continue;
      const int columns = terrain_.get_cell(cell_index).column - center.column;
      const int rows = terrain_.get_cell(cell_index).row - center.row;
      // Digging works downwards, so the window reaches further up than in any other direction.
      ranked.emplace_back(2 * columns * columns + (rows < 0 ? 1 : 2) * rows * rows, cell_index);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min<std::size_t>(ranked.size(), size));
    Cell low = center;
    Cell high = center;
    for (const auto& [rank, cell_index] : ranked) {
      const Cell cell = terrain_.get_cell(cell_index);
      low = {std::min(low.column, cell.column), std::min(low.row, cell.row)};
      high = {std::max(high.column, cell.column), std::max(high.row, cell.row)};
    }
    set_bounds(low, high, 2);
    slots_.resize(list_cells().size());
    for (int bit = 0; bit < std::ssize(ranked); ++bit)
      slots_[find_slot(ranked[bit].second)].bit = std::uint64_t{1} << bit;
    std::uint64_t bits = 0;
    for (int slot = slot_count() - 1; slot >= 0; --slot) {
      bits |= slots_[slot].bit;
      if (slot % get_width() != 0) continue;
      for (int column = 0; column < get_width(); ++column) slots_[slot + column].bits_from_row = bits;
    }
  }

  static constexpr int kOutside = -1;
  /// A *slot* numbers the cells of the rectangle.
  [[nodiscard]] int find_slot(int cell_index) const {
    const Cell cell = terrain_.get_cell(cell_index);
    const bool is_inside = cell.column >= low_.column && cell.column <= high_.column &&
                           cell.row >= low_.row && cell.row <= high_.row;
    return is_inside ? (cell.row - low_.row) * get_width() + cell.column - low_.column : kOutside;
  }
  [[nodiscard]] int slot_count() const { return static_cast<int>(slots_.size()); }
  /// 0 for a cell without a bit.
  [[nodiscard]] std::uint64_t get_bit(int cell_index) const {
    const int slot = find_slot(cell_index);
    return slot == kOutside ? 0 : slots_[slot].bit;
  }
  /// The bits of the slot's row and of those below.
  [[nodiscard]] std::uint64_t get_bits_from_row(int slot) const { return slots_[slot].bits_from_row; }

  [[nodiscard]] std::vector<int> list_cells() const {
    std::vector<int> cells;
    for (int row = low_.row; row <= high_.row; ++row) {
      for (int column = low_.column; column <= high_.column; ++column)
        cells.push_back(terrain_.get_index({column, row}));
    }
    return cells;
  }

 private:
  struct Slot {
    std::uint64_t bit = 0;
    std::uint64_t bits_from_row = 0;
  };

  [[nodiscard]] int get_width() const { return high_.column - low_.column + 1; }
  void set_bounds(Cell low, Cell high, int margin) {
    low_ = {std::max(low.column - margin, 0), std::max(low.row - margin, 0)};
    high_ = {std::min(high.column + margin, terrain_.grid().width - 1),
             std::min(high.row + margin, terrain_.grid().height - 1)};
  }

  const Terrain& terrain_;
  Cell low_;
  Cell high_;
  std::vector<Slot> slots_;
};

struct DigScript {
  int source_index = 0;
  std::vector<ScriptStep> steps;
  bool leads_to_hub = false;
};

/// A breadth-first search of DigStates that is pruned by novelty: it keeps a state only if one of its changes
/// is new for the player's cell and the number of changes. Changes above the player's row do not count.
class HoleSearch {
 public:
  HoleSearch(const SearchProblem& problem, const HubMap& hub, int target_index, int window_size)
      : problem_(problem),
        terrain_(problem.terrain()),
        hub_(hub),
        target_index_(target_index),
        window_(problem, target_index, window_size),
        seen_changes_(2 * window_.slot_count()) {}

  /// A script through the target that leads back to the hub, or else any through the target.
  std::optional<DigScript> run(NodeCounter& nodes) {
    for (const int cell_index : window_.list_cells()) {
      if (!hub_.follows_hub(cell_index) || cell_index == target_index_) continue;
      mark_if_novel(cell_index, false, 0);
      entries_.push_back({DigState(cell_index)});
    }
    std::optional<DigScript> script;
    for (int index = 0; index < std::ssize(entries_); ++index) {
      nodes.add_nodes(1);
      const Entry& entry = entries_[index];
      if (entry.has_target && entry.state.find_target(terrain_, kWaitForHoles)) {
        if (hub_.leads_to_hub(entry.state.cell_index())) return make_script(index);
        if (!script) script = make_script(index);
      }
      for (const Action action : DigState::kActions) add_successor(index, action);
    }
    return script;
  }

 private:
  static constexpr int kNoParent = -1;
  static constexpr int kMaxChangeCount = 15;
  struct Entry {
    DigState state;
    std::uint64_t changes = 0;  ///< The window's bits of the bricks dug and the items taken.
    int parent = kNoParent;
    bool has_target = false;
    Action action = 0;
  };

  bool mark_if_novel(int cell_index, bool has_target, std::uint64_t changes) {
    const int slot = window_.find_slot(cell_index);
    if (slot == DigWindow::kOutside) return true;
    changes &= window_.get_bits_from_row(slot);
    std::uint64_t& seen =
        seen_changes_[2 * slot + (has_target ? 1 : 0)][std::min(std::popcount(changes), kMaxChangeCount)];
    changes |= std::uint64_t{1} << 63;  // So that the cell itself can be what is new.
    const bool is_novel = (changes & ~seen) != 0;
    seen |= changes;
    return is_novel;
  }

  void add_successor(int index, Action action) {
    const Entry& entry = entries_[index];
    const int here = entry.state.cell_index();
    // A script begins with a dig. Outside the window, it only falls.
    if (action == kWaitForHoles || (entry.parent == kNoParent && !is_dig(action))) return;
    const std::optional<int> target = entry.state.find_target(terrain_, action);
    if (!target || (action != encode_step({0, 1}) && window_.find_slot(here) == DigWindow::kOutside)) return;
    std::uint64_t changes = entry.changes;
    if (is_dig(action)) {
      const int above = *target - terrain_.stride();
      const bool is_under_item =
          !problem_.list_contacts(above).empty() && (changes & window_.get_bit(above)) == 0;
      if (is_under_item || window_.get_bit(*target) == 0) return;
      changes |= window_.get_bit(*target);
    } else if (!problem_.list_contacts(*target).empty() &&
               terrain_.has_any(*target + terrain_.stride(), Terrain::kDiggable)) {
      changes |= window_.get_bit(*target);
    }
    const int next = is_dig(action) ? here : *target;
    const bool has_target = entry.has_target || next == target_index_;
    if (!mark_if_novel(next, has_target, changes)) return;
    entries_.push_back({entry.state, changes, index, has_target, action});
    entries_.back().state.apply_action(terrain_, action, *target);
  }

  [[nodiscard]] DigScript make_script(int index) const {
    const int end_index = entries_[index].state.cell_index();
    DigScript script{.steps = {{kWaitForHoles, end_index}}, .leads_to_hub = hub_.leads_to_hub(end_index)};
    for (; entries_[index].parent != kNoParent; index = entries_[index].parent)
      script.steps.push_back({entries_[index].action, entries_[index].state.cell_index()});
    script.source_index = entries_[index].state.cell_index();
    std::ranges::reverse(script.steps);
    return script;
  }

  const SearchProblem& problem_;
  const Terrain& terrain_;
  const HubMap& hub_;
  int target_index_;
  DigWindow window_;
  /// By slot and `has_target`, then by the number of changes.
  std::vector<std::array<std::uint64_t, kMaxChangeCount + 1>> seen_changes_;
  std::vector<Entry> entries_;
};

class DigPlanner {
 public:
  DigPlanner(MoveRules& rules, NodeCounter& nodes)
      : rules_(rules), problem_(rules), nodes_(nodes), node_limit_(nodes.get_count() + kHoleNodeLimit) {
    for (const Waypoint& waypoint : problem_.waypoints()) {
      if (waypoint.is_required || waypoint.key_lock != Waypoint::kNoLock)
        targets_.push_back(waypoint.cell_index);
    }
  }

  SearchResult run() {
    if (!update_hub()) return {};
    const auto is_touched = [&](int cell_index) { return hub_->is_touched_from_start(cell_index); };
    if (!problem_.goals().empty() && std::ranges::none_of(problem_.goals(), is_touched))
      targets_.push_back(problem_.goals().front());
    for (const int window_size : kWindowSizes) {
      // One script can bring another target's window within reach.
      int script_count = add_scripts(window_size);
      if (script_count > 0) script_count += add_scripts(window_size);
      if (script_count == 0) continue;
      const auto is_missed = [&](const Waypoint& waypoint) {
        return waypoint.is_required && !is_touched(waypoint.cell_index);
      };
      if (std::ranges::any_of(problem_.waypoints(), is_missed)) continue;
      if (SearchResult result = OrderSearch(problem_, nodes_).run(); result.end == SearchResult::End::won)
        return result;
    }
    return {};
  }

 private:
  [[nodiscard]] bool is_limit_reached() const {
    return !nodes_.has_limit() && nodes_.get_count() > node_limit_;
  }

  bool update_hub() {
    const auto graph = build_graph(rules_, nodes_.has_limit() ? kMaxVertexCount : kHoleNodeLimit);
    if (!graph) return false;
    nodes_.add_nodes(std::ssize(graph->nodes));
    hub_.emplace(*graph, rules_.terrain().cell_count());
    return true;
  }

  /// Returns how many it added.
  int add_scripts(int window_size) {
    int script_count = 0;
    for (const int target : targets_) {
      if (is_limit_reached()) break;
      if (hub_->is_touched_within_hub(target)) continue;
      const auto script = HoleSearch(problem_, *hub_, target, window_size).run(nodes_);
      if (!script || (!script->leads_to_hub && hub_->is_touched_from_hub(target))) continue;
      if (rules_.add_script(script->source_index, script->steps) && update_hub()) ++script_count;
    }
    return script_count;
  }

  MoveRules& rules_;
  SearchProblem problem_;
  NodeCounter& nodes_;
  std::int64_t node_limit_;
  std::vector<int> targets_;  ///< Cell indices.
  std::optional<HubMap> hub_;
};

}  // namespace

SearchResult search_with_holes(MoveRules& rules, NodeCounter& nodes) {
  return DigPlanner(rules, nodes).run();
}

}  // namespace levelscope::grid_model
