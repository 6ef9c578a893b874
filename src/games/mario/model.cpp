#include "games/mario/model.hpp"

#include <ranges>

#include "games/mario/level_rows.hpp"
#include "games/mario/players/player.hpp"
#include "games/mario/run_metrics.hpp"
#include "games/mario/solver.hpp"
#include "games/mario/state.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_file_entry.hpp"
#include "levelscope/games/mario/run.hpp"

namespace levelscope::mario {
namespace {

constexpr int kMaxRunCount = 1000;

class MarioModel final : public GameModel {
 public:
  [[nodiscard]] const GameInfo& get_info() const override { return info_; }

  [[nodiscard]] std::string describe_method(const Game& /*game*/, const PlayOptions& options) const override {
    const std::string agent = options.get_choice("agent") == "baumgarten"
                                  ? format_text("Baumgarten's agent ({} a level)",
                                                format_count(options.get_integer("runs").value_or(1), "run"))
                                  : "the planner";
    const std::optional<int> seconds = options.get_integer("time_limit");
    const std::string time_limit = !seconds        ? "a time limit that grows with their size"
                                   : *seconds == 0 ? "no time limit"
                                                   : format_text("a time limit of {} s", *seconds);
    const int padding = get_start_padding(options);
    return format_text(
        "Mario levels were played on the simulator by {}, with {}{}.", agent, time_limit,
        padding > 0 ? format_text(", from {} of added ground", format_count(padding, "column")) : "");
  }

  [[nodiscard]] bool uses_parameter(std::string_view name, const PlayOptions& options) const override {
    return name == "runs" ? options.get_choice("agent") == "baumgarten"
                          : GameModel::uses_parameter(name, options);
  }

  [[nodiscard]] std::unique_ptr<Solver> create_solver(const Game& game,
                                                      const PlayOptions& options) const override {
    game.simulator_table->allow_keys({"type", "border"});
    return create_mario_solver(game, options);
  }

  [[nodiscard]] std::vector<std::unique_ptr<State>> create_initial_states(
      const Level& level, const Game& game, const PlayOptions& options) const override {
    std::vector<std::unique_ptr<State>> states;
    states.push_back(create_mario_state(level, game, options));
    return states;
  }

  [[nodiscard]] std::unique_ptr<SimulatedPlayer> create_player(const Level& level, const Game& game,
                                                               const PlayOptions& options,
                                                               const SolveResult& result) const override {
    return create_mario_player(level, game, options, result.trajectory.actions);
  }

  [[nodiscard]] std::vector<Defect> find_defects(const Level& level, const Game& game) const override {
    const std::optional<Defect> defect = find_start_defect(LevelRows(level, game, 0));
    return defect ? std::vector{*defect} : std::vector<Defect>();
  }

  [[nodiscard]] std::string format_actions(std::span<const Action> actions) const override {
    return format_buttons(std::vector<Buttons>(actions.begin(), actions.end()));
  }

  [[nodiscard]] std::vector<Action> parse_actions(std::string_view text,
                                                  std::string_view source) const override {
    return parse_buttons(text, source) | std::ranges::to<std::vector<Action>>();
  }

 private:
  GameInfo info_{
      .type = "mario",
      .parameters =
          {{.name = "agent",
            .meaning = "Who plays Mario levels: our planner, or the agent that most papers use",
            .choices = {"planner", "baumgarten"}},
           {.name = "time_limit",
            .meaning =
                "Whole seconds of Mario's game time, 0 for no limit; a solver's default grows with the level",
            .value_name = "S",
            .max = kMaxSeconds,
            .replay_default = "0"},
           {.name = "pad_start",
            .meaning = "Columns of flat ground to add before a Mario level, as a run-up",
            .value_name = "N",
            .max = kMaxPaddingWidth,
            .replay_default = "0"},
           {.name = "runs",
            .meaning = "Runs of Baumgarten's agent to average",
            .min = 1,
            .max = kMaxRunCount},
           {.name = "mode",
            .meaning = "How Mario starts",
            .choices = {"small", "large", "fire"},
            .affects_solver = false,
            .replay_default = "small"}},
      .obstacles = {"no footing", "gap", "wall", "clock", "enemy", "budget", kBadStartObstacle},
      .columns = list_run_columns(),
      .metrics = list_run_metrics(),
      .defects = {{kBlockedStart,
                   "1 if the player starts inside a solid tile, or the first column has no room."},
                  {kStartAtFinish, "1 if the player starts at or past the finish."}},
      .sprite_kinds = list_sprite_kinds(),
      .has_optional_markers = true};
};

}  // namespace

const GameModel& get_model() {
  static const MarioModel kModel;
  return kModel;
}

}  // namespace levelscope::mario
