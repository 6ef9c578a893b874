#pragma once

#include <span>
#include <vector>

#include "levelscope/core/table.hpp"

// All of these leave missing values out.
namespace levelscope {

/// Missing throughout if there are too few values, or if all are equal.
struct TestResult {
  double statistic = kMissing;           ///< t or F.
  double degrees_of_freedom = kMissing;  ///< For F, those within groups.
  double p = kMissing;                   ///< Two-sided for t.
};

/// Student's test of whether a[i] - b[i] has a mean of 0.
TestResult run_paired_t_test(std::span<const double> a, std::span<const double> b);
/// Student's test of whether two samples of equal variance have the same mean.
TestResult run_independent_t_test(std::span<const double> a, std::span<const double> b);
TestResult run_one_way_anova(const std::vector<Numbers>& groups);

/// The p-values, adjusted to control the false discovery rate (Benjamini and Hochberg 1995).
Numbers adjust_benjamini_hochberg(std::span<const double> p_values);

}  // namespace levelscope
