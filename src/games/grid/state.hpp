#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope::grid_model {

/// Under the strict approximation, so a win from one of them is a real one.
std::vector<std::unique_ptr<State>> create_grid_states(const Level& level, const Game& game);

}  // namespace levelscope::grid_model
