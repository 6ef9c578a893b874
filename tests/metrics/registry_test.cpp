#include "levelscope/metrics/registry.hpp"
#include "games/grid_games.hpp"

#include <set>

#include "levelscope/metrics/measure.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

std::vector<std::string> selected_names(const std::vector<std::string>& names, const std::string& game) {
  std::vector<std::string> selected;
  const std::vector<GamePtr> games{get_builtin_game(game)};
  for (const Metric& metric : select_metrics(names, games)) selected.push_back(metric.name);
  return selected;
}

/// Small levels of every shape, from all of a game's symbols and one that it lacks.
Corpus random_corpus(const GamePtr& game) {
  std::vector<Symbol> symbols = {"~"};
  for (const TileKind& kind : game->kinds)
    symbols.insert(symbols.end(), kind.symbols.begin(), kind.symbols.end());
  Random random(7);
  Corpus corpus{{{.name = "set", .game = game}}};
  for (const auto& [width, height] : {std::pair(1, 1), {1, 5}, {5, 1}, {2, 2}, {9, 6}, {4, 11}}) {
    Level level = test::random_level(random, width, height, "aaaaabbcdef");
    std::vector<Symbol> replacements(level.symbols.size());
    for (Symbol& symbol : replacements) symbol = symbols[random.below(symbols.size())];
    corpus.sets[0].levels.push_back(replace_symbols(level, replacements));
  }
  for (int index = 0; index < 8; ++index)
    corpus.sets[0].levels.push_back(test::make_plausible_level(random, *game));
  return corpus;
}

TEST(Registry, EveryMetricExplainsItself) {
  std::set<std::string> names;
  for (const Metric& metric : list_all_metrics()) {
    EXPECT_TRUE(names.insert(metric.name).second) << metric.name;
    EXPECT_TRUE(metric.meaning.ends_with('.')) << metric.name;
    EXPECT_FALSE(metric.unit.empty() || metric.direction.empty() || metric.suite.empty()) << metric.name;
  }
}

TEST(Registry, EveryMetricHasValuesWithinItsDeclaredRangeAtAnyThreadCount) {
  const std::vector<Metric> metrics = list_all_metrics();
  std::set<std::string> with_value;
  std::vector<GamePtr> games = list_builtin_games();
  games.push_back(test::platformer_game(
      2, 2, "air_jumps = 1\ndash_length = 2\nwall_jump = true\n[defects]\nsoft_locks = true"));
  for (const GamePtr& game : games) {
    const Corpus corpus = random_corpus(game);
    const Table serial = measure(corpus, metrics, {}, {.threads = 1});
    const Table parallel = measure(corpus, metrics, {}, {.threads = 3});
    for (const Metric& metric : metrics) {
      for (std::size_t row = 0; row < serial.rows(); ++row) {
        const double value = serial.column(metric.name).numbers()[row];
        if (std::isfinite(value)) with_value.insert(metric.name);
        EXPECT_FALSE(value < metric.min || value > metric.max)
            << game->name << " " << metric.name << " " << value;
        EXPECT_EQ(serial.column(metric.name).text(row), parallel.column(metric.name).text(row));
      }
    }
  }
  for (const Metric& metric : metrics) EXPECT_TRUE(with_value.contains(metric.name)) << metric.name;
}

TEST(Registry, SelectsNamesAndSuitesInOrderWithoutRepeats) {
  EXPECT_THAT(selected_names({" Height", "width", "height"}, "mario"),
              ::testing::ElementsAre("height", "width"));
  EXPECT_EQ(selected_names({"schaa", "schaa.density"}, "mario").size(), 9);
  EXPECT_EQ(selected_names({"withington"}, "mario").size(), 19);
}

TEST(Registry, DefaultsLeaveOutPapersAndWhatTheGameLacks) {
  using ::testing::Contains;
  using ::testing::Not;
  EXPECT_THAT(selected_names({}, "mario"), Contains("playability"));
  EXPECT_THAT(selected_names({}, "mario"), Not(Contains(::testing::HasSubstr("."))));
  EXPECT_THAT(selected_names({}, "generic"), Contains("symmetry_vertical"));
  EXPECT_THAT(selected_names({}, "generic"), Not(Contains("linearity")));
}

TEST(Registry, ExplainsAMistypedOrUnsupportedName) {
  EXPECT_ERROR(selected_names({"lineartiy"}, "mario"), "are linearity");
  EXPECT_ERROR(selected_names({"linearity"}, "zelda"), "needs a side view");
  EXPECT_ERROR(selected_names({"schaa"}, "generic"), "needs a Mario alphabet");
}

}  // namespace
}  // namespace levelscope
