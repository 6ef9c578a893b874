#pragma once

#include <cstddef>
#include <span>

#include "levelscope/core/table.hpp"

// All of these leave missing values out, and give kMissing where too few remain.
namespace levelscope {

double mean(std::span<const double> values);
/// With n - 1 in the denominator.
double compute_standard_deviation(std::span<const double> values);
/// Interpolates between the two nearest values, as NumPy and R do by default.
double quantile(std::span<const double> values, double share);

struct Summary {
  std::size_t count = 0;
  std::size_t missing = 0;
  double mean = kMissing;
  double min = kMissing;
  double lower_quartile = kMissing;
  double median = kMissing;
  double upper_quartile = kMissing;
  double max = kMissing;
  /// Tukey's whiskers: the furthest values within 1.5 interquartile ranges of the box.
  double lower_whisker = kMissing;
  double upper_whisker = kMissing;
};
Summary summarize(std::span<const double> values);

}  // namespace levelscope
