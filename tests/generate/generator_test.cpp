#include "levelscope/generate/cma_es.hpp"
#include "levelscope/generate/generated_level_writer.hpp"
#include "levelscope/generate/generator_config.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

/// Flat ground, with a wall that nobody passes in every level but each `period`th.
class Walls : public Generator {
 public:
  explicit Walls(std::size_t period) : period_(period) {}
  [[nodiscard]] std::string name() const override { return "walls"; }
  [[nodiscard]] GamePtr game() const override { return get_builtin_game("mario"); }
  [[nodiscard]] Shape shape() const override { return {6, 9}; }
  [[nodiscard]] std::vector<Level> make(std::size_t first, std::size_t count, const Context&) const override {
    std::vector<Level> levels;
    for (std::size_t number = first; number < first + count; ++number) {
      std::vector<std::string> rows(8, (number + 1) % period_ == 0 ? "------" : "---X--");
      rows.emplace_back("XXXXXX");
      levels.push_back(make_level_from_rows(rows));
    }
    return levels;
  }

 private:
  std::size_t period_;
};

std::string all_text(const Generated& generated, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += to_text(generated.set.levels.at(i));
  return text;
}

TEST(Generate, ALevelFollowsFromTheSeedAndItsNumberAlone) {
  Random random(1);
  GeneratorConfig config{.training = test::corpus_of({test::random_level(random, 60, 2, "--X")}, "mario"),
                         .ga = {.width = 20, .population = 10, .generations = 3}};
  for (const char* generator : {"ga", "markov"}) {
    config.generator = generator;
    config.output.count = 3;
    const std::string first = all_text(generate(config, {.seed = 5, .threads = 1}), 3);
    config.output.count = 12;
    EXPECT_EQ(all_text(generate(config, {.seed = 5, .threads = 7}), 3), first) << generator;
    EXPECT_NE(all_text(generate(config, {.seed = 6}), 3), first) << generator;
  }
}

TEST(Generate, PlayableKeepsWinsAndCountsTheRest) {
  for (const int threads : {1, 5}) {
    const Generated result = generate(Walls(4), {.count = 2, .playable = true}, {.threads = threads});
    EXPECT_EQ(result.rejected, 6);
    EXPECT_DOUBLE_EQ(result.rejected_share(), 0.75);
    EXPECT_THAT(all_text(result, 2), ::testing::Not(::testing::HasSubstr("-X-")));
  }
}

TEST(Generate, PlayableStopsWhenPatienceRunsOut) {
  EXPECT_ERROR(generate(Walls(100), {.count = 2, .playable = true, .max_consecutive_rejections = 3}),
               "no playable level among 3 in a row");
}

TEST(Generate, ParametersAreSetByName) {
  GeneratorConfig config;
  set_parameter(list_generator_parameters(config), config.generator, "Enemy-Sparseness", "0.25");
  EXPECT_EQ(config.ga.enemy_sparseness, 0.25);
  EXPECT_ERROR(set_parameter(list_generator_parameters(config), config.generator, "entrophy", "1"),
               "entropy");
  EXPECT_ERROR(set_parameter(list_generator_parameters(config), config.generator, "width", "2.5"),
               "whole number");
}

TEST(Generate, AnEarlierRunIsReplacedOnlyOnRequestAndThenWholly) {
  const test::TemporaryDirectory directory;
  const auto notes = directory.write("notes.txt", "mine");
  GeneratedLevelWriter(directory.path(), false).write(generate(Walls(1), {.count = 3}).set);
  EXPECT_ERROR(GeneratedLevelWriter(directory.path(), false), "`replace=`");
  GeneratedLevelWriter(directory.path(), true).write(generate(Walls(1), {.count = 1}).set);
  EXPECT_TRUE(exists(notes));
  EXPECT_TRUE(exists(directory.path() / "level-0.txt"));
  EXPECT_FALSE(exists(directory.path() / "level-2.txt"));
  EXPECT_ERROR(GeneratedLevelWriter(notes / "levels", false), "a file");
}

TEST(Generate, AnEarlierRunInAnotherFormatIsReplacedToo) {
  const test::TemporaryDirectory directory;
  const auto earlier = directory.write("level-0.json", "[[0]]");
  GeneratedLevelWriter(directory.path(), true).write(generate(Walls(1), {.count = 1}).set);
  EXPECT_FALSE(exists(earlier));
}

TEST(Generate, TheGaTakesTheGameAndSizeOfTrainingLevels) {
  Random random(1);
  GeneratorConfig config{.training =
                             test::corpus_of({test::random_level(random, 12, 7, ".B")}, "lode-runner")};
  const auto ga = make_generator(config);
  EXPECT_EQ(ga->game()->name, "lode-runner");
  EXPECT_EQ(ga->shape().width, 12);
  EXPECT_EQ(ga->shape().height, 7);
  config.ga.width = 30;
  EXPECT_EQ(make_generator(config)->shape().width, 30);
}

TEST(CmaEs, LearnsTheShapeOfANarrowSlantedValley) {
  CmaEs strategy({3, -2}, 0.5, Random(1));
  double best = 1;
  for (int generation = 0; generation < 150; ++generation) {
    const std::vector<double> points = strategy.ask();
    Numbers costs;
    for (std::size_t i = 0; i < points.size(); i += 2) {
      costs.push_back(1e6 * std::pow(points[i] - points[i + 1], 2) +
                      std::pow(points[i] + points[i + 1] - 2, 2));
    }
    strategy.tell(costs);
    best = std::min(best, std::ranges::min(costs));
  }
  EXPECT_LT(best, 1e-10);
  EXPECT_ERROR(strategy.tell(Numbers(strategy.population())), "ask for points");
}

}  // namespace
}  // namespace levelscope
