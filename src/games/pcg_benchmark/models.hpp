#pragma once

#include "levelscope/play/game_model.hpp"

// The two games of the PCG Benchmark (Khalifa et al. 2025) that no other model covers.

namespace levelscope::pcg_benchmark {

const GameModel& get_dave_model();
const GameModel& get_mini_dungeons_model();

}  // namespace levelscope::pcg_benchmark
