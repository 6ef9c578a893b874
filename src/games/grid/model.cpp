#include "games/grid/model.hpp"

#include <algorithm>
#include <array>

#include "games/grid/actions.hpp"
#include "games/grid/soft_locks.hpp"
#include "games/grid/solver.hpp"
#include "games/grid/state.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_file_entry.hpp"

namespace levelscope::grid_model {
namespace {

/// The words of the actions from kDigLeft on.
constexpr std::array<std::string_view, 3> kDigWords = {"dig-left", "dig-right", "wait"};

void validate_game(const Game& game) {
  if (!game.simulator_table) return;
  game.simulator_table->allow_keys({"type"});
  if (!game.movement) game.simulator_table->reject("the type \"grid\" needs a [movement] table");
}

class GridModel final : public GameModel {
 public:
  [[nodiscard]] const GameInfo& get_info() const override { return info_; }

  [[nodiscard]] std::string describe_method(const Game& game, const PlayOptions& /*options*/) const override {
    return format_text(
        "{} levels were searched on the grid, so their verdicts hold for the movement that the game file "
        "declares.",
        game.name);
  }

  [[nodiscard]] std::unique_ptr<Solver> create_solver(const Game& game,
                                                      const PlayOptions& options) const override {
    validate_game(game);
    return create_grid_solver(game, options.max_nodes);
  }

  [[nodiscard]] std::vector<std::unique_ptr<State>> create_initial_states(
      const Level& level, const Game& game, const PlayOptions& /*options*/) const override {
    validate_game(game);
    return create_grid_states(level, game);
  }

  /// The game file declares these defects, not GameInfo, because each game opts in.
  [[nodiscard]] std::vector<Defect> find_defects(const Level& level, const Game& game) const override {
    if (!game.defects || !game.defects->includes_soft_locks()) return {};
    const SoftLocks soft_locks = find_soft_locks(make_kind_grid(level, game), *game.movement);
    std::vector<Defect> defects;
    defects.reserve(soft_locks.cells.size() + 1);
    for (const Cell cell : soft_locks.cells) defects.push_back({kSoftLocks, cell});
    if (!soft_locks.is_complete) defects.push_back({kSoftLocksUndecided});
    return defects;
  }

  /// A word for each step, with a letter for each cell that it covers: "R R UR D".
  [[nodiscard]] std::string format_actions(std::span<const Action> actions) const override {
    std::string text;
    for (const Action action : actions) {
      if (!text.empty()) text += ' ';
      if (action >= kDigLeft) {
        text += kDigWords.at(action - kDigLeft);
        continue;
      }
      const Cell step = decode_step(action);
      text.append(std::abs(step.row), step.row < 0 ? 'U' : 'D')
          .append(std::abs(step.column), step.column < 0 ? 'L' : 'R');
    }
    return text;
  }

  [[nodiscard]] std::vector<Action> parse_actions(std::string_view text,
                                                  std::string_view source) const override {
    std::vector<Action> actions;
    const auto parse_token = [&](std::string_view token) {
      const std::string letters = to_lower_case(token);
      if (const auto* word = std::ranges::find(kDigWords, letters); word != kDigWords.end()) {
        actions.push_back(kDigLeft + (word - kDigWords.begin()));
        return true;
      }
      const auto count = [&](char letter) { return static_cast<int>(std::ranges::count(letters, letter)); };
      actions.push_back(encode_step({count('r') - count('l'), count('d') - count('u')}));
      return letters.find_first_not_of("udlr") == std::string::npos;
    };
    parse_action_tokens(
        text, source,
        "write each step as U, D, L or R, or such as UR for a diagonal, and separate steps by white space",
        parse_token);
    return actions;
  }

 private:
  GameInfo info_{
      .type = "grid",
      .obstacles = {"no footing", "budget", "no start", "no goal", "door", "one way", "out of reach"},
      .caveat = "This holds for the movement that the game file declares."};
};

}  // namespace

const GameModel& get_model() {
  static const GridModel kModel;
  return kModel;
}

}  // namespace levelscope::grid_model
