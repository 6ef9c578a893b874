#include "levelscope/report/report.hpp"

#include <limits>

#include "levelscope/report/page.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using ::testing::Not;

/// Levels named "0", "1" and so on, without roles, so that nothing is played.
LevelSet noise_set(const std::string& name, int count, std::uint64_t seed,
                   const std::string& symbols = "aabc") {
  Random random(seed);
  LevelSet set{name, get_builtin_game("generic")};
  for (int index = 0; index < count; ++index) {
    set.levels.push_back(test::random_level(random, 6, 6, symbols));
    set.levels.back().name = std::to_string(index);
  }
  return set;
}

Corpus two_noise_sets() { return {{noise_set("a", 3, 1), noise_set("b", 3, 2)}}; }

Table scores_of(Texts levels, Numbers scores, const std::string& name = "score") {
  Table table;
  table.add("level", std::move(levels));
  table.add(name, std::move(scores));
  return table;
}

std::string get_words(const Report& result, const std::string& evidence) {
  const auto finding = std::ranges::find(result.findings, evidence, &Finding::evidence);
  if (finding == result.findings.end()) return "";
  std::string words = finding->figure + " " + finding->claim;
  for (const Statement& detail : finding->details)
    words.append("\n").append(detail.subject).append(" ").append(detail.text);
  return words;
}

TEST(Page, KeepsMarkupInTheTitleAndTheDataAsText) {
  const std::string page = make_page("report", R"({"name":"</script><b>"})", {.title = "</title><i>"});
  EXPECT_THAT(page, HasSubstr("\\u003c/script>\\u003cb>"));
  EXPECT_THAT(page, Not(HasSubstr("</title><i>")));
  EXPECT_THAT(page, HasSubstr("connect-src 'none'"));
  EXPECT_ERROR(make_page("report", "{}", {.allowed_origin = "https://a.example; img-src *"}),
               "not an origin");
}

TEST(Page, CarriesTheLicencesOfWhatItBundles) {
  for (const char* bundle : {"report", "study", "sweep"}) {
    EXPECT_THAT(make_page(bundle, "{}", {}), AllOf(HasSubstr("Observable, Inc."), HasSubstr("Mike Bostock"),
                                                   HasSubstr("SIL OPEN FONT LICENSE")));
  }
  EXPECT_THAT(make_page("survey", "{}", {}),
              AllOf(HasSubstr("Copyright (c) Josh de Leeuw"), HasSubstr("Johannes Baag")));
}

TEST(Report, RanksTheCallersOwnMetricsAndColumns) {
  const Metric corner{.name = "corner",
                      .compute = [](MetricContext& facts) { return facts.level().at(0, 0)[0]; }};
  const Report result =
      report(two_noise_sets(), {},
             {.evaluation = {.measure = {.own_metrics = {corner, {.name = "score", .meaning = "As rated."}},
                                         .joined = scores_of({"b/2", "a/0", "a/1"}, {7, 5, 6})}}});
  EXPECT_THAT(result.metrics.column("score").numbers(), ElementsAre(5, 6, IsNan(), IsNan(), IsNan(), 7));
  EXPECT_THAT(result.ranking.metrics, ::testing::IsSupersetOf({"corner", "score"}));
  EXPECT_THAT(result.html, HasSubstr("As rated."));
}

TEST(Report, RefusesAJoinThatCouldMislead) {
  const auto join = [](Table table) {
    return report(two_noise_sets(), {}, {.evaluation = {.measure = {.joined = std::move(table)}}});
  };
  EXPECT_ERROR(join(scores_of({"0"}, {1})), "a column `set`");
  EXPECT_ERROR(join(scores_of({"a/0", "a/0"}, {1, 2})), "a/0 twice");
  EXPECT_ERROR(join(scores_of({"c/0"}, {1})), "no row of the joined table");
  EXPECT_ERROR(join(scores_of({"a/0"}, {1}, "width")), "rename");
  EXPECT_ERROR(join(scores_of({"b/1"}, {std::numeric_limits<double>::infinity()})), "infinite for b/1");
}

TEST(Report, ShowsAReferenceSetOnceAndKeepsANamesakeApart) {
  const Report result = report(two_noise_sets(), {{noise_set("a", 3, 1), noise_set("b", 2, 3)}});
  EXPECT_THAT(std::get<Texts>(result.metrics.column("set").values),
              ElementsAre("a", "a", "a", "b", "b", "b", "b (reference)", "b (reference)"));
}

TEST(Report, CountsCopiesAndRepeatsWithoutTheReferencesOwn) {
  Corpus corpus{{noise_set("made", 4, 1), noise_set("training", 4, 2)}};
  std::vector<Level>& made = corpus.sets[0].levels;
  made[0] = corpus.sets[1].levels[0];
  made[3] = made[2];
  made[3].name = "3";
  const Report result = report(corpus, {{corpus.sets[1]}});
  EXPECT_THAT(get_words(result, "copying"), HasSubstr("25% of the levels copy"));
  EXPECT_THAT(get_words(result, "diversity"), HasSubstr("1 exactly"));
  EXPECT_EQ(get_words(result, "playability"), "");
}

TEST(Report, SaysWhatSetsASetApart) {
  const Report result = report({{noise_set("plain", 12, 1, "ab"), noise_set("rich", 12, 2, "abcdef")}}, {},
                               {.evaluation = {.measure = {.metrics = {"distinct_tiles"}}}});
  EXPECT_THAT(get_words(result, "metrics"), HasSubstr("rich has higher distinct_tiles (6 against 2)."));
}

TEST(Report, NamesOneOfTwoMetricsThatSayTheSame) {
  const Metric twin{.name = "twin",
                    .compute = [](MetricContext& facts) { return 2 * facts.level().symbols.size(); }};
  const Report result =
      report({{noise_set("plain", 12, 1, "ab"), noise_set("rich", 12, 2, "abcdef")}}, {},
             {.evaluation = {.measure = {.metrics = {"distinct_tiles"}, .own_metrics = {twin}}}});
  EXPECT_THAT(get_words(result, "metrics"), AllOf(HasSubstr("distinct_tiles"), Not(HasSubstr("twin"))));
}

TEST(Report, SaysWhatVerdictsOnTheGridHoldFor) {
  const Corpus mazes =
      test::corpus_of({make_level_from_rows({"S.G"}, "open"), make_level_from_rows({"S#G"}, "shut")}, "maze");
  const std::string words = get_words(report(mazes), "playability");
  EXPECT_THAT(words, HasSubstr("50% of the levels can be won"));
  EXPECT_THAT(words, HasSubstr("movement that the game file declares"));
}

TEST(Report, SimulatesPlayersOnAStatedSampleAndLeavesItOutOfTheTable) {
  const Corpus mazes =
      test::corpus_of({make_level_from_rows({"S.G"}, "a"), make_level_from_rows({"S..G"}, "b"),
                       make_level_from_rows({"S#G"}, "c")},
                      "maze");
  EXPECT_THAT(report(mazes).html, HasSubstr("played 2 of 2 won levels."));
  const Report sampled = report(mazes, {}, {.max_simulated = 1});
  EXPECT_THAT(sampled.html, HasSubstr("played 1 of 2 won levels, sampled"));
  EXPECT_EQ(sampled.metrics.find("difficulty"), nullptr);
  EXPECT_THAT(report(mazes, {}, {.max_simulated = 0}).html, Not(HasSubstr(R"("name":"difficulty")")));
}

TEST(Report, NeedsALevel) { EXPECT_ERROR(report({}), "no levels"); }

}  // namespace
}  // namespace levelscope
