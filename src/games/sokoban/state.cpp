#include "games/sokoban/state.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "games/sokoban/matching.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/varint.hpp"

namespace levelscope::sokoban {

SokobanState::SokobanState(std::shared_ptr<const Board> board, bool is_winnable)
    : board_(std::move(board)),
      is_winnable_(is_winnable),
      player_(board_->player),
      boxes_(board_->boxes),
      has_box_(board_->get_square_count()) {
  for (const Square box : boxes_) has_box_[box] = 1;
}

GameStatus SokobanState::get_status() const {
  if (is_winnable_ && std::ranges::all_of(boxes_, [&](Square box) { return board_->is_goal[box] != 0; }))
    return GameStatus::won;
  std::vector<Action> actions;
  list_legal_actions(actions);
  return actions.empty() ? GameStatus::lost : GameStatus::running;
}

void SokobanState::list_legal_actions(std::vector<Action>& actions) const {
  actions.clear();
  for (int direction = 0; direction < kDirectionCount; ++direction) {
    const int next = player_ + board_->get_offset(direction);
    const bool is_push = has_box_[next] != 0;
    const int entered = is_push ? next + board_->get_offset(direction) : next;
    if (board_->is_floor[entered] != 0 && has_box_[entered] == 0)
      actions.push_back(direction + (is_push ? kPushFlag : 0));
  }
}

void SokobanState::apply_action(Action action) {
  const int offset = board_->get_offset(static_cast<int>(action % kPushFlag));
  player_ += offset;
  assert_precondition(board_->is_floor[player_] != 0 && (has_box_[player_] != 0) == (action >= kPushFlag),
                      "the action is legal");
  events_ = action < kPushFlag ? 0 : event::kPush;
  if (action < kPushFlag) return;
  std::swap(has_box_[player_], has_box_[player_ + offset]);
  *std::ranges::find(boxes_, player_) += offset;
}

void SokobanState::append_key(std::string& key) const {
  append_varint(key, player_);
  for (std::size_t square = 0; square < has_box_.size(); ++square) {
    if (has_box_[square] != 0) append_varint(key, static_cast<std::int64_t>(square));
  }
}

double SokobanState::estimate_cost_to_goal() const {
  const int cost = is_winnable_ ? Matching(board_->goal_distances, boxes_.size()).assign_boxes(boxes_)
                                : Matching::kInfeasible;
  return cost < Matching::kInfeasible ? cost : std::numeric_limits<double>::infinity();
}

Frame SokobanState::get_frame() const {
  Frame frame;
  const auto clear_square = [&](Square square) {
    frame.cleared_cells.push_back(board_->get_cell(square));
    if (board_->is_goal[square] != 0)
      frame.sprites.push_back({kGoalSprite, get_center(board_->get_cell(square))});
  };
  clear_square(board_->player);
  std::ranges::for_each(board_->boxes, clear_square);
  for (const Square box : boxes_)
    frame.sprites.push_back(
        {board_->is_goal[box] != 0 ? kPlacedBoxSprite : kBoxSprite, get_center(board_->get_cell(box))});
  return frame;
}

Trajectory SokobanState::apply_pushes(std::span<const Push> pushes) {
  Trajectory trajectory{.positions = {get_position()}, .events = {0}};
  const auto take_action = [&](Action action) {
    apply_action(action);
    trajectory.actions.push_back(action);
    trajectory.positions.push_back(get_position());
    trajectory.events.push_back(events_);
  };
  std::vector<std::uint16_t> walks;
  for (const auto [box, direction] : pushes) {
    const auto behind = static_cast<Square>(box - board_->get_offset(direction));
    if (player_ != behind) board_->compute_walks(has_box_, behind, walks);
    while (player_ != behind) {
      assert_precondition(walks[player_] != DistanceTable::kUnreachable, "the player can reach each push");
      int step = 0;
      while (walks[player_ + board_->get_offset(step)] >= walks[player_]) ++step;
      take_action(step);
    }
    take_action(direction + kPushFlag);
  }
  return trajectory;
}

}  // namespace levelscope::sokoban
