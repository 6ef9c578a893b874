#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <queue>
#include <tuple>

#include "levelscope/core/context.hpp"
#include "levelscope/play/state.hpp"
#include "levelscope/play/state_table.hpp"

// The generic search: A* over any State, with every action at cost 1.

namespace levelscope {

struct SearchOptions {
  std::int64_t max_nodes = 0;
  /// If false, the estimates only order the search: they prune nothing and prove no win shortest.
  bool is_estimate_admissible = true;
};

struct SearchOutcome {
  Verdict verdict = Verdict::undecided;
  /// The win, or else the way to the state with the lowest estimate.
  std::vector<Action> actions;
  bool is_optimal = false;
  double progress = 0;  ///< The share by which `actions` lower the estimate.
  std::int64_t node_count = 0;
  std::size_t state_count = 0;
};

/// Replays the outcome on `start`, and words the reason. Its obstacles are kSearchObstacles.
SolveResult make_search_result(State& start, const SearchOutcome& outcome);
inline constexpr std::array kSearchObstacles{"out of reach", "budget"};

/// `ConcreteState` has the members of State and is copied by value, so a final class makes no virtual call.
template <std::copyable ConcreteState>
class StateSearch {
 public:
  explicit StateSearch(SearchOptions options) : options_(options) {}

  SearchOutcome search_from(const ConcreteState& start) && {
    add_state(start, {});
    std::vector<Action> actions;
    while (outcome_.verdict != Verdict::won && !open_.empty()) {
      const OpenEntry entry = open_.top();
      open_.pop();
      const ConcreteState state = std::move(open_states_[entry.slot]);
      free_slots_.push_back(entry.slot);
      if (entry.cost > nodes_[entry.id].cost) continue;
      if (outcome_.node_count >= options_.max_nodes || is_memory_full()) return finish_search();
      if (++outcome_.node_count % kCancellationInterval == 0) throw_if_cancelled();
      state.list_legal_actions(actions);
      for (const Action action : actions) {
        ConcreteState child = state;
        child.apply_action(action);
        add_state(std::move(child), {action, entry.id, entry.cost + 1});
        if (outcome_.verdict == Verdict::won) break;
      }
    }
    if (outcome_.verdict != Verdict::won) outcome_.verdict = Verdict::unwinnable;
    return finish_search();
  }

 private:
  static constexpr std::int64_t kCancellationInterval = 1024;
  static constexpr std::size_t kMaxByteCount = std::size_t{512} << 20U;

  struct Node {
    Action action = 0;
    StateTable::Id parent = 0;
    std::uint32_t cost = 0;
  };
  struct OpenEntry {
    double priority;
    std::uint32_t cost;
    StateTable::Id id;
    std::uint32_t slot;
    /// The queue's top is the lowest priority, then the highest cost, then the oldest state.
    bool operator<(const OpenEntry& other) const {
      return std::tie(other.priority, cost, other.id) < std::tie(priority, other.cost, id);
    }
  };

  /// A state is assumed to own about as many bytes as its key has.
  [[nodiscard]] bool is_memory_full() const {
    constexpr std::size_t kBytesPerState = sizeof(Node) + sizeof(OpenEntry) + 32;
    return (2 * table_.get_byte_count()) + (nodes_.size() * kBytesPerState) +
               (open_states_.size() * sizeof(ConcreteState)) >
           kMaxByteCount;
  }

  void add_state(ConcreteState state, Node node) {
    const GameStatus status = state.get_status();
    if (status == GameStatus::lost) return;
    if (status == GameStatus::won) {
      // A running state's estimate counts as at least 1, so no open state leads to a shorter win.
      outcome_.verdict = Verdict::won;
      best_node_ = node;
      return;
    }
    key_.clear();
    state.append_key(key_);
    const auto [id, is_new] = table_.insert(key_);
    if (is_new) nodes_.push_back(node);
    if (!is_new && (node.cost >= nodes_[id].cost || !options_.is_estimate_admissible)) return;
    nodes_[id] = node;
    const double estimate = std::max(1.0, state.estimate_cost_to_goal());
    if (id == 0) initial_estimate_ = min_estimate_ = estimate;
    has_estimates_ |= estimate > 1;
    if (estimate < min_estimate_ || !has_estimates_)
      std::tie(min_estimate_, best_node_) = std::pair(estimate, node);
    if (std::isinf(estimate) && options_.is_estimate_admissible) return;
    if (free_slots_.empty()) {
      free_slots_.push_back(static_cast<std::uint32_t>(open_states_.size()));
      open_states_.push_back(std::move(state));
    } else {
      open_states_[free_slots_.back()] = std::move(state);
    }
    open_.push({node.cost + estimate, node.cost, id, free_slots_.back()});
    free_slots_.pop_back();
  }

  SearchOutcome finish_search() {
    for (Node node = best_node_; node.cost > 0; node = nodes_[node.parent])
      outcome_.actions.push_back(node.action);
    std::ranges::reverse(outcome_.actions);
    outcome_.is_optimal =
        outcome_.verdict == Verdict::won && (options_.is_estimate_admissible || !has_estimates_);
    outcome_.progress = std::isfinite(initial_estimate_) ? 1 - (min_estimate_ / initial_estimate_) : 0;
    outcome_.state_count = table_.size();
    return std::move(outcome_);
  }

  SearchOptions options_;
  SearchOutcome outcome_;
  StateTable table_;
  std::vector<Node> nodes_;  ///< By id.
  std::priority_queue<OpenEntry> open_;
  std::vector<ConcreteState> open_states_;
  std::vector<std::uint32_t> free_slots_;
  std::string key_;
  Node best_node_;
  double initial_estimate_ = 1;
  double min_estimate_ = 1;
  bool has_estimates_ = false;
};

}  // namespace levelscope
