#include "levelscope/analysis/check.hpp"

#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Three are won, in 1, 3 and 1 steps; the fourth is walled off and has two starts.
Corpus four_mazes() {
  return test::corpus_of({make_level_from_rows({"SG.."}, "short"), make_level_from_rows({"S..G"}, "long"),
                          make_level_from_rows({"SG.."}, "twin"), make_level_from_rows({"SS#G"}, "shut")},
                         "maze");
}

Corpus one_maze() { return test::corpus_of({make_level_from_rows({"S..G"}, "model")}, "maze"); }

CheckResult checked(const std::string& rule, const Corpus& reference = {}) {
  return check(four_mazes(), reference, {.require = {rule}});
}

Texts blamed(const CheckResult& result) { return std::get<Texts>(result.faults.column("level").values); }

TEST(Check, PassesWhatHolds) {
  for (const char* rule : {"75% won",
                           "at least 75 % of levels WON",
                           "over 74% playable",
                           "at most 25% unwinnable",
                           "<30% unwinnable",
                           "no undecided",
                           "0% undecided",
                           "verdict != undecided",
                           "75% verdict=won",
                           "width=4",
                           "all width is 4",
                           "no width > 4",
                           "no missing goal",
                           "75% path_length<=3",
                           "mean(won) >= 75%",
                           "median path_length = 1",
                           "max path length at most 3",
                           "min regions=1",
                           "sum defects below 2",
                           "sd width = 0",
                           "duplicates <= 1",
                           "mean distance > 0",
                           "75% won, no missing_start,"}) {
    const CheckResult result = checked(rule);
    EXPECT_TRUE(result.passed) << rule;
    EXPECT_EQ(result.faults.rows(), 0) << rule;
  }
}

TEST(Check, FailsWhatDoesNot) {
  for (const char* rule :
       {"won", "75.1% won", "over 75% won", "under 25% unwinnable", "0% unwinnable", "no defects",
        "mean won > 0.75", "obstacle = door", "levels >= 5", "width=4, won"}) {
    const CheckResult result = checked(rule);
    EXPECT_FALSE(result.passed) << rule;
    EXPECT_GT(result.faults.rows(), 0) << rule;
  }
}

TEST(Check, ListsTheLevelsAtFaultWithReasonsAndPlaces) {
  const CheckResult result = checked("99% won, no extra starts, no duplicates, levels > 4");
  EXPECT_THAT(blamed(result), ElementsAre("shut", "shut", "twin", ""));
  const Column& details = result.faults.column("detail");
  EXPECT_THAT(details.text(0), HasSubstr("unwinnable: the goal at column 3, row 0 is out of reach"));
  EXPECT_EQ(details.text(1), "extra_starts at column 1, row 0");
  EXPECT_EQ(details.text(2), "repeats short");
  EXPECT_EQ(result.summary.column("value").text(0), "0.75");
}

TEST(Check, AMissingValueNeverPassesSilently) {
  for (const char* rule : {"path_length < 99", "path_length != 99", "no path_length > 99"}) {
    const CheckResult result = checked(rule);
    EXPECT_THAT(blamed(result), ElementsAre("shut")) << rule;
    EXPECT_EQ(result.faults.column("detail").text(0), "no value");
  }
  EXPECT_THAT(checked("mean path_length < 99").summary.column("detail").text(0),
              HasSubstr("leaving out 1 level"));
  EXPECT_FALSE(checked("sum jumps != 1").passed);
}

TEST(Check, ComparesWithTheReference) {
  EXPECT_FALSE(checked("mean won >= reference", one_maze()).passed);
  EXPECT_TRUE(checked("mean won >= reference - 0.25", one_maze()).passed);
  EXPECT_TRUE(checked("mean path_length>=reference-50%", one_maze()).passed);
  EXPECT_FALSE(checked("mean path_length>=reference-40%", one_maze()).passed);
  EXPECT_THAT(blamed(checked("no exact copies", one_maze())), ElementsAre("long"));
  EXPECT_THAT(blamed(checked("nearest_reference != set/model", one_maze())), ::testing::SizeIs(4));
}

TEST(Check, HoldsEachSetToTheRules) {
  Corpus corpus = four_mazes();
  corpus.sets.push_back(one_maze().sets[0]);
  corpus.sets[1].name = "other";
  const CheckResult result = check(corpus, {}, {.require = {"80% won"}});
  EXPECT_THAT(std::get<Texts>(result.summary.column("result").values), ElementsAre("fail", "pass"));
  EXPECT_FALSE(result.passed);
}

TEST(Check, SaysWhatIsWrongWithARule) {
  const std::pair<const char*, const char*> cases[] = {
      {" , ", "there is no rule"},
      {"99%", "names no column"},
      {"10% unwinnable", "at most"},
      {"10% verdict = undecided", "at most"},
      {"5% defects", "at most"},
      {"120% won", "between 0% and 100%"},
      {"99 won", "cannot be read"},
      {"width => 3", "cannot be read"},
      {"no broken pips", "broken_pipes"},
      {"no broken pipes", "which the game maze lacks"},
      {"path_length", "put a rule with < or > in quotes"},
      {"width >", "a value is missing"},
      {"width > wide", "'wide' is no number"},
      {"width != nan", "'nan' is no number"},
      {"verdict = wom", "won, unwinnable or undecided"},
      {"no obstacle = gaps", "one of no footing, gap,"},
      {"verdict > won", "holds text"},
      {"no obstacle", "holds text"},
      {"90% mean width > 1", "choose one"},
      {"mean vendi > 1", "one number for a whole set"},
      {"width > reference", "only a statistic"},
      {"mean width > reference * 2", "comes + or -"},
      {"mean width > reference", "`reference=`"},
      {"no exact_copies", "`reference=`"},
  };
  for (const auto& mistake : cases) EXPECT_ERROR(checked(mistake.first), mistake.second);
}

}  // namespace
}  // namespace levelscope
