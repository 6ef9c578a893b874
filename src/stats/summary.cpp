#include "levelscope/stats/summary.hpp"

#include <algorithm>

#include "levelscope/stats/ranks.hpp"

namespace levelscope {
namespace {

Numbers sorted_values(std::span<const double> values) {
  Numbers sorted;
  for (const std::uint32_t row : sort_rows(values)) sorted.push_back(values[row]);
  return sorted;
}

double compute_quantile_of_sorted(const Numbers& sorted, double share) {
  if (sorted.empty()) return kMissing;
  const double place = share * (sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - below);
}

}  // namespace

double mean(std::span<const double> values) {
  double sum = 0;
  std::size_t count = 0;
  for (const double value : values) {
    if (is_missing(value)) continue;
    sum += value;
    ++count;
  }
  return count == 0 ? kMissing : sum / count;
}

double compute_standard_deviation(std::span<const double> values) {
  const double center = mean(values);
  double squares = 0;
  std::size_t count = 0;
  for (const double value : values) {
    if (is_missing(value)) continue;
    squares += (value - center) * (value - center);
    ++count;
  }
  return count < 2 ? kMissing : std::sqrt(squares / (count - 1));
}

double quantile(std::span<const double> values, double share) {
  return compute_quantile_of_sorted(sorted_values(values), share);
}

Summary summarize(std::span<const double> values) {
  const Numbers sorted = sorted_values(values);
  Summary summary{.count = sorted.size(), .missing = values.size() - sorted.size()};
  if (sorted.empty()) return summary;
  summary.mean = mean(values);
  summary.min = sorted.front();
  summary.lower_quartile = compute_quantile_of_sorted(sorted, 0.25);
  summary.median = compute_quantile_of_sorted(sorted, 0.5);
  summary.upper_quartile = compute_quantile_of_sorted(sorted, 0.75);
  summary.max = sorted.back();
  const double reach = 1.5 * (summary.upper_quartile - summary.lower_quartile);
  summary.lower_whisker = *std::ranges::lower_bound(sorted, summary.lower_quartile - reach);
  summary.upper_whisker = *std::prev(std::ranges::upper_bound(sorted, summary.upper_quartile + reach));
  return summary;
}

}  // namespace levelscope
