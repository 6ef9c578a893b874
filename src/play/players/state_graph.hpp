#pragma once

#include <ranges>

#include "levelscope/play/state.hpp"
#include "levelscope/play/state_table.hpp"

namespace levelscope {

/// The states of a level and the steps between them, generated on demand. Node 0 is the start.
class StateGraph {
 public:
  using Id = StateTable::Id;
  struct Node {
    GameStatus status = GameStatus::running;
    Point position;
    Events events = 0;  ///< Like the next, of the step by which it was first reached.
    Id parent = 0;
    float estimate = 0;
    std::uint32_t first_edge = 0;
    std::uint32_t edge_count = 0;
    std::unique_ptr<State> state;  ///< Null once it is expanded, and if the game has ended.
  };
  struct Edge {
    Action action = 0;
    Id target = 0;
  };

  explicit StateGraph(std::unique_ptr<State> start) { add_node(std::move(start), 0); }

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Node& get_node(Id id) const { return nodes_[id]; }
  [[nodiscard]] Edge get_edge(std::uint32_t index) const { return edges_[index]; }

  /// The indices of the node's edges, which stay valid as the graph grows.
  auto expand_node(Id id) {
    if (const std::unique_ptr<State> state = std::move(nodes_[id].state)) {
      state->list_legal_actions(actions_);
      nodes_[id].first_edge = static_cast<std::uint32_t>(edges_.size());
      nodes_[id].edge_count = static_cast<std::uint32_t>(actions_.size());
      for (const Action action : actions_) {
        std::unique_ptr<State> child = state->clone_state();
        child->apply_action(action);
        edges_.push_back({action, add_node(std::move(child), id)});
      }
    }
    return std::views::iota(nodes_[id].first_edge, nodes_[id].first_edge + nodes_[id].edge_count);
  }

 private:
  Id add_node(std::unique_ptr<State> state, Id parent) {
    const GameStatus status = state->get_status();
    key_.assign(1, static_cast<char>(status));
    state->append_key(key_);
    const auto [id, is_new] = table_.insert(key_);
    if (!is_new) return id;
    Node& node = nodes_.emplace_back(status, state->get_position(), state->get_events(), parent);
    if (status == GameStatus::running) {
      node.estimate = static_cast<float>(std::max(0.0, state->estimate_cost_to_goal()));
      node.state = std::move(state);
    }
    return id;
  }

  StateTable table_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Action> actions_;
  std::string key_;
};

}  // namespace levelscope
