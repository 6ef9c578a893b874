#pragma once

#include "levelscope/play/players.hpp"

namespace levelscope::mario {

/// `solution` must win. The arguments must outlive the player.
std::unique_ptr<SimulatedPlayer> create_mario_player(const Level& level, const Game& game,
                                                     const PlayOptions& options,
                                                     std::span<const Action> solution);

}  // namespace levelscope::mario
