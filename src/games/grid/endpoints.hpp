#pragma once

#include <vector>

#include "games/grid/terrain.hpp"

// Where a level starts and ends, as cell indices of its Terrain.
namespace levelscope::grid_model {

/// False if the level lacks the start tile, or the start's coordinates are outside it.
bool has_start(const Terrain& terrain);
/// The start's cell, or else the first start tile, or else the entries of the start's side.
std::vector<int> list_starts(const Terrain& terrain);

struct Goals {
  std::vector<int> cells;
  bool needs_all = false;
};
/// The goal's cell, or else the tiles that `goal_pick` selects, or else the goal's side or the farthest
/// cells.
Goals find_goals(const Terrain& terrain);

}  // namespace levelscope::grid_model
