#include "levelscope/core/parallel.hpp"

#include <chrono>
#include <thread>

#include "support/support.hpp"

namespace levelscope {
namespace {

TEST(ParallelFor, VisitsEachIndexOnce) {
  for (const int threads : {1, 2, 7}) {
    std::vector<int> visits(1000);
    parallel_for({.threads = threads}, visits.size(), [&](std::size_t index) { ++visits[index]; });
    EXPECT_THAT(visits, ::testing::Each(1));
  }
}

TEST(ParallelFor, RethrowsTheErrorOfTheLowestIndex) {
  const auto fails_from_500 = [](std::size_t index) {
    if (index >= 500) fail("index {}", index);
  };
  for (int trial = 0; trial < 20; ++trial)
    EXPECT_ERROR(parallel_for({.threads = 4}, 1000, fails_from_500), "index 500");
}

TEST(ParallelFor, AThrowingProgressCallbackCancelsTheWork) {
  const Context context{.threads = 1,
                        .on_progress = [](std::string_view, std::size_t, std::size_t) { fail("stopped"); }};
  std::size_t done = 0;
  const auto slow = [&](std::size_t) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ++done;
  };
  EXPECT_ERROR(parallel_for(context, 100, slow), "stopped");
  EXPECT_LT(done, 100);
}

}  // namespace
}  // namespace levelscope
