#pragma once

#include <vector>

#include "levelscope/core/table.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {

/// The table of `list games`: `game, alphabet_of, view, symbols, description`.
Table make_games_table(const std::vector<GamePtr>& games = list_builtin_games());

/// A game's legend, a row per kind that it can spell: `tile, symbols, roles, color`.
Table make_tiles_table(const Game& game);

}  // namespace levelscope
