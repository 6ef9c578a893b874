// The four symmetry scores of Berns et al. 2024, "Not All the Same: Understanding and Informing Similarity
// Estimation in Tile-Based Video Games". Their diagonals pair the wrong cells where width and height differ
// by an odd number; these use a central square for any shape.
#include "levelscope/metrics/symmetry.hpp"

#include <algorithm>

#include "metrics/structure/cell_counts.hpp"

namespace levelscope {
namespace {

struct MirrorMatches {
  std::size_t equal = 0;
  std::size_t pairs = 0;
};

MirrorMatches match_left_with_right(const KindGrid& grid) {
  const int half = grid.width / 2;
  MirrorMatches matches{.pairs = static_cast<std::size_t>(half) * grid.height};
  for (std::size_t start = 0; start < grid.cells.size(); start += grid.width) {
    const std::uint16_t* first = &grid.cells[start];
    const std::uint16_t* last = first + grid.width - 1;
    unsigned equal = 0;
    for (int offset = 0; offset < half; ++offset) equal += first[offset] == last[-offset] ? 1 : 0;
    matches.equal += equal;
  }
  return matches;
}

MirrorMatches match_top_with_bottom(const KindGrid& grid) {
  const std::size_t width = grid.width;
  MirrorMatches matches{.pairs = grid.height / 2 * width};
  for (int row = 0; row < grid.height / 2; ++row) {
    matches.equal +=
        count_equal(&grid.cells[row * width], &grid.cells[(grid.height - 1 - row) * width], width);
  }
  return matches;
}

MirrorMatches match_across_diagonal(const KindGrid& grid, bool flipped) {
  const int side = std::min(grid.width, grid.height);
  const int left = (grid.width - side) / 2;
  const int top = (grid.height - side) / 2;
  const auto at = [&](int row, int column) {
    const int x = flipped ? grid.width - 1 - left - column : left + column;
    return grid.cells[static_cast<std::size_t>(top + row) * grid.width + x];
  };
  MirrorMatches matches{.pairs = static_cast<std::size_t>(side) * (side - 1) / 2};
  for (int row = 0; row < side; ++row) {
    for (int column = row + 1; column < side; ++column)
      matches.equal += at(row, column) == at(column, row) ? 1 : 0;
  }
  return matches;
}

}  // namespace

double symmetry(const KindGrid& grid, Mirror mirror) {
  const MirrorMatches matches = mirror == Mirror::horizontal ? match_left_with_right(grid)
                                : mirror == Mirror::vertical
                                    ? match_top_with_bottom(grid)
                                    : match_across_diagonal(grid, mirror == Mirror::diagonal_backward);
  return matches.pairs == 0 ? 1 : static_cast<double>(matches.equal) / matches.pairs;
}

}  // namespace levelscope
