#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope::mario {

const GameModel& get_model();

}  // namespace levelscope::mario
