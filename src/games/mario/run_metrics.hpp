#pragma once

#include "levelscope/play/game_model.hpp"

namespace levelscope::mario {

std::vector<ResultColumn> list_run_columns();
std::vector<ResultMetric> list_run_metrics();

}  // namespace levelscope::mario
