#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "levelscope/play/solver.hpp"

namespace levelscope {

enum class GameStatus { running, won, lost };

/// What an animation shows besides the player.
struct Frame {
  struct Sprite {
    /// From 0, the index of the level's cell whose tile it looks like. From -1 down, GameInfo::sprite_kinds.
    std::int32_t appearance = 0;
    Point center;
  };
  std::vector<Sprite> sprites;
  /// Cells whose tile is gone. Those that an earlier frame has listed may be repeated or omitted.
  std::vector<Cell> cleared_cells;
};

/// One cell of a row of `replay`.
struct StepField {
  std::string_view column;
  std::variant<double, std::string> value;
};

/// A play of one level in progress. It does not refer to the Level that it was created from.
class State {
 public:
  virtual ~State() = default;

  [[nodiscard]] virtual std::unique_ptr<State> clone_state() const = 0;
  [[nodiscard]] virtual GameStatus get_status() const = 0;
  /// Replaces the contents of `actions`. The status must be `running`.
  virtual void list_legal_actions(std::vector<Action>& actions) const = 0;
  /// `action` must be legal.
  virtual void apply_action(Action action) = 0;
  /// Appends bytes that are equal only for states of this level that have the same futures. Proofs rely on
  /// it, so it must not be a hash.
  virtual void append_key(std::string& key) const = 0;
  /// A lower bound on the number of actions to a win; infinity if no win is left.
  [[nodiscard]] virtual double estimate_cost_to_goal() const { return 0; }

  /// The player's center; NaN in a user's game that has no positions.
  [[nodiscard]] virtual Point get_position() const = 0;
  /// Those of the latest action.
  [[nodiscard]] virtual Events get_events() const { return 0; }
  [[nodiscard]] virtual Frame get_frame() const { return {}; }
  /// The columns of `replay` after `step`, always the same ones. `buttons` is the text of the latest action.
  [[nodiscard]] virtual std::vector<StepField> describe_step(std::string buttons) const;
};

}  // namespace levelscope
