#include "levelscope/generate/markov.hpp"

#include <set>

#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;

/// Levels of one row, in which a column is a letter.
Corpus words(const std::vector<std::string>& texts) {
  std::vector<Level> levels;
  levels.reserve(texts.size());
  for (const std::string& text : texts) levels.push_back(make_level_from_rows({text}));
  return test::corpus_of(std::move(levels), "generic");
}

std::multiset<std::string> drawn(const Corpus& training, const MarkovOptions& options, int count = 200) {
  std::multiset<std::string> texts;
  for (const Level& level : MarkovGenerator(training, options).make(0, count, {}))
    texts.insert(to_text(level));
  return texts;
}

std::set<std::string> distinct(const std::multiset<std::string>& texts) {
  return {texts.begin(), texts.end()};
}

TEST(Markov, DrawsAColumnAsOftenAsItFollowed) {
  EXPECT_NEAR(drawn(words({"ab", "ab", "ab", "ac"}), {}, 4000).count("ab\n") / 4000.0, 0.75, 0.03);
}

TEST(Markov, NeverRunsFromOneLevelIntoTheNext) {
  EXPECT_THAT(distinct(drawn(words({"aba", "cdc"}), {.width = 6})), ElementsAre("ababab\n", "cdcdcd\n"));
}

TEST(Markov, AvoidsAColumnWithoutSuccessorUntilTheEnd) {
  EXPECT_THAT(distinct(drawn(words({"aaz"}), {.width = 5})), ElementsAre("aaaaa\n", "aaaaz\n"));
}

TEST(Markov, StartsAgainOnlyIfNoPathIsLongEnoughAndSaysSo) {
  std::string note;
  const MarkovGenerator chain(words({"abc"}), {.width = 7},
                              {.on_log_message = [&](std::string_view text) { note = text; }});
  EXPECT_EQ(to_text(chain.make(0, 1, {}).front()), "abcabca\n");
  EXPECT_THAT(note, ::testing::HasSubstr("starts again"));
}

TEST(Markov, AHigherOrderRemembersMore) {
  const Corpus training = words({"axb", "cxd"});
  EXPECT_EQ(distinct(drawn(training, {.order = 0}, 2000)).size(), 125);
  EXPECT_THAT(distinct(drawn(training, {.order = 1})), ElementsAre("axb\n", "axd\n", "cxb\n", "cxd\n"));
  EXPECT_THAT(distinct(drawn(training, {.order = 2})), ElementsAre("axb\n", "cxd\n"));
  EXPECT_THAT(distinct(drawn(training, {.order = 50})), ElementsAre("axb\n", "cxd\n"));
}

TEST(Markov, StringsRowsTogether) {
  const Corpus tower = test::corpus_of({make_level_from_rows({"ab", "cd", "ab"})}, "generic");
  EXPECT_THAT(distinct(drawn(tower, {.by = Slices::rows, .height = 4})), ElementsAre("ab\ncd\nab\ncd\n"));
  EXPECT_ERROR(MarkovGenerator(tower, {.by = Slices::rows, .width = 9}), "keeps the width");
}

TEST(Markov, LowerLevelsGetSkyOnTop) {
  const Corpus training =
      test::corpus_of({make_level_from_rows({"XX"}), make_level_from_rows({"--", "XX"})}, "mario");
  EXPECT_THAT(distinct(drawn(training, {})), ElementsAre("--\nXX\n"));
}

TEST(Markov, LeavesOutMariosStartAndFinish) {
  const Corpus training = test::corpus_of({make_level_from_rows({"-M----F-", "XXXXXXXX"})}, "mario");
  EXPECT_THAT(distinct(drawn(training, {})), ElementsAre("--------\nXXXXXXXX\n"));
}

}  // namespace
}  // namespace levelscope
