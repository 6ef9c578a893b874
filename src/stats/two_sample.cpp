#include "levelscope/stats/two_sample.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>
#include <ranges>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/stats/ranks.hpp"

namespace levelscope {
namespace {

/// Makes the first `count` items a uniform sample of all.
template <typename Item>
void shuffle_prefix(std::vector<Item>& items, std::size_t count, Random& random) {
  for (std::size_t index = 0; index < count; ++index)
    std::swap(items[index], items[index + random.below(items.size() - index)]);
}

}  // namespace

TailProbabilities run_fisher_test(std::size_t successes_a, std::size_t count_a, std::size_t successes_b,
                                  std::size_t count_b) {
  if (count_a == 0 || count_b == 0) return {};
  const std::size_t successes = successes_a + successes_b;
  const std::size_t first = successes > count_b ? successes - count_b : 0;
  // The hypergeometric probabilities of `first` and more successes in a, up to a factor.
  Numbers weights{0};
  for (std::size_t value = first; value < std::min(count_a, successes); ++value) {
    weights.push_back(weights.back() + std::log(1.0 * (count_a - value) * (successes - value)) -
                      std::log((value + 1.0) * (count_b + value + 1 - successes)));
  }
  const double max_weight = std::ranges::max(weights);
  for (double& weight : weights) weight = std::exp(weight - max_weight);
  const auto observed = weights.begin() + (successes_a - first);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  return {std::accumulate(weights.begin(), observed + 1, 0.0) / total,
          std::min(std::accumulate(observed, weights.end(), 0.0) / total, 1.0)};
}

TailProbabilities run_estimate_test(const Estimate& a, const Estimate& b) {
  const double variance_a = a.standard_error * a.standard_error;
  const double variance_b = b.standard_error * b.standard_error;
  const double variance = variance_a + variance_b;
  const double difference = a.value - b.value;
  if (is_missing(variance) || is_missing(difference)) return {};
  if (std::abs(difference) <= 1e-12 * std::abs(a.value)) return {1, 1};
  if (variance == 0) return {difference < 0 ? 0.0 : 1.0, difference > 0 ? 0.0 : 1.0};
  const boost::math::students_t distribution(
      a.degrees_of_freedom == b.degrees_of_freedom
          ? 2 * a.degrees_of_freedom
          : 1 / (std::pow(variance_a / variance, 2) / a.degrees_of_freedom +
                 std::pow(variance_b / variance, 2) / b.degrees_of_freedom));
  const double statistic = difference / std::sqrt(variance);
  return {cdf(distribution, statistic), cdf(distribution, -statistic)};
}

TailProbabilities run_mean_test(std::span<const double> a, std::span<const double> b, std::uint64_t seed) {
  constexpr std::size_t kMaxPermutedSize = 500;
  constexpr int kPermutations = 4999;
  Numbers pooled;
  std::ranges::remove_copy_if(a, std::back_inserter(pooled), is_missing);
  const std::size_t size_a = pooled.size();
  std::ranges::remove_copy_if(b, std::back_inserter(pooled), is_missing);
  const std::size_t smaller_size = std::min(size_a, pooled.size() - size_a);
  if (smaller_size == 0) return {};
  const TailProbabilities student = run_estimate_test(estimate_mean(a), estimate_mean(b));
  if (smaller_size > kMaxPermutedSize) return student;

  const bool is_a_smaller = smaller_size == size_a;
  if (!is_a_smaller) std::ranges::reverse(pooled);
  const auto sum_prefix = [&] { return std::accumulate(pooled.begin(), pooled.begin() + smaller_size, 0.0); };
  const double observed = sum_prefix();
  const auto [min, max] = std::ranges::minmax(pooled);
  const double tolerance = 1e-10 * std::max(std::abs(min), std::abs(max));
  Random random(seed);
  int lower_count = 0;
  int higher_count = 0;
  for (int permutation = 0; permutation < kPermutations; ++permutation) {
    shuffle_prefix(pooled, smaller_size, random);
    const double sum = sum_prefix();
    lower_count += sum <= observed + tolerance ? 1 : 0;
    higher_count += sum >= observed - tolerance ? 1 : 0;
  }
  if (!is_a_smaller) std::swap(lower_count, higher_count);
  const auto get_p = [](int count, double student_p) {
    const double p = (count + 1.0) / (kPermutations + 1);
    return count == 0 ? std::fmin(p, student_p) : p;
  };
  return {get_p(lower_count, student.lower), get_p(higher_count, student.higher)};
}

Numbers adjust_holm(std::span<const double> p_values) {
  const std::vector<std::uint32_t> ascending = sort_rows(p_values);
  Numbers adjusted(p_values.size(), kMissing);
  double highest = 0;
  for (std::size_t remaining = ascending.size(); const std::uint32_t row : ascending) {
    highest = std::max(highest, p_values[row] * static_cast<double>(remaining--));
    adjusted[row] = std::min(highest, 1.0);
  }
  return adjusted;
}

RankShiftTest::RankShiftTest(const std::vector<Numbers>& columns, std::vector<std::size_t> group_sizes,
                             int permutations, const Context& context)
    : group_sizes_(std::move(group_sizes)),
      row_count_(std::reduce(group_sizes_.begin(), group_sizes_.end())),
      scales_(columns.size()),
      maxima_(permutations) {
  // Row by row: twice the distance of each rank from the mean rank, and 0 for a missing value.
  const std::size_t width = columns.size();
  std::vector<std::int32_t> ranks(row_count_ * width);
  for (std::size_t column = 0; column < width; ++column) {
    const Numbers mean_ranks = compute_mean_ranks(columns[column]);
    const auto present_count =
        static_cast<double>(row_count_ - std::ranges::count_if(mean_ranks, is_missing));
    ColumnScale& scale = scales_[column];
    for (std::size_t row = 0; const std::size_t size : group_sizes_) {
      double& group_present_count = scale.present_counts.emplace_back(0);
      for (const std::size_t end = row + size; row < end; ++row) {
        if (is_missing(mean_ranks[row])) continue;
        const double rank = 2 * mean_ranks[row] - (present_count + 1);
        ranks[row * width + column] = static_cast<std::int32_t>(rank);
        scale.rank_squares += rank * rank;
        scale.max_rank = std::max(scale.max_rank, std::abs(rank));
        ++group_present_count;
      }
    }
  }

  // All sums add up to 0, so the largest group's follows from the others'.
  const std::size_t largest = std::ranges::max_element(group_sizes_) - group_sizes_.begin();
  constexpr std::size_t kBatchSize = 50;
  parallel_for(context, (maxima_.size() + kBatchSize - 1) / kBatchSize, [&](std::size_t batch) {
    Random random(context.seed, batch);
    std::vector<std::uint32_t> rows(std::from_range, std::views::iota(0UZ, row_count_));
    std::vector<std::int32_t> sums(width);
    std::vector<std::int32_t> remainders(width);
    for (double& maximum : maxima_ | std::views::drop(batch * kBatchSize) | std::views::take(kBatchSize)) {
      shuffle_prefix(rows, row_count_ - group_sizes_[largest], random);
      std::ranges::fill(remainders, 0);
      auto row = rows.begin();
      for (std::size_t group = 0; group < group_sizes_.size(); ++group) {
        if (group == largest) continue;
        std::ranges::fill(sums, 0);
        for (const auto end = row + group_sizes_[group]; row != end; ++row)
          std::transform(sums.begin(), sums.end(), ranks.begin() + *row * width, sums.begin(), std::plus());
        for (std::size_t column = 0; column < width; ++column) {
          remainders[column] -= sums[column];
          maximum = std::max(maximum, compute_statistic(column, group, sums[column]));
        }
      }
      for (std::size_t column = 0; column < width; ++column)
        maximum = std::max(maximum, compute_statistic(column, largest, remainders[column]));
    }
  });
  std::ranges::sort(maxima_);
}

// The exponent of Bernstein's inequality. A plain z-score has a long tail for a column that is nearly
// constant, and such a column would then set the threshold for all others.
double RankShiftTest::compute_statistic(std::size_t column, std::size_t group, double rank_sum) const {
  if (rank_sum == 0) return 0;
  const auto size = static_cast<double>(group_sizes_[group]);
  const auto total = static_cast<double>(row_count_);
  const double variance = size * (total - size) / (total * (total - 1)) * scales_[column].rank_squares;
  return rank_sum * rank_sum / (variance + std::abs(rank_sum) * scales_[column].max_rank / 3);
}

double RankShiftTest::get_adjusted_p(std::size_t column, std::size_t group, double delta) const {
  if (is_missing(delta)) return kMissing;
  if (scales_[column].rank_squares == 0) return 1;
  const Numbers& counts = scales_[column].present_counts;
  const double pair_count = counts[group] * (std::reduce(counts.begin(), counts.end()) - counts[group]);
  // A tie must count, whichever way it is rounded.
  const double threshold = compute_statistic(column, group, delta * pair_count) * (1 - 1e-9);
  const auto extreme_count = maxima_.end() - std::ranges::lower_bound(maxima_, threshold);
  return (extreme_count + 1.0) / (maxima_.size() + 1.0);
}

}  // namespace levelscope
