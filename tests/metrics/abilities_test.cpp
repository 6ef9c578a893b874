#include <array>
#include <bit>

#include "games/grid_games.hpp"
#include "levelscope/metrics/measure.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

constexpr std::array<const char*, 3> kAbilityKeys = {"air_jumps = 1\n", "dash_length = 2\n",
                                                     "wall_jump = true\n"};
const std::vector<std::string> kAbilityMetrics = {"needs_air_jumps", "needs_dash", "needs_wall_jump",
                                                  "abilities_needed"};

GamePtr make_game_with(unsigned abilities, const std::string& more = "") {
  std::string keys;
  for (std::size_t bit = 0; bit < kAbilityKeys.size(); ++bit)
    keys += (abilities >> bit & 1) != 0 ? kAbilityKeys[bit] : "";
  return test::platformer_game(1, 1, keys + more);
}

/// -1 for a missing value.
std::vector<double> measure_rows(const GamePtr& game, const std::vector<std::string>& rows,
                                 const std::vector<std::string>& metrics) {
  const Table table = measure(Corpus{{{.name = "set", .game = game, .levels = {make_level_from_rows(rows)}}}},
                              {.metrics = metrics});
  std::vector<double> values;
  for (const std::string& metric : metrics) {
    const double value = table.column(metric).numbers()[0];
    values.push_back(is_missing(value) ? -1 : value);
  }
  return values;
}

TEST(NeededAbilities, TellAMustFromAChoice) {
  using ::testing::ElementsAre;
  const GamePtr game = make_game_with(7);
  EXPECT_THAT(measure_rows(game, {"SG", "##"}, kAbilityMetrics), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(measure_rows(game, {"S....G", "#^^^^#"}, kAbilityMetrics), ElementsAre(-1, -1, -1, -1));
  EXPECT_THAT(measure_rows(game, {".G", ".#", ".#", ".#", "S#", "##"}, kAbilityMetrics),
              ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(measure_rows(game, {".G", ".#", "S#", "##"}, kAbilityMetrics), ElementsAre(0, 0, 0, 1));
  EXPECT_ERROR(measure_rows(make_game_with(1), {"SG"}, {"needs_dash"}),
               "needs movement with the ability dash");
}

TEST(NeededAbilities, AgreeWithAGameFileForEachSubset) {
  std::vector<GamePtr> games;
  games.reserve(8);
  for (unsigned subset = 0; subset < 8; ++subset) games.push_back(make_game_with(subset));
  Random random(1);
  int needed_count = 0;
  for (int round = 0; round < 60; ++round) {
    const std::vector<std::string> rows = test::make_random_rows(random, 8, 6, ".......##", "SG");
    std::vector<Verdict> verdicts;
    verdicts.reserve(games.size());
    for (const GamePtr& game : games) verdicts.push_back(play(make_level_from_rows(rows), *game).verdict);
    std::vector<double> expected(4, -1);
    for (unsigned bit = 0; bit < 3 && verdicts[7] == Verdict::won; ++bit) {
      if (const Verdict verdict = verdicts[7 ^ 1U << bit]; verdict != Verdict::undecided)
        expected[bit] = verdict == Verdict::unwinnable;
    }
    const auto find_min_count = [&](const auto& matches) {
      int count = 4;
      for (unsigned subset = 0; subset < 8; ++subset)
        count = matches(verdicts[subset]) ? std::min(count, std::popcount(subset)) : count;
      return count;
    };
    const int won_count = find_min_count([](Verdict verdict) { return verdict == Verdict::won; });
    if (won_count < 4 &&
        won_count == find_min_count([](Verdict verdict) { return verdict != Verdict::unwinnable; }))
      expected[3] = won_count;
    EXPECT_EQ(measure_rows(games[7], rows, kAbilityMetrics), expected) << to_text(make_level_from_rows(rows));
    needed_count += expected[3] > 0 ? 1 : 0;
  }
  EXPECT_GT(needed_count, 5);
}

TEST(GroundMetrics, AreMissingForALevelThatIsTravelledVertically) {
  const std::vector<std::string> metrics = {"gap_share", "linearity", "leniency", "density"};
  const auto has_values = [&](const GamePtr& game, const std::vector<std::string>& rows) {
    return measure_rows(game, rows, metrics) != std::vector<double>(metrics.size(), -1);
  };
  EXPECT_FALSE(has_values(make_game_with(0, "start = 'bottom'\ngoal = 'top'"), {"....", "####"}));
  EXPECT_FALSE(has_values(make_game_with(0), {".G.", "...", ".S.", "###"}));
  EXPECT_TRUE(has_values(make_game_with(0), {"...", "...", "S.G", "###"}));
  EXPECT_TRUE(has_values(make_game_with(0), {"G....", "S....", "#####"}));
  EXPECT_FALSE(has_values(get_builtin_game("kid-icarus"), {"----", "####"}));
  EXPECT_FALSE(has_values(get_builtin_game("mega-man"), {"@@---", "P----", "#####"}));
  EXPECT_TRUE(has_values(get_builtin_game("mario"), {"--", "--", "--", "--", "--", "XX"}));
}

}  // namespace
}  // namespace levelscope
