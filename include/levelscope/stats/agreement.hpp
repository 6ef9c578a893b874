#pragma once

#include <array>

#include "levelscope/core/table.hpp"

namespace levelscope {

/// How often two raters put an item into each pair of two categories: [first rater's][second rater's].
using RatingCounts = std::array<std::array<double, 2>, 2>;

/// The kappas are missing where both raters always name the same category, since chance then explains all.
struct Agreement {
  double kappa = kMissing;       ///< Cohen's: 0 at chance, 1 in full agreement.
  double kappa_max = kMissing;   ///< The kappa of the best table with the same margins.
  double unachieved = kMissing;  ///< kappa_max - kappa.
  double quantity = kMissing;    ///< The gap between the raters' shares of the first category.
  double allocation = kMissing;  ///< The share of items that they disagree on, less `quantity`.
};

Agreement agreement(const RatingCounts& counts);

}  // namespace levelscope
