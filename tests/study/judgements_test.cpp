#include "levelscope/study/judgements.hpp"

#include "levelscope/study/embed.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;

class JudgementFiles : public ::testing::Test {
 protected:
  void add(const std::string& name, const std::string& text) { directory_.write(name, text); }
  void add_own(const std::string& name, const std::string& rows) {
    add(name, "reference,chosen,other,participant\n" + rows);
  }
  [[nodiscard]] Judgements collect(const JudgementOptions& options = {}) const {
    return collect_judgements(read_judgement_files({directory_.path()}), options);
  }

 private:
  test::TemporaryDirectory directory_;
};

TEST_F(JudgementFiles, OfSingleParticipantsArePooledAndCountOnce) {
  add_own("1.csv", "b,a,c,10\n");
  add_own("1 (1).csv", "b,a,c,10\n");
  add_own("2.csv", "a,c,b,9\n");
  const Judgements judgements = collect();
  ASSERT_EQ(judgements.conditions.size(), 1);
  EXPECT_THAT(judgements.conditions[0].levels, ElementsAre("a", "b", "c"));
  EXPECT_THAT(judgements.conditions[0].participants, ElementsAre("9", "10"));
  EXPECT_EQ(judgements.conditions[0].judgements.size(), 2);
  add_own("3.csv", "a,b,c,9\n");
  EXPECT_ERROR(collect(), "different answers of participant 9");
}

TEST_F(JudgementFiles, OfWholeStudiesAreConditions) {
  add("img.csv", "Reference;Chosen;Other\r\n007;1;2\r\n");
  add("pat.csv", "10,2,0\n");
  const Judgements judgements = collect();
  EXPECT_EQ(judgements.conditions.at(0).name, "img");
  EXPECT_THAT(judgements.conditions.at(0).levels, ElementsAre("007", "1", "2"));
  EXPECT_TRUE(judgements.conditions.at(1).has_indices);
  EXPECT_THAT(judgements.conditions.at(1).levels, ElementsAre("0", "2", "10"));
  EXPECT_EQ(collect({.condition = "pat"}).conditions.size(), 1);
  EXPECT_ERROR(collect({.condition = "other"}), "img");
}

TEST_F(JudgementFiles, HaveTheirCheckQuestionsSetApart) {
  add_own("all.csv", "a,b,c,careful\na,a,b,careful\na,c,b,hasty\na,b,a,hasty\n");
  EXPECT_THAT(collect().checks.column("failed").numbers(), ElementsAre(1, 0));
  EXPECT_EQ(collect().conditions[0].judgements.size(), 2);
  EXPECT_EQ(collect({.max_failed_checks = 1}).conditions[0].judgements.size(), 2);
  EXPECT_THAT(collect({.max_failed_checks = 0}).conditions[0].participants, ElementsAre("careful"));
}

TEST_F(JudgementFiles, AreRefusedWithTheCause) {
  add("a.csv", "reference,left,right\na,b,c\n");
  EXPECT_ERROR(collect(), "no column 'chosen'");
  add_own("a.csv", "a,b,c,1\na,,c,1\n");
  EXPECT_ERROR(collect(), "judgement 2 has no 'chosen'");
  add_own("a.csv", "a,b,b,1\n");
  EXPECT_ERROR(collect(), "both chosen and other");
  add("a.csv", "0,1,2.5\n");
  EXPECT_ERROR(collect(), "whole numbers");
}

TEST(LevelsOfJudgements, AreFoundByNameOrPosition) {
  Corpus corpus =
      test::corpus_of({make_level_from_rows({"x"}, "a"), make_level_from_rows({"y"}, "b")}, "generic");
  corpus.sets.push_back({"more", corpus.sets[0].game, {make_level_from_rows({"z"}, "a")}});
  EXPECT_EQ(find_levels_by_name({"b", "more/a"}, corpus)[1].level, corpus.sets[1].levels.data());
  EXPECT_ERROR(find_levels_by_name({"a"}, corpus), "could mean set/a or more/a");
  EXPECT_ERROR(find_levels_by_name({"c"}, corpus), "is called 'c'");
  EXPECT_EQ(get_levels({.levels = {"0", "1", "2"}, .has_indices = true}, corpus)[1].level->name, "b");
  EXPECT_ERROR(get_levels({.levels = {"1", "2", "3"}, .has_indices = true}, corpus), "counted from 0");
}

Corpus levels_called(const Texts& names) {
  std::vector<Level> levels;
  for (const std::string& name : names) levels.push_back(make_level_from_rows({"x"}, name));
  return test::corpus_of(std::move(levels), "generic");
}

TEST(LevelsOfJudgements, AnIndexMeansTheLevelThatItNames) {
  const Corpus corpus = levels_called({"0", "01", "10", "2"});
  Texts names;
  for (const LevelRef& level : get_levels({.levels = {"1", "2", "10"}, .has_indices = true}, corpus)) {
    names.push_back(level.level->name);
  }
  EXPECT_THAT(names, ElementsAre("01", "2", "10"));
}

TEST(LevelsOfJudgements, AnEmbeddingIsReadAllByIndexOrAllByName) {
  const Corpus corpus = levels_called({"1", "2", "3"});
  const Condition condition{.levels = {"0", "1", "2"}, .has_indices = true};
  const auto points = [&](Texts names) {
    Table embedding;
    embedding.add("level", std::move(names));
    embedding.add("d1", Numbers{30, 20, 10});
    return get_points(embedding, condition, get_levels(condition, corpus)).values;
  };
  EXPECT_THAT(points({"2", "1", "0"}), ElementsAre(10, 20, 30));
  EXPECT_THAT(points({"3", "2", "1"}), ElementsAre(10, 20, 30));
}

TEST(LevelsOfJudgements, AreFoundAsSurveysSpellThem) {
  const Corpus corpus = test::corpus_of({make_level_from_rows({"x"}, "A"), make_level_from_rows({"y"}, "a"),
                                         make_level_from_rows({"z"}, "Cave")},
                                        "generic");
  const auto meant = [&](const char* name) { return find_levels_by_name({name}, corpus)[0].level->name; };
  EXPECT_EQ(meant("A"), "A");
  EXPECT_EQ(meant("a.txt"), "a");
  EXPECT_EQ(meant("set/cave.PNG"), "Cave");
  EXPECT_ERROR(meant("Cave.2"), "is called 'Cave.2'");
  EXPECT_ERROR(get_levels({.levels = {"A", "Cave", "set/Cave"}}, corpus), "both 'Cave' and 'set/Cave'");
}

}  // namespace
}  // namespace levelscope
