#include "levelscope/stats/significance.hpp"

#include "levelscope/stats/agreement.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

TEST(Agreement, FollowsFromTheTable) {
  const Agreement result = agreement({{{20, 5}, {10, 15}}});
  EXPECT_NEAR(result.kappa, 0.4, 1e-12);
  EXPECT_NEAR(result.kappa_max, 0.8, 1e-12);
  EXPECT_NEAR(result.unachieved, 0.4, 1e-12);
  EXPECT_NEAR(result.quantity, 0.1, 1e-12);
  EXPECT_NEAR(result.allocation, 0.2, 1e-12);
}

TEST(Agreement, HasNoKappaWhereChanceExplainsAll) {
  EXPECT_TRUE(is_missing(agreement({{{7, 0}, {0, 0}}}).kappa));
  EXPECT_EQ(agreement({{{7, 0}, {0, 0}}}).quantity, 0);
  EXPECT_TRUE(is_missing(agreement({}).quantity));
}

// Student's own data on two soporifics; R's t.test gives these figures.
const Numbers kFirstDrug{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
const Numbers kSecondDrug{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};

TEST(Significance, MatchesStudentsExample) {
  const TestResult paired = run_paired_t_test(kFirstDrug, kSecondDrug);
  EXPECT_NEAR(paired.statistic, -4.0621, 1e-4);
  EXPECT_EQ(paired.degrees_of_freedom, 9);
  EXPECT_NEAR(paired.p, 0.002833, 1e-6);
  const TestResult independent = run_independent_t_test(kFirstDrug, kSecondDrug);
  EXPECT_NEAR(independent.statistic, -1.8608, 1e-4);
  EXPECT_NEAR(independent.p, 0.07919, 1e-5);
}

TEST(Significance, AnovaOfTwoGroupsIsTheTTest) {
  const TestResult anova = run_one_way_anova({kFirstDrug, {kMissing}, kSecondDrug});
  const TestResult t = run_independent_t_test(kFirstDrug, kSecondDrug);
  EXPECT_NEAR(anova.statistic, t.statistic * t.statistic, 1e-12);
  EXPECT_NEAR(anova.p, t.p, 1e-12);
}

TEST(Significance, NeedsValuesThatVary) {
  EXPECT_TRUE(is_missing(run_paired_t_test(kFirstDrug, kFirstDrug).p));
  EXPECT_TRUE(is_missing(run_paired_t_test(Numbers{1, kMissing}, Numbers{2, 3}).p));
  EXPECT_TRUE(is_missing(run_independent_t_test(Numbers{}, kFirstDrug).p));
  EXPECT_TRUE(is_missing(run_one_way_anova({kFirstDrug}).p));
  EXPECT_TRUE(is_missing(run_one_way_anova({{0.1, 0.1, 0.1}, {0.1, 0.1}}).p));
  EXPECT_EQ(run_independent_t_test(Numbers{1, 1}, Numbers{2, 2}).p, 0);
}

TEST(Significance, BenjaminiHochbergKeepsTheOrderOfPValues) {
  using ::testing::NanSensitiveDoubleEq;
  EXPECT_THAT(adjust_benjamini_hochberg(Numbers{0.04, kMissing, 0.01, 0.03, 0.9}),
              ::testing::Pointwise(NanSensitiveDoubleEq(), Numbers{0.16 / 3, kMissing, 0.04, 0.16 / 3, 0.9}));
}

}  // namespace
}  // namespace levelscope
