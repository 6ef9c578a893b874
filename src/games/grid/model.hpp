#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope::grid_model {

const GameModel& get_model();

}  // namespace levelscope::grid_model
