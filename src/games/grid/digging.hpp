#pragma once

#include <array>
#include <optional>

#include "games/grid/search_problem.hpp"

// Digging one hole at a time, in a game with Movement::hole_steps. The trenches of MoveRules are the special
// case that needs no timing.
namespace levelscope::grid_model {

/// The player and the holes, from a first dig until kWaitForHoles.
class DigState {
 public:
  static constexpr std::array<Action, 7> kActions = {encode_step({1, 0}),
                                                     encode_step({-1, 0}),
                                                     encode_step({0, -1}),
                                                     encode_step({0, 1}),
                                                     kDigRight,
                                                     kDigLeft,
                                                     kWaitForHoles};
  struct Hole {
    int cell_index = 0;
    int age = 0;  ///< In steps.
    auto operator<=>(const Hole&) const = default;
  };

  explicit DigState(int cell_index) : cell_index_(cell_index) {}

  /// The cell that the action enters, digs or waits in; none if the action is illegal. It ignores items, but
  /// no hole can be dug under one.
  [[nodiscard]] std::optional<int> find_target(const Terrain& terrain, Action action) const;
  /// `target_index` is the result of find_target.
  void apply_action(const Terrain& terrain, Action action, int target_index);

  [[nodiscard]] int cell_index() const { return cell_index_; }
  /// Oldest first, with those that are closing.
  [[nodiscard]] std::span<const Hole> holes() const { return {holes_.data(), hole_count_}; }

 private:
  enum class Brick { whole, open, closing };
  static constexpr std::size_t kMaxHoleCount = 20;

  [[nodiscard]] Brick get_brick(const Terrain& terrain, int cell_index) const;
  [[nodiscard]] bool can_enter(const Terrain& terrain, int cell_index) const;

  int cell_index_;
  std::uint32_t hole_count_ = 0;
  std::array<Hole, kMaxHoleCount> holes_{};
};

constexpr bool is_dig(Action action) { return action == kDigLeft || action == kDigRight; }

/// Searches for a win that digs single holes where trenches do not lead to an item or back. It is incomplete,
/// so any end but `won` proves nothing. `rules` must allow scripts, and gets those that the route uses.
SearchResult search_with_holes(MoveRules& rules, NodeCounter& nodes);

}  // namespace levelscope::grid_model
