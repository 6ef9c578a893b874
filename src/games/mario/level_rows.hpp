#pragma once

#include "levelscope/game/defects.hpp"
#include "levelscope/games/mario/tile_map.hpp"

namespace levelscope::mario {

/// A level in the framework's symbols, with the columns that the game file or the options add.
struct LevelRows {
  LevelRows(const Level& level, const Game& game, int start_padding);

  std::vector<std::string> rows;
  int padding_width = 0;  ///< On the left.
};

inline constexpr int kMaxPaddingWidth = 64;
inline constexpr const char* kBlockedStart = "blocked_start";
inline constexpr const char* kStartAtFinish = "start_at_finish";

/// Throws Error if the level exceeds the simulator's limits.
TileMap make_tile_map(const LevelRows& padded, const Level& level);

/// One of the two above, at the start's cell in the level.
std::optional<Defect> find_start_defect(const LevelRows& padded);

}  // namespace levelscope::mario
