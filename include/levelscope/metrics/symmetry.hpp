#pragma once

#include "levelscope/game/game.hpp"

namespace levelscope {

/// Horizontal compares left with right, vertical top with bottom. Forward compares cell (r, c) with (c, r),
/// and backward does so after a left-right flip.
enum class Mirror { horizontal, vertical, diagonal_forward, diagonal_backward };

/// The share of mirrored cell pairs that match (Berns et al. 2024). The diagonals use the central square.
/// A level too thin to have a pair is its own mirror image, and scores 1.
double symmetry(const KindGrid& grid, Mirror mirror);

}  // namespace levelscope
