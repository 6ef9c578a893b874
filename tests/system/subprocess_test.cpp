#include "levelscope/system/subprocess.hpp"

#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::HasSubstr;

TEST(Subprocess, ReportsAProgramThatIsAbsentOrFails) {
  EXPECT_ERROR(Subprocess({"/no/such/program"}), "cannot start");
  EXPECT_TRUE(Subprocess({"true"}).wait_for_exit());
  EXPECT_EQ(Subprocess({"false"}).wait_for_exit().error(), "exit status 1");
}

TEST(Subprocess, ExchangesLinesLongerThanTheChannelsBuffer) {
  Subprocess echo({"cat"}, {.has_channel = true});
  for (const std::string& line : {std::string("short"), std::string(3'000'000, 'x'), std::string()})
    EXPECT_TRUE(echo.exchange_line(line, 60) == line);
}

TEST(Subprocess, NamesTheCauseOfAMissingReply) {
  EXPECT_THAT(Subprocess({"false"}, {.has_channel = true}).exchange_line("a", 60).error(),
              HasSubstr("exit status 1"));
  EXPECT_THAT(Subprocess({"sleep", "60"}, {.has_channel = true}).exchange_line("a", 0.01).error(),
              HasSubstr("timeout"));
}

}  // namespace
}  // namespace levelscope
