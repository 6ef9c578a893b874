#include "levelscope/stats/ranks.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "levelscope/stats/ranked_column.hpp"
#include "levelscope/stats/summary.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

/// With ties, missing values, both zeros, and values that differ only in their last bits.
Numbers awkward_column(Random& random, std::size_t rows) {
  Numbers values(rows);
  for (double& value : values) {
    const double whole = static_cast<double>(random.below(7)) - 3;
    const Numbers choices = {whole, whole * (1 + random.below(9) * 0x1p-52), random.normal(), -0.0, kMissing};
    value = choices[random.below(choices.size())];
  }
  return values;
}

Numbers ranks_by_counting(const Numbers& values) {
  Numbers ranks;
  for (const double value : values) {
    double rank = 0.5;
    for (const double other : values) rank += other < value ? 1 : other == value ? 0.5 : 0;
    ranks.push_back(is_missing(value) ? kMissing : rank);
  }
  return ranks;
}

bool same_or_both_missing(double a, double b) {
  return std::abs(a - b) < 1e-12 || (is_missing(a) && is_missing(b));
}

RC_GTEST_PROP(Ranks, AgreeWithCounting, (std::uint64_t seed)) {
  Random random(seed);
  Numbers values = awkward_column(random, random.below(200));
  RC_ASSERT(std::ranges::equal(compute_mean_ranks(values), ranks_by_counting(values), same_or_both_missing));
  for (double& value : values) value = std::round(value);
  RC_ASSERT(std::ranges::equal(compute_mean_ranks(values), ranks_by_counting(values), same_or_both_missing));
}

RC_GTEST_PROP(Spearman, IsPearsonOfTheRanksOfCompleteRows, (std::uint64_t seed)) {
  Random random(seed);
  const Numbers a = awkward_column(random, random.below(100));
  const Numbers b = awkward_column(random, a.size());
  Numbers complete_a;
  Numbers complete_b;
  for (std::size_t row = 0; row < a.size(); ++row) {
    if (is_missing(a[row]) || is_missing(b[row])) continue;
    complete_a.push_back(a[row]);
    complete_b.push_back(b[row]);
  }
  const double expected = pearson(ranks_by_counting(complete_a), ranks_by_counting(complete_b));
  RC_ASSERT(same_or_both_missing(spearman(a, b), expected));
  RC_ASSERT(same_or_both_missing(spearman(complete_a, complete_b), expected));
}

TEST(InformationalCorrelation, SeesAUShapeAndNotNoise) {
  Random random(5);
  Numbers x(3000);
  Numbers parabola;
  Numbers noise;
  Numbers linear;
  for (double& value : x) {
    value = random.normal();
    parabola.push_back(value * value);
    noise.push_back(random.normal());
    linear.push_back(0.6 * value + 0.8 * noise.back());
  }
  EXPECT_LT(std::abs(spearman(x, parabola)), 0.1);
  EXPECT_GT(compute_informational_correlation(RankedColumn(x), RankedColumn(parabola)), 0.95);
  EXPECT_LT(compute_informational_correlation(RankedColumn(x), RankedColumn(noise)), 0.15);
  EXPECT_NEAR(compute_informational_correlation(RankedColumn(x), RankedColumn(linear)), 0.6, 0.05);
}

TEST(Summary, LeavesOutMissingValuesAndOutliersFromTheWhiskers) {
  const Summary summary = summarize(Numbers{4, kMissing, 1, 100, 3, 2});
  EXPECT_EQ(summary.count, 5);
  EXPECT_EQ(summary.missing, 1);
  EXPECT_EQ(summary.mean, 22);
  EXPECT_EQ(summary.lower_quartile, 2);
  EXPECT_EQ(summary.median, 3);
  EXPECT_EQ(summary.upper_whisker, 4);
  EXPECT_EQ(summary.max, 100);
  EXPECT_EQ(quantile(Numbers{1, 2}, 0.25), 1.25);
  EXPECT_TRUE(is_missing(summarize(Numbers{kMissing}).median));
}

}  // namespace
}  // namespace levelscope
