#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/render/image.hpp"
#include "levelscope/similarity/perceptual.hpp"
#include "levelscope/similarity/tile_codes.hpp"

// For each term a level is a point, placed so that no two points are further apart than 1.
namespace levelscope::perceptual {

/// A coordinate of 1 is stored as this. Sums of integers do not depend on their order, so identical levels
/// are exactly 0 apart, and a pair's score does not change with how its tiles happen to be numbered.
inline constexpr double kUnit = 1 << 20;

struct Coordinate {
  std::uint32_t axis = 0;
  std::int32_t value = 0;
};
/// Axes that are not listed are 0.
using TermPoint = std::vector<Coordinate>;

/// In the order of kPerceptualTerms.
std::vector<TermPoint> tile_points(const Level& level, const CodedPalette& palette);
std::vector<TermPoint> image_points(const Image& image);

/// The point with these coordinates on axes 0, 1, 2...
TermPoint get_point_at(std::span<const double> coordinates);

/// The point of a distribution given by amounts, such that points lie the Hellinger distance apart.
/// It is the origin if all amounts are 0.
TermPoint distribution_point(Numbers amounts);

/// How much the middle counts: a parabola over `count` cells that falls to 0 at both ends.
Numbers compute_centre_weights(int count);

/// Averages a grid of `channels` values a cell over `side` x `side` equal areas, which may cut through cells.
template <typename Value>
Numbers pool(std::span<const Value> grid, int width, int height, int channels, int side) {
  // Calls add(area, cell, the cell's share of that area) along one axis.
  const auto for_overlaps = [side](std::int64_t cells, const auto& add) {
    for (std::int64_t area = 0; area < side; ++area) {
      for (std::int64_t cell = area * cells / side; cell * side < (area + 1) * cells; ++cell) {
        const auto overlap =
            std::min((cell + 1) * side, (area + 1) * cells) - std::max(cell * side, area * cells);
        add(area, cell, static_cast<double>(overlap) / cells);
      }
    }
  };
  const std::size_t stride = static_cast<std::size_t>(width) * channels;
  Numbers bands(side * stride);
  for_overlaps(height, [&](std::size_t band, std::size_t row, double share) {
    for (std::size_t at = 0; at < stride; ++at) bands[band * stride + at] += share * grid[row * stride + at];
  });
  Numbers pooled(static_cast<std::size_t>(side) * side * channels);
  for_overlaps(width, [&](std::size_t area, std::size_t column, double share) {
    for (int band = 0; band < side; ++band) {
      for (int channel = 0; channel < channels; ++channel) {
        pooled[(band * side + area) * channels + channel] +=
            share * bands[band * stride + column * channels + channel];
      }
    }
  });
  return pooled;
}

/// The layout terms compare this many areas in each direction.
inline constexpr int kLayoutSide = 4;

}  // namespace levelscope::perceptual
