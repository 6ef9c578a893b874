#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "games/grid/move_rules.hpp"

namespace levelscope::grid_model {

/// Counts the nodes that the searches of one level expand.
class NodeCounter {
 public:
  struct LimitReached : std::exception {};

  explicit NodeCounter(std::optional<std::int64_t> limit = {}) : limit_(limit) {}
  /// Throws LimitReached if the count would pass the limit.
  void add_nodes(std::int64_t count) {
    count_ += count;
    if (!limit_ || count_ <= *limit_) return;
    count_ = *limit_;
    throw LimitReached();
  }
  [[nodiscard]] std::int64_t get_count() const { return count_; }
  [[nodiscard]] bool has_limit() const { return limit_.has_value(); }

 private:
  std::optional<std::int64_t> limit_;
  std::int64_t count_ = 0;
};

/// What a flood does at a node that it finds.
enum class Visit {
  pass,    ///< Enters it and expands it.
  halt,    ///< Enters it without expanding it.
  refuse,  ///< Does not enter it.
  finish,  ///< Enters it and ends the flood.
};

enum class FloodOrder {
  by_steps,  ///< Breadth-first, so each path is a shortest one.
  /// In a game with abilities, moves that use up an air jump, the dash or reach are delayed. Most of their
  /// targets are dominated by then. In any other game it equals `by_steps`.
  by_cost,
};

/// A search over MoveRules, nearest first, that skips dominated nodes. It finds the same cells and resting
/// nodes as a full search. A rerun costs only what it reaches.
class Flood {
 public:
  struct Entry {
    Node node;
    int parent : 31 = 0;  ///< An index into entries(); its own for a source.
    bool is_halted : 1 = false;
  };

  /// `rules` must be searchable.
  Flood(const MoveRules& rules, NodeCounter& nodes, FloodOrder order = FloodOrder::by_cost);

  /// Returns whether `visit` finished the flood, which was then at the last of entries(). Throws
  /// NodeCounter::LimitReached, also past kMaxEntryCount entries.
  template <typename Visitor>
  bool run(std::span<const Node> sources, Abilities abilities, const Visitor& visit) {
    clear();
    const auto finishes_at = [&](Node node, int parent) {
      const Visit choice = visit(node);
      if (choice == Visit::refuse) return false;
      if (get_entry_count() == kMaxEntryCount) throw NodeCounter::LimitReached();
      rules_.mark_dominated(node, &marks_[get_first_mark(node)]);
      entries_.emplace_back(node, parent, choice == Visit::halt);
      return choice == Visit::finish;
    };
    for (const Node source : sources) {
      if (is_new(source) && finishes_at(source, get_entry_count())) return true;
    }
    for (int index = 0, time = 0; index < get_entry_count() || delayed_count_ > 0; ++time) {
      for (const int layer_end = get_entry_count(); index < layer_end; ++index) {
        if (entries_[index].is_halted) continue;
        nodes_.add_nodes(1);
        std::span<Move> moves = rules_.list_moves(entries_[index].node, abilities, move_buffer_);
        if (!delayed_.empty()) moves = delay_moves(moves, index, time);
        for (const Move& move : moves) {
          if (is_new(move.target) && finishes_at(move.target, index)) return true;
        }
      }
      if (delayed_count_ == 0) continue;
      std::vector<Entry>& due = delayed_[time % delayed_.size()];
      for (const Entry& entry : due) {
        if (is_new(entry.node) && finishes_at(entry.node, entry.parent)) return true;
      }
      delayed_count_ -= due.size();
      due.clear();
    }
    return false;
  }

  /// Nearest first.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// Within a visitor, the index that the visited node gets.
  [[nodiscard]] int get_entry_count() const { return static_cast<int>(entries_.size()); }
  /// From a source to an entry, both included.
  [[nodiscard]] std::vector<Node> get_path_to(int entry_index) const;
  [[nodiscard]] std::vector<Node> get_path_to_last() const { return get_path_to(get_entry_count() - 1); }

 private:
  static constexpr int kMaxEntryCount = 1 << 25;

  [[nodiscard]] std::size_t get_first_mark(Node node) const {
    return static_cast<std::size_t>(node.cell_index) * class_count_;
  }
  [[nodiscard]] bool is_new(Node node) const {
    return marks_[get_first_mark(node) + rules_.get_class(node)] <= node.reach;
  }
  void clear();
  /// Queues those of an entry's moves that are delayed, and returns the others.
  std::span<Move> delay_moves(std::span<Move> moves, int index, int time);

  const MoveRules& rules_;
  NodeCounter& nodes_;
  int class_count_;
  /// By cell index and class: 1 + the highest reach that has been entered or is dominated; 0 for none.
  std::vector<std::uint8_t> marks_;
  std::vector<Entry> entries_;
  std::vector<std::vector<Entry>> delayed_;  ///< By time modulo its size. Empty if nothing is delayed.
  std::size_t delayed_count_ = 0;
  std::vector<Move> move_buffer_;
};

}  // namespace levelscope::grid_model
