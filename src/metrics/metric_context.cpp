#include "levelscope/metrics/metric_context.hpp"

namespace levelscope {

const KindGrid& MetricContext::grid() {
  if (!grid_) grid_ = make_kind_grid(level_, game_);
  return *grid_;
}

const SolveResult& MetricContext::get_solve_result() {
  if (!result_) result_ = play(level_, game_, play_options_, request_);
  return *result_;
}

}  // namespace levelscope
