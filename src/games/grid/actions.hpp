#pragma once

#include "levelscope/play/solver.hpp"

namespace levelscope::grid_model {

/// A step is encoded as its offset in cells. Only portals and passages make it longer than one cell.
constexpr Action encode_step(Cell offset) { return (Action{offset.row} << 32) + offset.column; }
constexpr Cell decode_step(Action action) {
  const auto columns = static_cast<std::int32_t>(action);
  return {columns, static_cast<int>((action - columns) >> 32)};
}

// The actions of digging.hpp, beyond the offsets of any level.
inline constexpr Action kDigLeft = Action{1} << 60;
inline constexpr Action kDigRight = kDigLeft + 1;
inline constexpr Action kWaitForHoles = kDigLeft + 2;

}  // namespace levelscope::grid_model
