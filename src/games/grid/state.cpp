#include "games/grid/state.hpp"

#include <algorithm>

#include "games/grid/digging.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/varint.hpp"

namespace levelscope::grid_model {
namespace {

/// The members refer to each other, so it is never moved.
struct SharedProblem {
  SharedProblem(const Level& level, const Game& game)
      : movement(game.movement),
        grid(make_kind_grid(level, game)),
        terrain(grid, *movement),
        rules(terrain, Jumps::arcs),
        problem(rules) {}
  std::shared_ptr<const Movement> movement;
  KindGrid grid;
  Terrain terrain;
  MoveRules rules;
  SearchProblem problem;
};

/// A step names a cell but no phase of a jump, so the state holds every node that the steps so far can have
/// led to. All of them lie in one cell. From a dig action until the next wait, a DigState replaces them.
class GridState final : public State {
 public:
  GridState(std::shared_ptr<const SharedProblem> shared, Node start)
      : shared_(std::move(shared)), nodes_{start}, inventory_(shared_->problem) {
    inventory_.enter_cell(start.cell_index);
  }

  [[nodiscard]] std::unique_ptr<State> clone_state() const override {
    return std::make_unique<GridState>(*this);
  }

  [[nodiscard]] GameStatus get_status() const override {
    if (inventory_.wins_at(get_cell_index())) return GameStatus::won;
    std::vector<Action> actions;
    list_legal_actions(actions);
    return actions.empty() ? GameStatus::lost : GameStatus::running;
  }

  void list_legal_actions(std::vector<Action>& actions) const override {
    actions.clear();
    for_each_successor([&](Action action, Node) {
      if (!std::ranges::contains(actions, action)) actions.push_back(action);
    });
    for (const Action action : DigState::kActions) {
      if (find_dig_target(action)) actions.push_back(action);
    }
  }

  void apply_action(Action action) override {
    const Node from = get_first_node();
    std::vector<Node> successors;
    if (const std::optional<int> target = find_dig_target(action)) {
      if (!digging_) digging_.emplace(get_cell_index());
      digging_->apply_action(shared_->terrain, action, *target);
      if (action == kWaitForHoles) {
        successors.push_back({digging_->cell_index()});
        digging_.reset();
      }
    } else {
      for_each_successor([&](Action step, Node node) {
        if (step == action) successors.push_back(node);
      });
      assert_precondition(!successors.empty(), "the action is legal");
      std::ranges::sort(successors);
      successors.erase(std::ranges::unique(successors).begin(), successors.end());
    }
    nodes_ = std::move(successors);
    events_ = take_step(inventory_, from, get_first_node());
  }

  void append_key(std::string& key) const override {
    for (const bool is_taken : inventory_.taken_flags()) key += static_cast<char>(is_taken);
    append_varint(key, get_cell_index());
    append_varint(key, std::ssize(nodes_));
    for (const Node node : nodes_) append_varint(key, shared_->rules.get_phase(node));
    if (!digging_) return;
    for (const auto [cell_index, age] : digging_->holes()) {
      append_varint(key, cell_index);
      append_varint(key, age);
    }
  }

  [[nodiscard]] Point get_position() const override {
    return get_center(shared_->terrain.get_cell(get_cell_index()));
  }

  [[nodiscard]] Events get_events() const override { return events_; }

  [[nodiscard]] Frame get_frame() const override {
    Frame frame;
    for (const int index : shared_->problem.list_contacts(get_cell_index()))
      frame.cleared_cells.push_back(
          shared_->terrain.get_cell(shared_->problem.waypoints()[index].cell_index));
    return frame;
  }

 private:
  [[nodiscard]] Node get_first_node() const {
    return digging_ ? Node{digging_->cell_index()} : nodes_.front();
  }
  [[nodiscard]] int get_cell_index() const { return get_first_node().cell_index; }

  template <typename Visitor>
  void for_each_successor(const Visitor& visit) const {
    std::vector<Move> buffer;
    for (const Node node : nodes_) {
      for (const Move& move : shared_->rules.list_moves(node, inventory_.abilities(), buffer)) {
        if (inventory_.get_effect(move.target.cell_index) != Inventory::Effect::blocked)
          visit(shared_->rules.get_action(node, move.target), move.target);
      }
    }
  }

  /// None unless the action is a legal one of a DigState, or starts one.
  [[nodiscard]] std::optional<int> find_dig_target(Action action) const {
    if (shared_->movement->hole_steps == 0 || !std::ranges::contains(DigState::kActions, action))
      return std::nullopt;
    if (!digging_ && !(is_dig(action) && nodes_.front().is_resting())) return std::nullopt;
    const auto target = digging_.value_or(DigState(get_cell_index())).find_target(shared_->terrain, action);
    const bool is_under_item =
        target && is_dig(action) &&
        inventory_.get_effect(*target - shared_->terrain.stride()) != Inventory::Effect::none;
    return is_under_item ? std::nullopt : target;
  }

  std::shared_ptr<const SharedProblem> shared_;
  std::vector<Node> nodes_;  ///< Ascending; empty while digging.
  std::optional<DigState> digging_;
  Inventory inventory_;
  Events events_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<State>> create_grid_states(const Level& level, const Game& game) {
  const auto shared = std::make_shared<const SharedProblem>(level, game);
  if (!shared->problem.has_objective()) return {};
  std::vector<std::unique_ptr<State>> states;
  for (const Node start : shared->problem.starts())
    states.push_back(std::make_unique<GridState>(shared, start));
  return states;
}

}  // namespace levelscope::grid_model
