#include "levelscope/generate/ga.hpp"

#include <numeric>

#include "generate/ga/evolution.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

constexpr GaOptions kSmallGa{.width = 40, .population = 30, .generations = 10};

double plain_sparseness(const Genome& genes) {
  double sum = 0;
  int pairs = 0;
  for (int a = 0; a < genes.size(); ++a) {
    for (int b = a + 1; b < genes.size(); ++b) {
      if (genes[a] == 0 || genes[b] == 0) continue;
      sum += b - a;
      ++pairs;
    }
  }
  return pairs == 0 ? 0 : sum / pairs / (genes.size() - 1);
}

double mean_measure(const Genome& genome, const Trait& trait) {
  double sum = 0;
  for (std::size_t first = 0; first < genome.size(); first += trait.stretch) {
    const auto part = std::span(genome).subspan(first, trait.stretch);
    sum += trait.measure == Trait::Measure::entropy ? compute_stretch_entropy(part, trait.max_gene)
                                                    : compute_stretch_sparseness(part);
  }
  return sum * trait.stretch / genome.size();
}

TEST(Ga, EntropyRunsFromLevelToAllDifferent) {
  EXPECT_EQ(compute_stretch_entropy(Genome{2, 2, 2, 2}, 3), 0);
  EXPECT_DOUBLE_EQ(compute_stretch_entropy(Genome{0, 3, 0, 3}, 3), 0.5);
  EXPECT_DOUBLE_EQ(compute_stretch_entropy(Genome{0, 1, 2, 3}, 15), 1);
  EXPECT_DOUBLE_EQ(compute_stretch_entropy(Genome{0, 1, 0, 1}, 1), 1);
  EXPECT_EQ(compute_stretch_entropy(Genome{1}, 3), 0);
}

TEST(Ga, SparsenessEqualsThePlainMeanOverPairs) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Genome genes(1 + random.below(kMaxStretch));
    const double density = random.uniform();
    for (std::uint8_t& gene : genes) gene = random.chance(density) ? 1 + random.below(3) : 0;
    EXPECT_NEAR(compute_stretch_sparseness(genes), plain_sparseness(genes), 1e-12);
  }
}

TEST(Ga, EvolutionReachesItsTarget) {
  for (const Trait::Measure measure : {Trait::Measure::entropy, Trait::Measure::sparseness}) {
    for (const double target : {0.0, 0.3, 0.7}) {
      const Trait trait{measure, target, 4, 3};
      Random random(2);
      EXPECT_NEAR(mean_measure(evolve(trait, 48, {.population = 100, .generations = 30}, random), trait),
                  target, 0.02);
    }
  }
}

TEST(Ga, BreedingImprovesOnTheFounders) {
  const Trait trait{Trait::Measure::sparseness, 1, 8, 3};
  const auto reached = [&](int generations) {
    Random random(3);
    return mean_measure(evolve(trait, 48, {.population = 100, .generations = generations}, random), trait);
  };
  EXPECT_GT(reached(40), reached(0) + 0.2);
}

TEST(Ga, EveryAlphabetGetsTheSameLevel) {
  const GamePtr mario = get_builtin_game("mario");
  const GamePtr schaa = get_builtin_game("mario-schaa");
  const Level full = GaGenerator(mario, kSmallGa).make(0, 1, {}).front();
  EXPECT_EQ(to_text(GaGenerator(schaa, kSmallGa).make(0, 1, {}).front()),
            to_text(translate(full, *mario, *schaa)));
}

TEST(Ga, BothEndsHaveGroundAndEnemiesStandOnIt) {
  const GamePtr game = get_builtin_game("mario");
  for (const Level& level : GaGenerator(game, kSmallGa).make(0, 10, {})) {
    EXPECT_EQ(level.at(0, level.height - 1), "X");
    EXPECT_EQ(level.at(level.width - 1, level.height - 1), "X");
    for (int cell = 0; cell < level.cells.size(); ++cell) {
      if ((game->get_roles(level.symbols[level.cells[cell]]) & role::kEnemy) == 0) continue;
      EXPECT_EQ(level.symbols[level.cells.at(cell + level.width)], "X");
    }
  }
}

TEST(Ga, TakesTilesOfOtherGamesByRole) {
  const GamePtr game = parse_game(R"(format = 1
name = "cave"
view = "side"
[tiles]
air = { symbols = ".", roles = ["empty"] }
rock = { symbols = "#", roles = ["solid"] }
bat = { symbols = "v", roles = ["enemy"] }
)",
                                  "cave.toml");
  EXPECT_THAT(GaGenerator(game, kSmallGa).make(0, 1, {}).front().symbols,
              ::testing::UnorderedElementsAre(".", "#", "v"));
}

TEST(Ga, RefusesWhatItCannotDo) {
  EXPECT_ERROR(GaGenerator(get_builtin_game("zelda")), "seen from the side");
  EXPECT_ERROR(GaGenerator(get_builtin_game("mario"), {.entropy = kMissing}), "entropy must be from 0 to 1");
  EXPECT_ERROR(GaGenerator(get_builtin_game("mario"), {.width = 3}), "width");
}

}  // namespace
}  // namespace levelscope
