// The terms of `perceptual` that read tiles. They ask only whether two cells hold the same kind, so they know
// nothing of symbols, colours or roles.

#include <array>
#include <cmath>
#include <numeric>

#include "similarity/perceptual/perceptual_features.hpp"

namespace levelscope::perceptual {
namespace {

/// `variety` tells this many ranks of tiles apart, and lumps the rarer ones with the last.
constexpr std::size_t kVarietyRanks = 8;

/// A level whose cells count its own kinds from 0, so that two spellings of one kind are equal.
struct OwnKinds {
  int width = 0;
  int height = 0;
  std::vector<std::uint16_t> cells;
  CodedPalette codes;  ///< By kind.

  OwnKinds(const Level& level, const CodedPalette& palette)
      : width(level.width), height(level.height), cells(level.cells.size()), codes(palette) {
    std::ranges::sort(codes);
    codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
    std::vector<std::uint16_t> kinds;
    kinds.reserve(palette.size());
    for (const std::uint32_t code : palette)
      kinds.push_back(std::ranges::lower_bound(codes, code) - codes.begin());
    std::ranges::transform(level.cells, cells.begin(), [&](std::uint16_t symbol) { return kinds[symbol]; });
  }

  [[nodiscard]] const std::uint16_t* row(int index) const {
    return &cells[static_cast<std::size_t>(index) * width];
  }

  /// The point of a distribution over the kinds, on the axes that all levels share.
  [[nodiscard]] TermPoint point_of(Numbers amounts) const {
    TermPoint point = distribution_point(std::move(amounts));
    for (Coordinate& coordinate : point) coordinate.axis = codes[coordinate.axis];
    return point;
  }
};

/// The share of cells that differ from the one so many columns to the right and rows down.
double change_rate(const OwnKinds& grid, int right, int down) {
  const int columns = grid.width - std::abs(right);
  const int rows = grid.height - down;
  if (columns == 0 || rows == 0) return 0;
  int changes = 0;
  for (int row = 0; row < rows; ++row) {
    const std::uint16_t* from = grid.row(row) + std::max(-right, 0);
    const std::uint16_t* to = grid.row(row + down) + std::max(right, 0);
    for (int column = 0; column < columns; ++column) changes += from[column] != to[column];
  }
  return changes / (static_cast<double>(columns) * rows);
}

/// For each cell, how many of its four neighbours are of another kind.
std::vector<std::uint8_t> edge_counts(const OwnKinds& grid) {
  std::vector<std::uint8_t> edges(grid.cells.size());
  const auto count = [&](std::size_t first, std::size_t other, std::size_t length) {
    std::uint8_t* out = edges.data() + first;
    const std::uint16_t* own = grid.cells.data() + first;
    const std::uint16_t* beside = grid.cells.data() + other;
    for (std::size_t at = 0; at < length; ++at) out[at] += own[at] != beside[at];
  };
  const std::size_t width = grid.width;
  for (std::size_t first = 0; first < edges.size(); first += width) {
    count(first, first + 1, width - 1);
    count(first + 1, first, width - 1);
  }
  count(0, width, edges.size() - width);
  count(width, 0, edges.size() - width);
  return edges;
}

/// Sums over the cells of each kind.
struct KindTotals {
  Numbers cells;
  Numbers centre;
  Numbers edges;
};

KindTotals kind_totals(const OwnKinds& grid, const std::vector<std::uint8_t>& edges) {
  const Numbers across = compute_centre_weights(grid.width);
  const Numbers down = compute_centre_weights(grid.height);
  KindTotals totals{Numbers(grid.codes.size()), Numbers(grid.codes.size()), Numbers(grid.codes.size())};
  // Cells are summed a run at a time, since consecutive additions to one total wait for each other. All terms
  // are multiples of 1/16, so for levels of ordinary size the order of the additions does not matter.
  Numbers across_sums(grid.width + 1);
  std::partial_sum(across.begin(), across.end(), across_sums.begin() + 1);
  for (int row = 0; row < grid.height; ++row) {
    const std::uint16_t* kinds = grid.row(row);
    const std::uint8_t* row_edges = &edges[static_cast<std::size_t>(row) * grid.width];
    for (int first = 0, end = 0; first < grid.width; first = end) {
      const std::uint16_t kind = kinds[first];
      int edge_count = 0;
      for (; end < grid.width && kinds[end] == kind; ++end) edge_count += row_edges[end];
      totals.cells[kind] += end - first;
      totals.centre[kind] += down[row] * (across_sums[end] - across_sums[first]);
      totals.edges[kind] += edge_count;
    }
  }
  return totals;
}

TermPoint variety_point(Numbers cells) {
  std::ranges::sort(cells, std::greater());
  for (; cells.size() > kVarietyRanks; cells.pop_back()) cells[kVarietyRanks - 1] += cells.back();
  return distribution_point(std::move(cells));
}

TermPoint symmetry_point(const OwnKinds& grid) {
  int left_right = 0;
  int top_bottom = 0;
  for (int index = 0; index < grid.height; ++index) {
    const std::uint16_t* row = grid.row(index);
    const std::uint16_t* opposite = grid.row(grid.height - 1 - index);
    for (int column = 0; column < grid.width; ++column) {
      left_right += row[column] != row[grid.width - 1 - column];
      top_bottom += row[column] != opposite[column];
    }
  }
  // The root makes the first flaws in a symmetric level count most.
  const double scale = 0.5 / grid.cells.size();
  return get_point_at(std::array{std::sqrt(left_right * scale), std::sqrt(top_bottom * scale)});
}

}  // namespace

std::vector<TermPoint> tile_points(const Level& level, const CodedPalette& palette) {
  const OwnKinds grid(level, palette);
  const std::vector<std::uint8_t> edges = edge_counts(grid);
  KindTotals totals = kind_totals(grid, edges);
  for (double& amount : totals.edges) amount = std::sqrt(amount);

  const double sideways = change_rate(grid, 1, 0);
  const double straight = sideways + change_rate(grid, 0, 1);
  // Both diagonal steps cross a straight edge, but one of them runs along a stepped one.
  const double diagonal = change_rate(grid, 1, 1) + change_rate(grid, -1, 1);
  const double direction = straight > 0 ? sideways / straight : 0.5;
  const double squareness = straight > 0 ? std::min(diagonal / (2 * straight), 1.0) : 1;

  return {grid.point_of(std::move(totals.centre)),
          grid.point_of(std::move(totals.edges)),
          variety_point(std::move(totals.cells)),
          get_point_at(std::array{std::sqrt(straight / 2)}),
          distribution_point(pool<std::uint8_t>(edges, grid.width, grid.height, 1, kLayoutSide)),
          get_point_at(std::array{direction}),
          get_point_at(std::array{squareness}),
          symmetry_point(grid)};
}

}  // namespace levelscope::perceptual
