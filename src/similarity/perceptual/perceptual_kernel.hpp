#pragma once

#include <cstddef>
#include <span>

#include "similarity/perceptual/perceptual_features.hpp"

namespace levelscope::perceptual {

/// How many levels one is held against at once.
inline constexpr std::size_t kPanel = 32;

/// The points of kPanel levels, side by side: coordinates[axis * kPanel + k], and each one's squared length.
struct Panel {
  const double* coordinates;
  const double* squares;
};

/// Adds `weight` times the distance from the point, whose squared length is `square`, to each of the panel's.
/// Everything under the root is an integer below 2^53, so every instruction set gives the same bits.
void add_panel_distances(std::span<const Coordinate> point, double square, const Panel& panel, double weight,
                         double* sums);

/// The same bits for a term with one axis, without the square root, which takes most of the time.
void add_panel_gaps(double coordinate, const double* coordinates, double weight, double* sums);

}  // namespace levelscope::perceptual
