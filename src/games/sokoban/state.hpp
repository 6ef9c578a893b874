#pragma once

#include "games/sokoban/board.hpp"
#include "levelscope/play/state.hpp"

namespace levelscope::sokoban {

/// An action is a direction, plus this flag if it pushes a box: the capital letters of LURD.
inline constexpr Action kPushFlag = kDirectionCount;

class SokobanState final : public State {
 public:
  /// The indices of the model's sprite kinds, as Frame::Sprite::appearance has them.
  static constexpr int kBoxSprite = -1;
  static constexpr int kPlacedBoxSprite = -2;
  static constexpr int kGoalSprite = -3;

  /// Unless `is_winnable`, no position counts as won: boxes or goals lie outside the board.
  SokobanState(std::shared_ptr<const Board> board, bool is_winnable);

  [[nodiscard]] std::unique_ptr<State> clone_state() const override {
    return std::make_unique<SokobanState>(*this);
  }
  [[nodiscard]] GameStatus get_status() const override;
  void list_legal_actions(std::vector<Action>& actions) const override;
  void apply_action(Action action) override;
  void append_key(std::string& key) const override;
  [[nodiscard]] double estimate_cost_to_goal() const override;
  [[nodiscard]] Point get_position() const override { return get_center(board_->get_cell(player_)); }
  [[nodiscard]] Events get_events() const override { return events_; }
  [[nodiscard]] Frame get_frame() const override;

  /// In the order of Board::boxes.
  [[nodiscard]] const std::vector<Square>& get_boxes() const { return boxes_; }

  /// Walks by a shortest way to each push and makes it.
  Trajectory apply_pushes(std::span<const Push> pushes);

 private:
  std::shared_ptr<const Board> board_;
  bool is_winnable_;
  Events events_ = 0;
  Square player_;
  std::vector<Square> boxes_;  ///< Each box keeps its index.
  std::vector<std::uint8_t> has_box_;
};

}  // namespace levelscope::sokoban
