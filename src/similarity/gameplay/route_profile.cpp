#include "similarity/gameplay/route_profile.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace levelscope {
namespace {

constexpr int kSegmentCount = RouteProfile::kSegmentCount;
constexpr int kDirectionCount = RouteProfile::kDirectionCount;
constexpr double kFeatureScale = 255;
/// The most segments by which the alignment may shift.
constexpr int kMaxShift = 6;

using Amounts = std::array<double, std::tuple_size_v<RouteProfile::Segment>>;

struct RouteStep {
  Amounts amounts{};  ///< Cells in each direction, and the count of each event.
  double length = 0;
};

std::vector<RouteStep> list_route_steps(const Trajectory& trajectory, int wrap_width) {
  /// The length of a step that has an event but no movement.
  constexpr double kMinEventLength = 0.25;
  std::vector<RouteStep> steps;
  for (std::size_t index = 1; index < trajectory.positions.size(); ++index) {
    double dx = trajectory.positions[index].x - trajectory.positions[index - 1].x;
    const double dy = trajectory.positions[index].y - trajectory.positions[index - 1].y;
    if (wrap_width > 0) dx = std::remainder(dx, wrap_width);
    RouteStep step{{std::max(dx, 0.0), std::max(-dx, 0.0), std::max(dy, 0.0), std::max(-dy, 0.0)},
                   std::abs(dx) + std::abs(dy)};
    const Events events = index < trajectory.events.size() ? trajectory.events[index] : 0;
    for (int bit = 0; bit < event::kCount; ++bit) step.amounts[kDirectionCount + bit] = (events >> bit) & 1;
    if (events != 0) step.length = std::max(step.length, kMinEventLength);
    if (step.length > 0) steps.push_back(step);
  }
  return steps;
}

int compute_segment_difference(const RouteProfile::Segment& a, const RouteProfile::Segment& b) {
  int sum = 0;
  // As a loop, this compiles to one sum-of-absolute-differences instruction.
#pragma GCC unroll 1
  for (std::size_t index = 0; index < a.size(); ++index) sum += std::abs(a[index] - b[index]);
  return sum;
}

}  // namespace

RouteProfile make_route_profile(const Trajectory& trajectory, bool is_won, int wrap_width) {
  RouteProfile profile{.is_won = is_won};
  const std::vector<RouteStep> steps = list_route_steps(trajectory, wrap_width);
  if (steps.empty()) return profile;
  const double segment_length =
      std::transform_reduce(steps.begin(), steps.end(), 0.0, std::plus(), std::mem_fn(&RouteStep::length)) /
      kSegmentCount;

  std::array<Amounts, kSegmentCount> rates{};
  double end = 0;  // In segments.
  for (const RouteStep& step : steps) {
    const double start = end;
    end += step.length / segment_length;
    for (auto segment = static_cast<int>(start); segment < std::min<double>(end, kSegmentCount); ++segment) {
      const double overlap = std::min<double>(end, segment + 1) - std::max<double>(start, segment);
      for (std::size_t index = 0; index < step.amounts.size(); ++index)
        rates[segment][index] += step.amounts[index] * overlap / step.length;
    }
  }
  for (int segment = 0; segment < kSegmentCount; ++segment) {
    for (std::size_t index = 0; index < rates[segment].size(); ++index) {
      const double rate = std::clamp(rates[segment][index], 0.0, 1.0);
      profile.segments[segment][index] = static_cast<std::uint8_t>(
          std::lround(kFeatureScale * (index < kDirectionCount ? rate : std::sqrt(rate))));
    }
  }
  return profile;
}

double compute_route_distance(const RouteProfile& a, const RouteProfile& b) {
  constexpr int kUnreachable = 1 << 28;
  // costs[k] aligns the segments of `a` so far with the first k of `b`. A diagonal step counts twice, so that
  // every alignment has the same total weight.
  std::array<int, kSegmentCount + 1> costs{};
  std::fill(costs.begin() + 1, costs.end(), kUnreachable);
  for (int row = 0; row < kSegmentCount; ++row) {
    const int first = std::max(row - kMaxShift, 0);
    const int last = std::min(row + kMaxShift, kSegmentCount - 1);
    int diagonal = costs[first];
    int left = costs[first] = kUnreachable;
    for (int column = first; column <= last; ++column) {
      const int difference = compute_segment_difference(a.segments[row], b.segments[column]);
      const int above = costs[column + 1];
      left = costs[column + 1] = std::min(std::min(diagonal + difference, above), left) + difference;
      diagonal = above;
    }
  }
  return (costs.back() / (2 * kSegmentCount * kFeatureScale)) + (a.is_won == b.is_won ? 0 : 1);
}

}  // namespace levelscope
