#include <algorithm>

#include "support/support.hpp"

namespace levelscope {
namespace {

TEST(Random, SeedAndStreamDecideTheSequence) {
  EXPECT_EQ(Random(1, 2).bits(), Random(1, 2).bits());
  EXPECT_NE(Random(1, 2).bits(), Random(2, 1).bits());
  EXPECT_NE(Random(1, 2).bits(), Random(1, 3).bits());
}

TEST(Random, NormalHasMeanZeroAndVarianceOne) {
  Random random(3);
  constexpr int kDraws = 20000;
  double sum = 0;
  double squares = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    const double value = random.normal();
    sum += value;
    squares += value * value;
  }
  EXPECT_NEAR(sum / kDraws, 0, 0.03);
  EXPECT_NEAR(squares / kDraws, 1, 0.05);
}

TEST(Random, SamplesAreAscendingDistinctAndEven) {
  Random random(4);
  std::vector<int> chosen(10);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::vector<std::size_t> sample = random.sample(10, 3);
    ASSERT_EQ(sample.size(), 3);
    ASSERT_EQ(std::ranges::adjacent_find(sample, std::greater_equal()), sample.end());
    for (const std::size_t index : sample) ++chosen[index];
  }
  for (const int count : chosen) EXPECT_NEAR(count, 600, 80);
  EXPECT_EQ(random.sample(2, 5).size(), 2);
}

}  // namespace
}  // namespace levelscope
