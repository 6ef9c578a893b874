// Simulated people, whose perceptual space is known, put each step of the method to the test.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "levelscope/core/text.hpp"
#include "levelscope/stats/ranks.hpp"
#include "levelscope/study/design.hpp"
#include "levelscope/study/fit.hpp"
#include "levelscope/study/score.hpp"
#include "levelscope/study/select.hpp"
#include "study/tste.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

Corpus varied_rooms(int count) {
  Random random(5);
  std::vector<Level> levels;
  for (int index = 0; index < count; ++index) {
    levels.push_back(test::random_level(random, 6, 4,
                                        std::string(1 + index, 'a') + std::string(1 + index % 3, 'b') + "c"));
    levels.back().name = format_text("{:02}", index);
  }
  return test::corpus_of(levels, "generic");
}

/// Four participants who choose the nearer level, the more surely the higher `acuity` is.
Judgements simulated_people(const Matrix& distances, double acuity) {
  Random random(7);
  Condition condition{.name = "simulated", .participants = {"1", "2", "3", "4"}};
  for (std::size_t level = 0; level < distances.rows; ++level)
    condition.levels.push_back(format_text("{:02}", level));
  while (condition.judgements.size() < 2000) {
    std::vector<std::size_t> three = random.sample(distances.rows, 3);
    random.shuffle(three);
    const double lead = distances.at(three[0], three[2]) - distances.at(three[0], three[1]);
    if (!random.chance(1 / (1 + std::exp(-acuity * lead)))) std::swap(three[1], three[2]);
    const auto at = [&](int index) { return static_cast<std::uint32_t>(three[index]); };
    condition.judgements.push_back({at(0), at(1), at(2), static_cast<std::uint32_t>(random.below(4))});
  }
  return {.conditions = {condition}};
}

Matrix distances_on_a_line(std::size_t count) {
  Matrix distances = Matrix::zeros(count, count);
  for (int a = 0; a < count; ++a) {
    for (int b = 0; b < count; ++b) distances.at(a, b) = std::abs(a - b);
  }
  return distances;
}

TEST(Tste, GradientMatchesFiniteDifferences) {
  const Tste problem(simulated_people(distances_on_a_line(5), 1).conditions[0].judgements, 5);
  Random random(1);
  for (const int dimensions : {1, 2, 4}) {
    Matrix points = Matrix::zeros(5, dimensions);
    std::ranges::generate(points.values, [&] { return random.normal(); });
    Numbers gradient(points.values.size());
    const double loss = problem.loss(points, gradient);
    for (std::size_t index = 0; index < gradient.size(); ++index) {
      Matrix moved = points;
      moved.values[index] += 1e-7;
      EXPECT_NEAR((problem.loss(moved) - loss) / 1e-7, gradient[index], 1e-3);
    }
  }
}

TEST(Embed, RecoversALineOnItsFirstAxisAtAnyThreadCount) {
  const Judgements judgements = simulated_people(distances_on_a_line(7), 1);
  const Embedding embedding = embed(judgements, {}, {.dimensions = 2}, {.threads = 1});
  const Numbers& first = embedding.points.column("d1").numbers();
  EXPECT_NEAR(std::abs(spearman(first, Numbers{0, 1, 2, 3, 4, 5, 6})), 1, 1e-12);
  EXPECT_TRUE(std::ranges::is_sorted(embedding.stability.column("loss").numbers()));
  EXPECT_EQ(first, embed(judgements, {}, {.dimensions = 2}, {.threads = 3}).points.column("d1").numbers());
}

TEST(Embed, StaysFiniteWithoutContradictionsAndRefusesUnlinkedLevels) {
  Condition condition{.levels = {"a", "b", "c"}, .judgements = {{0, 1, 2}}};
  const Embedding embedding = embed({.conditions = {condition}});
  EXPECT_TRUE(std::isfinite(embedding.points.column("d1").numbers()[0]));
  EXPECT_EQ(embedding.stability.column("violated").numbers()[0], 0);
  condition.levels = {"a", "b", "c", "d", "e", "f"};
  condition.judgements.push_back({3, 4, 5});
  EXPECT_ERROR(embed({.conditions = {condition}}), "no judgements link a with d");
}

TEST(Elbow, FindsNothingToLearnFromGuesses) {
  const Table curve =
      compute_elbow_curve(simulated_people(distances_on_a_line(7), 0), {.max_dimensions = 3, .folds = 3});
  EXPECT_LT(curve.column("loss").numbers()[2], std::log(2));
  EXPECT_GT(curve.column("held_out_loss").numbers()[2], std::log(2));
}

TEST(FitAndScore, FindTheTermThatPeopleWentBy) {
  const Corpus corpus = varied_rooms(12);
  const std::size_t layout = 4;
  const Judgements judgements =
      simulated_people(compute_perceptual_distances(corpus.levels(), {})[layout], 40);
  const PerceptualWeights weights = fit_perceptual(judgements, corpus, {.shrinkage = 0});
  EXPECT_GT(weights.tiles[layout], 0.8);
  EXPECT_GE(std::ranges::min(weights.tiles), 0);

  const Scores scores = score_metrics(judgements, corpus,
                                      {.metrics = {{"perceptual"}, {"tile_frequencies"}},
                                       .inputs = {weights},
                                       .embed = {.starts = 1},
                                       .intervals = true});
  const Numbers& kappa = scores.metrics.column("kappa").numbers();
  EXPECT_GT(kappa[0], kappa[1] + 0.2);
  EXPECT_LT(scores.metrics.column("kappa_low").numbers()[0], kappa[0]);
  EXPECT_GT(scores.metrics.column("kappa_high").numbers()[0], kappa[0]);
  EXPECT_LT(run_significance_tests(scores.participants).column("p").numbers()[0], 0.01);
}

TEST(Score, ByDefaultLeavesOutPatternsThatDoNotFit) {
  Corpus corpus = varied_rooms(3);
  corpus.sets[0].levels[1] = make_level_from_rows({"abc", "cab"}, "01");
  const Table scores = score_metrics(simulated_people(distances_on_a_line(3), 1), corpus).metrics;
  const auto& names = std::get<Texts>(scores.column("metric").values);
  EXPECT_THAT(names, ::testing::Contains("tile_patterns_2x2"));
  EXPECT_THAT(names, ::testing::Not(::testing::Contains("tile_patterns_3x3")));
}

TEST(Design, IsBalancedAfterEveryParticipant) {
  const StudyDesign design = design_study(varied_rooms(6), {.participants = 20, .questions = 7, .checks = 2});
  std::map<std::array<std::uint32_t, 3>, int> asked;
  std::array<int, 6> references{};
  for (const std::vector<Trial>& trials : design.conditions[0].trials) {
    EXPECT_EQ(std::ranges::count_if(trials, &Trial::is_check), 2);
    std::set<std::array<std::uint32_t, 3>> own;
    for (const Trial& trial : trials) {
      EXPECT_NE(trial.left, trial.right);
      if (trial.is_check()) continue;
      own.insert({trial.reference, std::min(trial.left, trial.right), std::max(trial.left, trial.right)});
      ++references[trial.reference];
    }
    EXPECT_EQ(own.size(), 7);
    for (const auto& triplet : own) ++asked[triplet];
    EXPECT_LE(std::ranges::max(references) - std::ranges::min(references), 1);
  }
  EXPECT_EQ(asked.size(), 60);
  for (const auto& [triplet, count] : asked) EXPECT_THAT(count, ::testing::AnyOf(2, 3));
}

TEST(Design, RefusesWhatCannotBeAsked) {
  EXPECT_ERROR(design_study(varied_rooms(2)), "3 to 1000 stimuli");
  EXPECT_ERROR(design_study(varied_rooms(3), {.questions = 4}), "1 to 3 questions");
  EXPECT_ERROR(design_study(varied_rooms(4), {.participants = kMaxTrials}), "fewer `participants=`");
  EXPECT_ERROR(design_study(varied_rooms(4), {.conditions = {"image"}}), "needs screenshots");
  Corpus twins = varied_rooms(3);
  twins.sets[0].levels.push_back(twins.sets[0].levels[0]);
  EXPECT_ERROR(design_study(twins), "look the same");
}

TEST(Select, FillsEveryStratumOfBothAxes) {
  Random random(2);
  std::vector<MapPoint> points(200);
  std::ranges::generate(points, [&] { return MapPoint{random.normal(), std::exp(random.normal())}; });
  const std::vector<std::size_t> sample = draw_latin_hypercube(points, 10, 0);
  for (const auto axis : {&MapPoint::x, &MapPoint::y}) {
    std::set<long> strata;
    for (const std::size_t chosen : sample) {
      strata.insert(
          std::ranges::count_if(points, [&](MapPoint other) { return other.*axis < points[chosen].*axis; }) /
          20);
    }
    EXPECT_EQ(strata.size(), 10);
  }
}

TEST(Select, NeverPicksALevelTwice) {
  Corpus corpus = varied_rooms(5);
  corpus.sets.push_back({"copies", corpus.sets[0].game, corpus.sets[0].levels});
  EXPECT_EQ(std::get<Texts>(select_stimuli(corpus, {.count = 5}).column("set").values), Texts(5, "set"));
  EXPECT_ERROR(select_stimuli(corpus, {.count = 6}), "5 distinct levels");
}

}  // namespace
}  // namespace levelscope
