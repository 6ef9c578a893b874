#include "games/sokoban/model.hpp"

#include <algorithm>

#include "games/sokoban/player.hpp"
#include "games/sokoban/solver.hpp"
#include "games/sokoban/state.hpp"

namespace levelscope::sokoban {
namespace {

constexpr std::string_view kActionLetters = "lurdLURD";

ResultFunction make_stat_getter(double SolutionStats::* field) {
  return [field](const Level&, const SolveResult& result) {
    return std::any_cast<const SolutionStats&>(result.details).*field;
  };
}

GameInfo make_sokoban_info() {
  constexpr const char* kBoxShape = "M0.1,0.1h0.8v0.8h-0.8Z";
  return {
      .type = "sokoban",
      .parameters = {{.name = "objective",
                      .meaning = "What a Sokoban solution minimises, unless the game file says otherwise",
                      .choices = {"pushes", "moves"}}},
      .obstacles = {"box count", "dead box", "deadlock", "out of reach", "no start", kUnknownTileObstacle,
                    "budget"},
      .columns = {{"pushes", make_stat_getter(&SolutionStats::push_count)}},
      .metrics = {{.name = "pushes",
                   .meaning = "The pushes of the solution. Empty unless won.",
                   .unit = "count",
                   .direction = "a longer solution",
                   .compute = make_stat_getter(&SolutionStats::push_count)},
                  {.name = "moves",
                   .meaning = "The steps of the solution, pushes included. Empty unless won.",
                   .unit = "count",
                   .direction = "a longer solution",
                   .compute = make_stat_getter(&SolutionStats::move_count)},
                  {.name = "box_changes",
                   .meaning =
                       "How often the solution starts to push another box than the last. Empty unless won.",
                   .unit = "count",
                   .direction = "more interleaved",
                   .compute = make_stat_getter(&SolutionStats::box_change_count)},
                  {.name = "dead_square_share",
                   .meaning = "Floor from which no pushes bring a box to a goal.",
                   .unit = "share of floor",
                   .direction = "less room for boxes",
                   .max = 1,
                   .compute = make_stat_getter(&SolutionStats::dead_square_share)}},
      .defects = {{"unequal_boxes_and_goals", "1 if the numbers of boxes and goals differ."},
                  {"dead_boxes", "Boxes that start on a dead square, frozen or walled off."},
                  {"open_border", "1 if the player can walk to the level's edge."},
                  {"starts_solved", "1 if every box starts on a goal."}},
      .sprite_kinds = {{"box", "#e69f00", kBoxShape},
                       {"box on a goal", "#009e73", kBoxShape},
                       {"goal", "#9fd8c4", "M0,0h1v1h-1Z"}}};
}

class SokobanModel final : public GameModel {
 public:
  [[nodiscard]] const GameInfo& get_info() const override { return info_; }

  [[nodiscard]] std::string describe_method(const Game& /*game*/,
                                            const PlayOptions& /*options*/) const override {
    return "Sokoban levels were solved by a search from both ends; unwinnable ones have a deadlock or were "
           "exhausted.";
  }

  [[nodiscard]] std::unique_ptr<Solver> create_solver(const Game& game,
                                                      const PlayOptions& options) const override {
    return create_sokoban_solver(game, options);
  }

  [[nodiscard]] std::vector<std::unique_ptr<State>> create_initial_states(
      const Level& level, const Game& game, const PlayOptions& /*options*/) const override {
    const Layout layout(level, game, SokobanRules(game));
    std::vector<std::unique_ptr<State>> states;
    if (auto board = make_board(layout))
      states.push_back(std::make_unique<SokobanState>(std::move(board), is_balanced(layout)));
    return states;
  }

  [[nodiscard]] std::unique_ptr<SimulatedPlayer> create_player(const Level& level, const Game& game,
                                                               const PlayOptions& /*options*/,
                                                               const SolveResult& result) const override {
    return create_sokoban_player(make_board(Layout(level, game, SokobanRules(game))),
                                 result.trajectory.actions);
  }

  [[nodiscard]] std::vector<Defect> find_defects(const Level& level, const Game& game) const override {
    const SokobanRules rules(game);
    const Layout layout(level, game, rules);
    std::vector<Defect> defects;
    if (layout.boxes.size() != layout.goals.size()) defects.push_back({"unequal_boxes_and_goals"});
    for (const Cell cell : layout.enclosed_cells) {
      if (std::ranges::contains(layout.boxes, cell)) defects.push_back({"dead_boxes", cell});
    }
    if (const std::shared_ptr<const Board> board = make_board(layout)) {
      for (const DeadBox& box : list_dead_boxes(*board)) defects.push_back({"dead_boxes", box.cell});
    }
    const auto on_edge = std::ranges::find_if(layout.interior, [&](Cell cell) {
      return cell.column == 0 || cell.row == 0 || cell.column == layout.width - 1 ||
             cell.row == layout.height - 1;
    });
    if (!rules.has_outer_wall && on_edge != layout.interior.end())
      defects.push_back({"open_border", *on_edge});
    if (!layout.boxes.empty() && layout.boxes == layout.goals) defects.push_back({"starts_solved"});
    return defects;
  }

  /// LURD: a letter for each step, in upper case for a push.
  [[nodiscard]] std::string format_actions(std::span<const Action> actions) const override {
    std::string text;
    for (const Action action : actions) text += kActionLetters[action];
    return text;
  }

  [[nodiscard]] std::vector<Action> parse_actions(std::string_view text,
                                                  std::string_view source) const override {
    std::vector<Action> actions;
    parse_action_tokens(text, source, "write the steps as l, u, r and d, and the pushes as L, U, R and D",
                        [&](std::string_view token) {
                          for (const char letter : token)
                            actions.push_back(static_cast<Action>(kActionLetters.find(letter)));
                          return token.find_first_not_of(kActionLetters) == std::string_view::npos;
                        });
    return actions;
  }

 private:
  GameInfo info_ = make_sokoban_info();
};

}  // namespace

const GameModel& get_model() {
  static const SokobanModel kModel;
  return kModel;
}

}  // namespace levelscope::sokoban
