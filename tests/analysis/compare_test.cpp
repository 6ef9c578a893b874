#include "levelscope/analysis/compare.hpp"
#include "levelscope/analysis/evaluation.hpp"
#include "levelscope/analysis/summarize.hpp"

#include "levelscope/analysis/similarity_map.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

LevelSet make_noise_set(const std::string& name, std::size_t count, const std::string& symbols,
                        std::uint64_t seed) {
  Random random(seed);
  LevelSet set{.name = name, .game = get_builtin_game("generic")};
  for (std::size_t index = 0; index < count; ++index) {
    set.levels.push_back(test::random_level(random, 24, 4, symbols));
    set.levels.back().name = std::to_string(index);
  }
  return set;
}

LevelSet repeat_levels(LevelSet set, int times) {
  const std::vector<Level> once = set.levels;
  for (int more = 1; more < times; ++more) set.levels.insert(set.levels.end(), once.begin(), once.end());
  return set;
}

const EvaluationOptions kQuickCompare{.compare = {.similarity = {.metric = "hamming"}, .permutations = 99}};

TEST(Compare, FindsASetEqualToItself) {
  const Corpus corpus{{make_noise_set("a", 12, "-Xo", 1)}};
  const SetComparison set = compare(corpus, corpus, kQuickCompare).sets.at(0);
  EXPECT_TRUE(set.is_reference);
  EXPECT_EQ(set.energy_distance.value, 0);
  EXPECT_EQ(set.energy_p, 1);
  EXPECT_EQ(set.pattern_kl.value, 0);
  EXPECT_EQ(set.precision.value, 1);
  EXPECT_EQ(set.coverage.value, 1);
  EXPECT_EQ(set.reference_distance.value, 0);
  EXPECT_EQ(set.exact_copies, 12);
  for (const MetricShift& shift : set.shifts) EXPECT_EQ(shift.get_direction(), "unclear") << shift.metric;
}

TEST(Compare, TellsAnotherGeneratorFromTheSame) {
  const Corpus corpus{{make_noise_set("other", 20, "---ab?", 2), make_noise_set("same", 20, "-Xo", 3)}};
  const Comparison result = compare(corpus, {{make_noise_set("reference", 20, "-Xo", 1)}}, kQuickCompare);
  const SetComparison& other = result.sets[0];
  const SetComparison& same = result.sets[1];
  EXPECT_EQ(other.energy_p, 0.01);
  EXPECT_GT(same.energy_p, 0.05);
  EXPECT_GT(other.energy_distance.value, same.energy_distance.high);
  EXPECT_LT(other.precision.high, same.precision.low);
  EXPECT_EQ(other.shifts.front().effect.value, 1);
  EXPECT_EQ(other.shifts.front().get_direction(), "higher");
  EXPECT_EQ(same.copying_levels, 0);
}

TEST(Compare, DoesNotTellSetsApartByOneColumn) {
  const Corpus reference{{make_noise_set("wide", 30, "-Xo", 1)}};
  Corpus corpus = reference;
  for (Level& level : corpus.sets[0].levels) level = crop(level, {}, level.width - 1, level.height);
  const SetComparison set = compare(corpus, reference, kQuickCompare).sets.at(0);
  EXPECT_GT(set.energy_p, 0.05);
  EXPECT_EQ(set.shifts.front().metric, "width");
}

TEST(Compare, IsNotMisledByDuplicatesInTheReference) {
  const LevelSet reference = make_noise_set("reference", 10, "-Xo", 1);
  const Corpus corpus{{make_noise_set("new", 10, "-Xo", 2)}};
  const SetComparison once = compare(corpus, {{reference}}, kQuickCompare).sets.at(0);
  const SetComparison often = compare(corpus, {{repeat_levels(reference, 7)}}, kQuickCompare).sets.at(0);
  EXPECT_GT(once.precision.value, 0.5);
  EXPECT_EQ(often.precision.value, once.precision.value);
  EXPECT_EQ(often.coverage.value, once.coverage.value);
}

TEST(Compare, CountsIdenticalLevelsAsOne) {
  const Corpus corpus{{repeat_levels(make_noise_set("identical", 1, "-Xo", 1), 9)}};
  const SetComparison set = compare(corpus, corpus, kQuickCompare).sets.at(0);
  EXPECT_EQ(set.vendi.value, 1);
  EXPECT_EQ(set.mean_distance.high, 0);
  EXPECT_EQ(set.duplicates, 8);
  EXPECT_EQ(set.near_duplicates, 8);
  ASSERT_EQ(set.groups.size(), 1);
  EXPECT_TRUE(set.groups[0].is_exact);
  EXPECT_EQ(set.precision.value, 1);
  EXPECT_EQ(set.coverage.value, 1);
}

TEST(Compare, DoesNotRewardASetForItsSize) {
  const Corpus corpus{{make_noise_set("large", 60, "-Xo", 1), make_noise_set("lone", 1, "-Xo", 3),
                       make_noise_set("small", 10, "-Xo", 2)}};
  const Comparison result = compare(corpus, {}, kQuickCompare);
  EXPECT_EQ(result.sample_size, 10);
  EXPECT_NEAR(result.sets[0].vendi.value, result.sets[2].vendi.value, 0.2);
  EXPECT_NEAR(result.sets[0].nearest_distance.value, result.sets[2].nearest_distance.value, 0.03);
  EXPECT_TRUE(is_missing(result.sets[1].vendi.value));
  EXPECT_THAT(result.notes, ElementsAre(HasSubstr("samples of 10 levels"), HasSubstr("empty for 1 set")));
}

TEST(Compare, ShiftsJoinedColumns) {
  EvaluationOptions options = kQuickCompare;
  options.measure.joined.add("level", Texts{"a/0", "a/1", "a/2", "b/0", "b/1", "b/2"});
  options.measure.joined.add("fun", Numbers{5, kMissing, 7, 1, 2, 3});
  const SetComparison set =
      compare({{make_noise_set("a", 3, "-X", 1)}}, {{make_noise_set("b", 3, "-X", 1)}}, options).sets.at(0);
  EXPECT_EQ(set.shifts.front().metric, "fun");
  EXPECT_EQ(set.shifts.front().mean, 6);
  EXPECT_EQ(set.shifts.front().missing, 1);
  EXPECT_EQ(set.energy_distance.value, 0);
}

TEST(Evaluation, SolvesAStaggeredLevelApartFromAnEqualSquareOne) {
  Corpus corpus = test::corpus_of(std::vector(2, make_level_from_rows({"#####", "#S.G#", "#####"})), "maze");
  corpus.sets[0].levels[1].is_staggered = true;
  const Corpus no_reference;
  const EvaluationOptions options;
  const Context context;
  EXPECT_THAT(Evaluation(corpus, no_reference, options, {.solves_levels = true}, context).verdicts,
              ElementsAre(Verdict::won, Verdict::undecided));
}

TEST(Summarize, CountsARunOfMalformedSamplesAlone) {
  const Level maze = make_level_from_rows({"#####", "#S.G#", "#####"});
  const GamePtr game = get_builtin_game("maze");
  const Corpus corpus{{{"model/1", game, {maze, maze}, {}}, {"model/2", game, {}, {{"0", "truncated"}}}}};
  const MethodSummary summary = summarize(corpus, {{{"training", game, {maze}, {}}}});
  ASSERT_THAT(std::span(summary.metrics).first(2), ElementsAre("well_formed", "won"));
  for (const std::size_t metric : {0, 1}) {
    EXPECT_EQ(summary.scores[metric].at(0).estimate.value, 0.5);
    EXPECT_EQ(summary.scores[metric].at(0).run_count, 2);
  }
}

TEST(Compare, RefusesOptionsThatMeanNothing) {
  const Corpus corpus{{make_noise_set("a", 2, "-X", 1)}};
  EXPECT_ERROR(compare(corpus, {}, {.compare = {.similarity = {.metric = "berns.ncd"}}}), "use ncd");
  EXPECT_ERROR(compare(corpus, {}, {.compare = {.x = "width"}}), "both `x=` and `y=`");
  EXPECT_ERROR(compare(corpus, {}, {.compare = {.sample_size = 1}}), "`sample_size=` must be from 2");
}

TEST(BalancedSample, KeepsSmallSetsWhole) {
  const std::vector<std::size_t> rows = draw_balanced_sample(std::vector<std::size_t>{100, 3, 50}, 23, 0);
  ASSERT_EQ(rows.size(), 23);
  EXPECT_LT(rows[9], 100);
  EXPECT_THAT(std::vector(rows.begin() + 10, rows.begin() + 13), ElementsAre(100, 101, 102));
  EXPECT_EQ(draw_balanced_sample(std::vector<std::size_t>{2, 5, 5}, 12, 0).size(), 12);
}

TEST(SimilarityMap, NamesNeighboursAndExtremesByTheirRows) {
  Corpus corpus{{make_noise_set("a", 10, "-X", 1), make_noise_set("b", 10, "-o", 2)}};
  corpus.sets[1].levels[7] = make_noise_set("odd", 1, "ab", 3).levels[0];
  const SimilarityMap map =
      map_levels(corpus, {.rows = {2, 4, 6, 11, 13, 15, 17}, .neighbours = 2, .examples = 1});
  ASSERT_EQ(map.points.size(), 7);
  EXPECT_THAT((std::vector{map.neighbours[3][0].index, map.neighbours[3][1].index}),
              testing::UnorderedElementsAre(13, 15));
  EXPECT_THAT(map.examples[1].extreme, ElementsAre(17));
  EXPECT_THAT(map.examples[0].typical, ElementsAre(testing::Lt(10)));
}

}  // namespace
}  // namespace levelscope
