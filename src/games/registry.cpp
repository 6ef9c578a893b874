#include "levelscope/games/registry.hpp"

#include <algorithm>
#include <ranges>

#include "games/grid/model.hpp"
#include "games/mario/model.hpp"
#include "games/pcg_benchmark/models.hpp"
#include "games/sokoban/model.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_file_entry.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/play/external.hpp"
#include "levelscope/system/subprocess.hpp"

namespace levelscope {

std::span<const GameModel* const> list_game_models() {
  static const std::vector<const GameModel*> kModels{
      &mario::get_model(),
      &grid_model::get_model(),
      &sokoban::get_model(),
      &pcg_benchmark::get_dave_model(),
      &pcg_benchmark::get_mini_dungeons_model(),
  };
  return kModels;
}

namespace {

Parameters list_model_parameters(PlayOptions& options, bool is_replay) {
  Parameters parameters;
  for (const GameModel* model : list_game_models()) {
    for (const ModelParameter& entry : model->get_info().parameters) {
      if (is_replay ? !entry.replay_default : !entry.affects_solver) continue;
      if (std::ranges::contains(parameters, entry.name, &Parameter::name)) continue;
      const ParsedField field{
          .assign_text = [&options,
                          &entry](const std::string& text) { options.parameters[entry.name] = text; },
          .choices = entry.choices,
          .default_text = is_replay               ? *entry.replay_default
                          : entry.choices.empty() ? ""
                                                  : entry.choices.front(),
          .is_integer = entry.choices.empty()};
      parameters.push_back(
          {entry.name, entry.meaning, field, entry.value_name, 1.0 * entry.min, 1.0 * entry.max});
    }
  }
  return parameters;
}

}  // namespace

const GameModel* find_game_model(const Game& game, const PlayOptions& options) {
  if (options.external_model) return options.external_model.get();
  if (game.simulator_type.empty()) return nullptr;
  std::vector<std::string> types;
  for (const GameModel* model : list_game_models()) {
    if (model->get_info().type == game.simulator_type) return model;
    types.push_back(model->get_info().type);
  }
  return list_game_models()[game.simulator_table->find("type")->choice("simulator", types)];
}

const GameModel& get_game_model(const Game& game, const PlayOptions& options) {
  if (const GameModel* model = find_game_model(game, options)) return *model;
  fail(
      "the game {} declares no movement or simulator, so its levels cannot be played; name another game with "
      "`game=`, use your own solver with `solver_command=` or `verdicts=`, or, if the player only walks and "
      "jumps, "
      "add a [movement] table to the game file",
      game.name);
}

std::vector<std::string> list_obstacles(const PlayOptions& options) {
  std::vector<const GameModel*> models(std::from_range, list_game_models());
  if (options.external_model) models.push_back(options.external_model.get());
  std::vector<std::string> obstacles;
  for (const GameModel* model : models) {
    for (const std::string& obstacle : model->get_info().obstacles) {
      if (!std::ranges::contains(obstacles, obstacle)) obstacles.push_back(obstacle);
    }
  }
  obstacles.insert(obstacles.end(), {kPaddingObstacle, kStaggeredObstacle});
  return obstacles;
}

Parameters list_parameters(PlayOptions& options) {
  Parameters parameters = list_model_parameters(options, false);
  parameters.push_back(
      {.name = "max_nodes",
       .meaning = "The node limit of the search: for a level, or for each step of Baumgarten's agent",
       .field = &options.max_nodes,
       .min = 1});
  const std::vector<std::string> skills{"novice", "intermediate", "expert"};
  const auto assign_skill = [&options, skills](const std::string& name) {
    options.skill = static_cast<Skill>(std::ranges::find(skills, name) - skills.begin());
  };
  parameters.push_back({"skill", "Of the simulated players behind `difficulty`",
                        ParsedField{assign_skill, skills, skills[1]}});
  parameters.push_back({"players", "Their runs of each level; by default 4 to 16, by game",
                        &options.player_count, "N", 1, 10'000});
  const auto assign_command = [&options](const std::string& line) {
    set_external_model(options, create_command_model(split_command_line(line)));
  };
  const auto assign_timeout = [&options](const std::string& text) {
    options.solver_timeout = parse_number(trim(text));
    if (!(options.solver_timeout > 0))
      fail("`solver_timeout=` must be a number of seconds above 0, got '{}'", text);
  };
  const auto assign_table = [&options](const std::string& path) {
    set_external_model(options, create_table_model(read_table(path), path));
  };
  parameters.append_range(Parameters{
      {.name = "solver_command",
       .meaning = "Your own solver: a program that answers each level with a line of JSON",
       .field = ParsedField{assign_command},
       .value_name = "CMD"},
      {.name = "solver_timeout",
       .meaning = "Seconds after which it is restarted, and the level undecided",
       .field =
           ParsedField{.assign_text = assign_timeout, .default_text = format_number(kDefaultSolverTimeout)},
       .value_name = "S"},
      {.name = "verdicts",
       .meaning = "Your own results: a table with the columns level and verdict",
       .field = ParsedField{assign_table},
       .value_name = "TABLE"}});
  return parameters;
}

Parameters list_replay_parameters(PlayOptions& options) { return list_model_parameters(options, true); }

void validate_play_options(const PlayOptions& options, const std::vector<GamePtr>& games) {
  if (options.max_nodes)
    require_within("`max_nodes=`", *options.max_nodes, 1, std::numeric_limits<double>::infinity());
  const auto require_used = [&](std::string_view name, bool is_declared_by_model) {
    const auto uses_parameter = [&](const GamePtr& game) {
      const GameModel* model = find_game_model(*game, options);
      return model != nullptr && model->uses_parameter(name, options) &&
             (!is_declared_by_model ||
              std::ranges::contains(model->get_info().parameters, name, &ModelParameter::name));
    };
    if (games.empty() || std::ranges::any_of(games, uses_parameter)) return;
    fail("`{}=` is not used by the {}; leave it out", name,
         options.external_model
             ? options.external_model->get_info().source
             : "solver of " +
                   join(games | std::views::transform(&Game::name) | std::ranges::to<std::vector>(), " or "));
  };
  for (const auto& [name, value] : options.parameters) {
    PlayOptions parsed;
    set_parameter(list_model_parameters(parsed, false), "play", name, value);
    if (parsed.get_choice(name) != value)
      fail("`{}=` must be spelled '{}', got '{}'", name, parsed.get_choice(name), value);
    require_used(name, true);
  }
  if (options.max_nodes) require_used("max_nodes", false);
  if (options.skill) require_used("skill", false);
  if (options.player_count) require_used("players", false);
  if (options.solver_timeout) require_used("solver_timeout", false);
  for (const GamePtr& game : games) {
    if (const GameModel* model = find_game_model(*game, options))
      std::ignore = model->create_solver(*game, options);
  }
}

}  // namespace levelscope
