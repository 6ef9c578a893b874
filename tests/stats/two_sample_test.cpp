#include "levelscope/stats/two_sample.hpp"

#include "support/support.hpp"

namespace levelscope {
namespace {

TEST(FisherTest, SumsTheHypergeometricTails) {
  const TailProbabilities p = run_fisher_test(1, 4, 3, 4);
  EXPECT_NEAR(p.lower, 17.0 / 70, 1e-12);
  EXPECT_NEAR(p.higher, 69.0 / 70, 1e-12);
  EXPECT_TRUE(is_missing(run_fisher_test(0, 0, 3, 4).lower));
}

TEST(MeanTest, EstimatesTheShareOfPermutationsThatAreAsExtreme) {
  const TailProbabilities p = run_mean_test(Numbers{1, 2, kMissing, 3}, Numbers{4, 5, 6}, 0);
  EXPECT_NEAR(p.lower, 1.0 / 20, 0.01);
  EXPECT_EQ(p.higher, 1);
}

TEST(HolmAdjustment, IsMonotonicAndSkipsMissingValues) {
  EXPECT_THAT(adjust_holm(Numbers{0.04, kMissing, 0.01, 0.03}),
              testing::Pointwise(testing::NanSensitiveDoubleEq(), Numbers{0.06, kMissing, 0.03, 0.06}));
}

}  // namespace
}  // namespace levelscope
