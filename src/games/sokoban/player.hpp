#pragma once

#include "games/sokoban/board.hpp"
#include "levelscope/play/players.hpp"

namespace levelscope::sokoban {

/// `solution` must win on `board`, and outlive the player.
std::unique_ptr<SimulatedPlayer> create_sokoban_player(std::shared_ptr<const Board> board,
                                                       std::span<const Action> solution);

}  // namespace levelscope::sokoban
