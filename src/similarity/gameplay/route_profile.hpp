#pragma once

#include <array>
#include <cstdint>

#include "levelscope/play/solver.hpp"

namespace levelscope {

/// A route cut into segments of equal length. It holds displacements and rates, so neither the level's size
/// nor the route's position in it matters.
struct RouteProfile {
  static constexpr int kSegmentCount = 32;
  static constexpr int kDirectionCount = 4;
  /// The shares of the movement to the right, left, down and up; then, for each event, the square root of its
  /// count per cell travelled. 255 stands for 1.
  using Segment = std::array<std::uint8_t, kDirectionCount + event::kCount>;

  std::array<Segment, kSegmentCount> segments{};
  bool is_won = false;
};

/// `wrap_width` is the level's width if its left and right edges join, and else 0.
RouteProfile make_route_profile(const Trajectory& trajectory, bool is_won, int wrap_width);

/// The mean difference of aligned segments under dynamic time warping, plus 1 if only one route wins.
/// Symmetric, and 0 for equal profiles.
double compute_route_distance(const RouteProfile& a, const RouteProfile& b);

}  // namespace levelscope
