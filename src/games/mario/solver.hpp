#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope::mario {

inline constexpr const char* kBadStartObstacle = "bad start";

std::unique_ptr<Solver> create_mario_solver(const Game& game, const PlayOptions& options);

}  // namespace levelscope::mario
