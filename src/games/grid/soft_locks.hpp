#pragma once

#include <vector>

#include "levelscope/game/game_rules.hpp"

namespace levelscope::grid_model {

struct SoftLocks {
  std::vector<Cell> cells;  ///< In reading order.
  bool is_complete = true;  ///< False if the search reached its limit.
};

/// The cells in which a run first rests with no win left. The run keeps to the strict approximation, and the
/// loss is proved in the relaxed one. A level that is proved unwinnable has none. If one run reaches a cell
/// with fewer required items than another, and otherwise the same inventory, only the first is followed from
/// there.
SoftLocks find_soft_locks(const KindGrid& grid, const Movement& movement);

}  // namespace levelscope::grid_model
