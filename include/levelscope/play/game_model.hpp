#pragma once

#include <functional>
#include <map>
#include <span>

#include "levelscope/core/parameter.hpp"
#include "levelscope/game/defects.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/play/state.hpp"

namespace levelscope {

class GameModel;
class SimulatedPlayer;  // play/players.hpp

enum class Skill { novice, intermediate, expert };

struct PlayOptions {
  /// The node limit for one level. By default the model's.
  std::optional<std::int64_t> max_nodes;
  /// Values of the models' own parameters, such as {"agent", "baumgarten"} or {"time_limit", "20"}.
  std::map<std::string, std::string, std::less<>> parameters;
  /// If set, it plays every game in place of the game's own model.
  std::shared_ptr<const GameModel> external_model;
  /// Seconds for one level of a solver command.
  std::optional<double> solver_timeout;
  /// Of the simulated players. By default intermediate, and the model's number.
  std::optional<Skill> skill;
  std::optional<int> player_count;

  /// Empty if the parameter is not set.
  [[nodiscard]] std::string_view get_choice(std::string_view name) const;
  [[nodiscard]] std::optional<int> get_integer(std::string_view name) const;
};

/// An entry of PlayOptions::parameters: one of `choices`, or without those an integer.
struct ModelParameter {
  std::string name;
  std::string meaning;
  std::vector<std::string> choices;
  std::string value_name;
  int min = 0;
  int max = 0;
  bool affects_solver = true;
  /// Set for a parameter that `replay` takes: its value there unless it is given.
  std::optional<std::string> replay_default;
};

using ResultFunction = std::function<double(const Level&, const SolveResult&)>;

/// A column of `play`.
struct ResultColumn {
  std::string name;
  ResultFunction compute;
};

/// A metric of the suite `agent`. The fields are those of Metric.
struct ResultMetric {
  std::string name;
  std::string meaning;
  std::string unit;
  std::string direction;
  std::string source;
  double max = std::numeric_limits<double>::infinity();
  ResultFunction compute;
};

/// How the page draws a sprite that is no tile of the level.
struct SpriteKind {
  std::string name;
  std::string color;
  std::string shape;  ///< An SVG path in the unit square.
};

/// A defect that takes the game's rules to find. It is also a metric.
struct DefectInfo {
  std::string name;
  std::string meaning;
};

struct GameInfo {
  std::string type;  ///< The `type` of [simulator] that selects the model.
  /// For a model of the user's, where its verdicts come from, such as "command python bot.py".
  std::string source;
  std::vector<ModelParameter> parameters;
  std::vector<std::string> obstacles;  ///< The values of SolveResult::obstacle.
  std::vector<ResultColumn> columns;
  std::vector<ResultMetric> metrics;
  std::vector<DefectInfo> defects;
  std::vector<SpriteKind> sprite_kinds;
  /// A sentence that qualifies every verdict, if the model only approximates the game.
  std::string caveat;
  /// If true, start and goal tiles are optional markers, which generators do not learn as content.
  bool has_optional_markers = false;
  bool has_states = true;
};

/// The rules of a game, or of a family of games that their files configure. Shared between threads.
class GameModel {
 public:
  virtual ~GameModel() = default;

  [[nodiscard]] virtual const GameInfo& get_info() const = 0;
  /// A sentence for the report on how the game's levels were played.
  [[nodiscard]] virtual std::string describe_method(const Game& game, const PlayOptions& options) const = 0;
  /// Whether the solver that `options` select reads `max_nodes`, `solver_timeout` or one of
  /// GameInfo::parameters.
  [[nodiscard]] virtual bool uses_parameter(std::string_view name, const PlayOptions& /*options*/) const {
    return name != "solver_timeout";
  }

  /// Throws Error if the game file or the options do not suit the model. `game` must outlive the solver.
  [[nodiscard]] virtual std::unique_ptr<Solver> create_solver(const Game& game,
                                                              const PlayOptions& options) const = 0;
  /// A state for each start that the player may choose. None if there is no start, or the model has no
  /// states.
  [[nodiscard]] virtual std::vector<std::unique_ptr<State>> create_initial_states(
      const Level& level, const Game& game, const PlayOptions& options) const = 0;

  /// For a level that `result` wins. By default a player that knows only the states; null without those.
  [[nodiscard]] virtual std::unique_ptr<SimulatedPlayer> create_player(const Level& level, const Game& game,
                                                                       const PlayOptions& options,
                                                                       const SolveResult& result) const;

  /// Each is one of GameInfo::defects, or one that the game file declares without rules.
  [[nodiscard]] virtual std::vector<Defect> find_defects(const Level& /*level*/, const Game& /*game*/) const {
    return {};
  }

  /// The `buttons` of `play`.
  [[nodiscard]] virtual std::string format_actions(std::span<const Action> actions) const = 0;
  /// The reverse. Errors name `source` and the line.
  [[nodiscard]] virtual std::vector<Action> parse_actions(std::string_view text,
                                                          std::string_view source) const = 0;
};

/// The result of a level that is not won and needed no search.
SolveResult make_unsearched_result(Verdict verdict, std::string obstacle, std::string reason,
                                   std::optional<Cell> stop = {});

/// An `undecided` result if the level has a symbol that the game lacks, whose meaning would be a guess.
std::optional<SolveResult> reject_unknown_tile(const Level& level, const Game& game);
inline constexpr const char* kUnknownTileObstacle = "unknown tile";

/// Calls `parse_token` on each word of `text`. If that returns false, throws an Error that ends in `syntax`.
void parse_action_tokens(std::string_view text, std::string_view source, std::string_view syntax,
                         const std::function<bool(std::string_view token)>& parse_token);

}  // namespace levelscope
