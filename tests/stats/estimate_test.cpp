#include "levelscope/stats/estimate.hpp"

#include <cmath>

#include "levelscope/stats/energy.hpp"
#include "levelscope/stats/vendi.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

TEST(ShareEstimate, IsClopperAndPearsonsInterval) {
  const Estimate share = estimate_share(0.8, 10);
  EXPECT_NEAR(share.low, 0.4439, 1e-4);
  EXPECT_NEAR(share.high, 0.9748, 1e-4);
  EXPECT_EQ(estimate_share(1, 10).high, 1);
  EXPECT_LT(estimate_share(1, 10).low, 0.75);
}

TEST(MeanEstimate, IsStudentsIntervalWithinTheRange) {
  const Estimate estimate = estimate_mean(Numbers{1, 2, kMissing, 3}, {.min = 0, .max = 9});
  EXPECT_EQ(estimate.value, 2);
  EXPECT_EQ(estimate.low, 0);
  EXPECT_NEAR(estimate.high, 2 + 4.302653 / std::sqrt(3), 1e-5);
}

TEST(CliffsDelta, CountsPairsAndStaysUnsureOfAFewValues) {
  EXPECT_NEAR(compute_cliffs_delta(Numbers{1, 2, 2, kMissing, 5}, Numbers{2, 0, 3}).value, (6 - 4) / 12.0,
              1e-15);
  const Estimate apart = compute_cliffs_delta(Numbers{3, 4}, Numbers{1, 2});
  EXPECT_EQ(apart.value, 1);
  EXPECT_LT(apart.low, 0);
  EXPECT_EQ(compute_cliffs_delta(Numbers{1, 1}, Numbers{1, 1, 1}).value, 0);
}

TEST(SubsampleEstimate, CoversTheTruthAboutAsOftenAsItSays) {
  constexpr int kTrials = 200;
  for (const std::size_t size : {8, 40}) {
    int covered = 0;
    for (std::uint64_t trial = 0; trial < kTrials; ++trial) {
      Random random(99, trial);
      Numbers values(40);
      for (double& value : values) value = random.uniform();
      // Like coverage, it grows with the size.
      const auto sum = [&](std::span<const std::size_t> sample) {
        double total = 0;
        for (const std::size_t index : sample) total += values[index];
        return total / std::sqrt(sample.size());
      };
      const double truth = std::sqrt(size) / 2;
      const Estimate estimate =
          estimate_by_subsampling(sum, {.items = 40, .size = size}, {.seed = trial, .threads = 1});
      if (estimate.low <= truth && truth <= estimate.high) ++covered;
    }
    EXPECT_GE(covered, 0.93 * kTrials) << size;
  }
}

TEST(SubsampleEstimate, HasNoValueOrNoIntervalForTooFewItems) {
  const auto size_of = [](std::span<const std::size_t> sample) { return static_cast<double>(sample.size()); };
  EXPECT_TRUE(is_missing(estimate_by_subsampling(size_of, {.items = 3, .size = 4}).value));
  const Estimate bare = estimate_by_subsampling(size_of, {.items = 3, .size = 2});
  EXPECT_EQ(bare.value, 2);
  EXPECT_TRUE(is_missing(bare.low));
}

TEST(VendiScore, CountsDistinctItems) {
  EXPECT_EQ(compute_vendi_score({3, 3, Numbers(9, 1)}), 1);
  EXPECT_NEAR(compute_vendi_score({4, 4, {1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1}}), 2, 1e-12);
  EXPECT_NEAR(compute_vendi_score({2, 2, {1, 0, 0, 1}}), 2, 1e-12);
}

TEST(Energy, IsZeroForTheSamePointsAndTestsADifference) {
  const Matrix low{4, 1, {0, 1, 2, 3}};
  const Matrix high{4, 1, {10, 11, 12, 13}};
  const std::vector<std::size_t> all{0, 1, 2, 3};
  const EnergyReference reference(low, all, {});
  EXPECT_EQ(reference.compute_energy_distance(reference.compute_distances(low, {}), all), 0);
  EXPECT_DOUBLE_EQ(reference.compute_energy_distance(reference.compute_distances(high, {}), all),
                   2 * 10 - 2 * 1.25);
  EXPECT_EQ(run_energy_test(low, low, 99), 1);
  EXPECT_NEAR(run_energy_test(low, high, 4999), 2.0 / 70, 0.008);  // Two of the 70 splits are as extreme.
}

}  // namespace
}  // namespace levelscope
