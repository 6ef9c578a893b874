#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope::sokoban {

const GameModel& get_model();

}  // namespace levelscope::sokoban
