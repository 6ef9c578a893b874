#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope::grid_model {

/// Plays by the game's [movement]. Each reason names the model, for which the verdict holds.
std::unique_ptr<Solver> create_grid_solver(const Game& game, std::optional<std::int64_t> max_nodes);

}  // namespace levelscope::grid_model
