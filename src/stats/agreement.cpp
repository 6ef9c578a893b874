// Cohen 1960 for kappa and its maximum; Pontius and Millones 2011 for quantity and allocation.

#include "levelscope/stats/agreement.hpp"

#include <algorithm>
#include <cmath>

namespace levelscope {

Agreement agreement(const RatingCounts& counts) {
  const auto& [first, second] = counts;
  const double total = first[0] + first[1] + second[0] + second[1];
  if (total == 0) return {};
  const double disagreement = (first[1] + second[0]) / total;
  Agreement result{.quantity = std::abs(first[1] - second[0]) / total,
                   .allocation = 2 * std::min(first[1], second[0]) / total};

  const double by_chance =
      ((first[0] + first[1]) * (first[1] + second[1]) + (second[0] + second[1]) * (first[0] + second[0])) /
      (total * total);
  if (by_chance == 0) return result;
  result.kappa = 1 - disagreement / by_chance;
  // With the margins fixed, only the disagreement in quantity cannot be removed.
  result.kappa_max = 1 - result.quantity / by_chance;
  result.unachieved = result.allocation / by_chance;
  return result;
}

}  // namespace levelscope
