#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope {

std::span<const GameModel* const> list_game_models();

/// The options' external model, else the one that the game file selects, else null. Throws an Error with the
/// file's line if it selects an unknown type.
const GameModel* find_game_model(const Game& game, const PlayOptions& options = {});
/// The same, but throws an Error with the remedy if the game has no model.
const GameModel& get_game_model(const Game& game, const PlayOptions& options = {});

inline bool can_play(const Game& game, const PlayOptions& options = {}) {
  return find_game_model(game, options) != nullptr;
}

/// The obstacle of a level whose verdict depends on padded cells.
inline constexpr const char* kPaddingObstacle = "padding";
/// That of a hexagonal or staggered map.
inline constexpr const char* kStaggeredObstacle = "grid shape";
/// Every value that the column `obstacle` can have under these options.
std::vector<std::string> list_obstacles(const PlayOptions& options);

/// The parameters of every model's solver, `max_nodes`, and those that select a solver of the user's.
Parameters list_parameters(PlayOptions& options);
/// The parameters that `replay` takes.
Parameters list_replay_parameters(PlayOptions& options);

/// Throws an Error that names an option that is out of range, or that the solver of none of `games` uses.
void validate_play_options(const PlayOptions& options, const std::vector<GamePtr>& games);

}  // namespace levelscope
