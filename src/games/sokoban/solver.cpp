#include "games/sokoban/solver.hpp"

#include <algorithm>

#include "games/sokoban/matching.hpp"
#include "games/sokoban/search.hpp"
#include "games/sokoban/state.hpp"
#include "levelscope/core/error.hpp"

namespace levelscope::sokoban {
namespace {

std::string describe_cell(Cell cell) { return format_text("column {}, row {}", cell.column, cell.row); }

/// The verdict that needs no search, if there is one.
std::optional<SolveResult> check_layout(const Layout& layout, const Board* board) {
  using enum Verdict;
  if (layout.boxes.size() != layout.goals.size() || layout.boxes.empty()) {
    return make_unsearched_result(
        unwinnable, "box count",
        format_text("the level has {} box{} and {}", layout.boxes.size(),
                    layout.boxes.size() == 1 ? "" : "es", format_count(layout.goals.size(), "goal")));
  }
  if (layout.players.size() != 1)
    return make_unsearched_result(undecided, "no start",
                                  format_text("the level has {} players, expected 1", layout.players.size()));
  if (!layout.enclosed_cells.empty()) {
    const Cell cell = layout.enclosed_cells.front();
    return make_unsearched_result(
        unwinnable, "out of reach",
        format_text("the {} at {} is walled off from the player",
                    std::ranges::contains(layout.boxes, cell) ? "box" : "goal", describe_cell(cell)),
        cell);
  }
  if (board == nullptr) {
    return make_unsearched_result(undecided, "budget",
                                  format_text("the board has over {} squares", Board::kMaxSquareCount));
  }
  if (const std::vector<DeadBox> dead = list_dead_boxes(*board); !dead.empty()) {
    return make_unsearched_result(
        unwinnable, "dead box",
        format_text("the box at {} {}", describe_cell(dead.front().cell),
                    dead.front().is_frozen ? "is frozen off the goals (freeze deadlock)"
                                           : "cannot be pushed to any goal (dead square)"),
        dead.front().cell);
  }
  if (Matching(board->goal_distances, board->boxes.size()).assign_boxes(board->boxes) >=
      Matching::kInfeasible)
    return make_unsearched_result(unwinnable, "deadlock",
                                  "the boxes cannot each reach a goal of their own (matching deadlock)");
  return std::nullopt;
}

/// The time of a node grows with the square of the number of boxes.
std::int64_t get_default_node_limit(const Board& board) {
  constexpr double kNodeLimit = 1'000'000;
  constexpr double kMaxBoxesAtFullLimit = 16;
  const double share = std::min(kMaxBoxesAtFullLimit / static_cast<double>(board.boxes.size()), 1.0);
  return static_cast<std::int64_t>(kNodeLimit * share * share);
}

double count_box_changes(const Board& board, std::span<const Push> pushes) {
  int change_count = 0;
  int latest_box = -1;
  for (const Push push : pushes) {
    if (push.box != latest_box) ++change_count;
    latest_box = push.box + board.get_offset(push.direction);
  }
  return change_count;
}

Cell find_unplaced_box(const Board& board, std::span<const Push> pushes) {
  std::vector<Square> boxes = board.boxes;
  for (const Push push : pushes) *std::ranges::find(boxes, push.box) += board.get_offset(push.direction);
  return board.get_cell(*std::ranges::find(boxes, 0, [&](Square box) { return board.is_goal[box]; }));
}

class SokobanSolver final : public Solver {
 public:
  SokobanSolver(const Game& game, const PlayOptions& options)
      : game_(game), rules_(game), max_nodes_(options.max_nodes) {
    if (const std::string_view objective = options.get_choice("objective"); !objective.empty())
      rules_.minimizes_moves = objective == "moves";
  }

  [[nodiscard]] SolveResult solve_level(const Level& level, const SolveRequest& /*request*/) const override {
    const Layout layout(level, game_, rules_);
    const std::shared_ptr<const Board> board = make_board(layout);
    SolutionStats stats;
    if (board) {
      const auto floor_count = static_cast<double>(layout.interior.size());
      stats.dead_square_share =
          1 - (static_cast<double>(std::ranges::count(board->is_live, 1)) / floor_count);
    }
    std::optional<SolveResult> result = reject_unknown_tile(level, game_);
    if (!result) result = check_layout(layout, board.get());
    if (!result) result = search_board(board, stats);
    result->details = stats;
    return *std::move(result);
  }

 private:
  [[nodiscard]] PushPlan find_plan(const Board& board) const {
    const std::int64_t max_nodes = max_nodes_.value_or(get_default_node_limit(board));
    PushPlan plan = search_pushes(board, max_nodes);
    if (!rules_.minimizes_moves || plan.status != PushPlan::Status::solved) return plan;
    const PushPlan shortest = search_moves(board, max_nodes - plan.node_count);
    plan.node_count += shortest.node_count;
    plan.is_optimal = shortest.is_optimal;
    if (shortest.is_optimal) plan.pushes = shortest.pushes;
    return plan;
  }

  SolveResult search_board(const std::shared_ptr<const Board>& board, SolutionStats& stats) const {
    const PushPlan plan = find_plan(*board);
    SokobanState state(board, true);
    SolveResult result{.playability = plan.progress,
                       .trajectory = state.apply_pushes(plan.pushes),
                       .is_optimal = plan.is_optimal,
                       .expanded_node_count = static_cast<double>(plan.node_count)};
    result.step_count = static_cast<double>(result.trajectory.actions.size());
    if (plan.status == PushPlan::Status::solved) {
      assert_precondition(state.get_status() == GameStatus::won, "the solution replays");
      result.verdict = Verdict::won;
      result.reason = plan.pushes.empty()
                          ? "won: every box starts on a goal"
                          : format_text("won in {} push{} and {}{}", plan.pushes.size(),
                                        plan.pushes.size() == 1 ? "" : "es",
                                        format_count(result.trajectory.actions.size(), "move"),
                                        plan.is_optimal ? "" : ", perhaps not the fewest");
      stats.push_count = static_cast<double>(plan.pushes.size());
      stats.move_count = result.step_count;
      stats.box_change_count = count_box_changes(*board, plan.pushes);
      return result;
    }
    const Cell box = find_unplaced_box(*board, plan.pushes);
    const bool is_proved = plan.status == PushPlan::Status::exhausted;
    result.verdict = is_proved ? Verdict::unwinnable : Verdict::undecided;
    result.obstacle = is_proved ? "deadlock" : "budget";
    result.stop = get_center(box);
    result.reason =
        format_text("{}; the best attempt leaves the box at {} off the goals",
                    is_proved ? "every order of pushes ends in a deadlock"
                              : "the search reached its limit of " + format_count(plan.node_count, "node"),
                    describe_cell(box));
    return result;
  }

  const Game& game_;
  SokobanRules rules_;
  std::optional<std::int64_t> max_nodes_;
};

}  // namespace

std::unique_ptr<Solver> create_sokoban_solver(const Game& game, const PlayOptions& options) {
  return std::make_unique<SokobanSolver>(game, options);
}

bool is_balanced(const Layout& layout) {
  return layout.players.size() == 1 && !layout.boxes.empty() && layout.boxes.size() == layout.goals.size() &&
         layout.enclosed_cells.empty();
}

std::shared_ptr<const Board> make_board(const Layout& layout) {
  if (layout.players.empty() || Board::count_squares(layout) > Board::kMaxSquareCount) return nullptr;
  return std::make_shared<const Board>(layout);
}

std::vector<DeadBox> list_dead_boxes(const Board& board) {
  std::vector<std::uint8_t> has_box(board.get_square_count());
  for (const Square box : board.boxes) has_box[box] = 1;
  std::vector<DeadBox> dead;
  for (const Square box : board.boxes) {
    if (board.is_goal[box] != 0) continue;
    if (board.is_live[box] == 0 || board.is_freeze_deadlock(has_box, box))
      dead.push_back({board.get_cell(box), board.is_live[box] != 0});
  }
  return dead;
}

}  // namespace levelscope::sokoban
