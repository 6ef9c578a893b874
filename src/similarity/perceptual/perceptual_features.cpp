#include "similarity/perceptual/perceptual_features.hpp"

#include <cmath>
#include <numeric>

namespace levelscope::perceptual {

TermPoint get_point_at(std::span<const double> coordinates) {
  TermPoint point;
  point.reserve(coordinates.size());
  for (std::uint32_t axis = 0; axis < coordinates.size(); ++axis) {
    const auto value = static_cast<std::int32_t>(std::lround(coordinates[axis] * kUnit));
    if (value != 0) point.push_back({axis, value});
  }
  return point;
}

TermPoint distribution_point(Numbers amounts) {
  const double total = std::accumulate(amounts.begin(), amounts.end(), 0.0);
  if (total == 0) return {};
  for (double& amount : amounts) amount = std::sqrt(amount / total / 2);
  return get_point_at(amounts);
}

Numbers compute_centre_weights(int count) {
  Numbers weights(count);
  for (int cell = 0; cell < count; ++cell) weights[cell] = (cell + 0.5) * (count - cell - 0.5);
  return weights;
}

}  // namespace levelscope::perceptual
