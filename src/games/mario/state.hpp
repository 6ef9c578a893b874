#pragma once

#include "levelscope/games/mario/world.hpp"
#include "levelscope/play/game_model.hpp"

namespace levelscope::mario {

/// An action is a Buttons value.
std::unique_ptr<State> create_mario_state(const Level& level, const Game& game, const PlayOptions& options);

/// The bodies that no tile stands for, in the order of Kind from `bullet` on.
std::vector<SpriteKind> list_sprite_kinds();

}  // namespace levelscope::mario
