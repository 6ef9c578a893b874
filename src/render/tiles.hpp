#pragma once

#include "levelscope/render/render.hpp"

namespace levelscope {

/// Throws Error unless tiles can be drawn this many pixels wide.
void check_tile_size(int tile_size);

/// The image of one tile, `size` pixels square.
Image draw_tile(const Symbol& symbol, const Game& game, int size, TileStyle style);

}  // namespace levelscope
