#include "levelscope/game/game.hpp"

#include "levelscope/game/game_rules.hpp"
#include "levelscope/game/games_table.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;

/// Five lines, so what follows is on line 6.
const std::string kCaveTiles = R"(format = 1
[tiles]
wall = { symbols = "#", roles = ["solid"] }
air = { symbols = ". ", roles = "empty", color = "#A0b0C0" }
hero = { symbols = "@", roles = ["start"] }
)";

GamePtr cave_with(const std::string& more) { return parse_game(kCaveTiles + more, "games/cave.toml"); }

std::vector<std::string> defect_names(const Game& game) {
  std::vector<std::string> names;
  for (const DefectType& type : game.defects->types) names.push_back(type.name);
  return names;
}

TEST(GameFile, KindsKeepTheFilesOrderAndTheNameIsTheFiles) {
  const GamePtr game = cave_with("");
  EXPECT_EQ(game->name, "cave");
  EXPECT_EQ(game->find_kind("#"), 0);
  EXPECT_EQ(game->find_kind(" "), 1);
  EXPECT_EQ(game->find_kind("?"), std::nullopt);
  EXPECT_EQ(game->get_roles("@"), role::kStart);
  EXPECT_EQ(game->get_color("."), (Color{0xa0, 0xb0, 0xc0}));
  EXPECT_EQ(make_tiles_table(*game).column("symbols").text(1), ". space");
}

TEST(GameFile, SymbolsMayBeCharactersIdsOrColours) {
  const GamePtr game = cave_with(R"(gem = { symbols = [12, -1, "é", "#FF8800"] })");
  EXPECT_THAT(game->kinds[3].symbols, ElementsAre("12", "-1", "é", "#ff8800ff"));
  EXPECT_EQ(game->find_kind("#ff8800ff"), 3);
}

TEST(GameFile, ReadsTheSameWithAByteOrderMarkAndWindowsLineEnds) {
  const GamePtr game = parse_game(
      "\xEF\xBB\xBF"
      "format = 1\r\n[tiles]\r\nwall = { symbols = '#', roles = 'Solid' }\r\n",
      "a.toml");
  EXPECT_EQ(game->get_roles("#"), role::kSolid);
}

TEST(GameFile, MistakesNameTheirLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"gem = { symbols = }", ":6: not valid TOML"},
      {"gem = '*'", ":6: tiles.gem: expected a table"},
      {"gem = { roles = 'reward' }", ":6: tiles.gem: symbols is missing"},
      {"gem = { symbol = '*' }", ":6: tiles.gem.symbol: there is no key 'symbol'"},
      {"gem = { symbols = '#' }", ":6: tiles.gem.symbols: '#' already stands for the tile wall"},
      {"gem = { symbols = '*', roles = ['shiny'] }", ":6: tiles.gem.roles: there is no role 'shiny'"},
      {"gem = { symbols = '*', color = 'red' }", ":6: tiles.gem.color: expected six hexadecimal digits"},
      {"gem = { symbols = '*', fallback = 'gem' }", ":6: tiles.gem.fallback: the fallbacks lead back"},
      {"[movment]", ":6: movment: there is no key 'movment'"},
      {"[movement]\nneighbours = 4", ":6: movement: model is missing"},
      {"[movement]\nmodel = 'top-down'", ":6: movement: nothing wins"},
      {"[movement]\nmodel = 'top-down'\nneighbours = 6", ":8: movement.neighbours: expected 4, or 8"},
      {"[movement]\nmodel = 'top-down'\ndig = true", ":8: movement.dig: only model = \"platformer\""},
      {"[movement]\nmodel = 'top-down'\ngoal = 'east'", ":8: movement.goal: there is no side, tile or role"},
      {"[movement]\nmodel = 'top-down'\ncollect = [\n'gem']",
       ":9: movement.collect: there is no tile or role"},
      {"[movement]\nmodel = 'platformer'\njump_height = 2.5", ":8: movement.jump_height: expected a whole"},
      {"[movement]\nmodel = 'platformer'\njump_height = 2", ":6: movement: jump_length is missing"},
      {"[defects.odd]\ntiles = 'wall'", ":6: defects.odd: the rule asks nothing"},
      {"[defects.odd]\ntiles = 'wall'\nunder = 'air'", ":8: defects.odd.under: there is no key 'under'"},
      {"[defects]\n'Odd one' = { tiles = 'wall', max = 1 }",
       ":7: defects.Odd one: name a defect in lower-case"},
      {"[defects]\nbroken_pipes = false", ":7: defects.broken_pipes: expected a rule"},
  };
  for (const auto& mistake : cases)
    EXPECT_ERROR(cave_with(mistake.first), "games/cave.toml" + mistake.second);
}

TEST(GameFile, NeedsAFormatThatItKnows) {
  EXPECT_ERROR(parse_game("name = 'a'", "a.toml"), "a.toml:1: format is missing");
  EXPECT_ERROR(parse_game("\nformat = 2", "a.toml"), "a.toml:2: format: this levelscope reads format 1 only");
}

TEST(GameFile, RefusesGreatSizeAndNesting) {
  EXPECT_ERROR(parse_game(std::string(2 << 20, '#'), "a.toml"), "over 1 MiB");
  EXPECT_ERROR(parse_game("a = " + std::string(10'000, '['), "a.toml"), "a.toml:1: not valid TOML");
  std::string dotted;
  for (int depth = 0; depth < 200'000; ++depth) dotted += "a.";
  EXPECT_ERROR(parse_game("\n" + dotted + "a = 1", "a.toml"), "a.toml:2: over 1000 dots");
}

TEST(GameFile, DefectsFollowFromRolesAndCanBeDroppedOrAddedTo) {
  EXPECT_THAT(defect_names(*cave_with("")), ElementsAre("missing_start", "extra_starts"));
  EXPECT_THAT(defect_names(*cave_with("[defects]\nextra_starts = false\nbare = { tiles = 'wall', min = 1 }")),
              ElementsAre("missing_start", "bare"));
}

TEST(GameFile, NamesLayersAndMayOptOutOfInference) {
  const GamePtr game = parse_game("format = 1\ninferred = false\nlayers = [\"Ground\", 2]\n", "a.toml");
  EXPECT_FALSE(game->is_inferred);
  EXPECT_EQ(game->layers, (std::vector<std::string>{"Ground", "2"}));
  EXPECT_TRUE(get_builtin_game("maze")->is_inferred);
}

TEST(BuiltInGames, EachHasTheNameOfItsFile) {
  for (const GamePtr& game : list_builtin_games()) EXPECT_EQ(find_builtin_game(game->name), game);
}

TEST(GameFile, BearingABuiltInNameDoesNotJoinItsFamily) {
  EXPECT_NE(parse_game(kCaveTiles, "mario.toml")->family, "mario");
  EXPECT_EQ(parse_game(get_builtin_game("mario")->source, "copy.toml")->family, "mario");
}

TEST(BuiltInGames, EachIsMadeAgainFromItsSource) {
  for (const GamePtr& game : list_builtin_games()) {
    const GamePtr again = parse_game(game->source, "copy.toml");
    EXPECT_EQ(again->name, game->name);
    EXPECT_EQ(again->family, game->family);
    EXPECT_EQ(again->kinds.size(), game->kinds.size());
  }
  EXPECT_ERROR(get_builtin_game("zelad"), "zelda");
}

TEST(Translate, FollowsFallbacksAndGivesStraySymbolsNoMeaning) {
  const GamePtr mario = get_builtin_game("mario");
  const GamePtr schaa = get_builtin_game("mario-schaa");
  const Level written = translate(make_level_from_rows({"S?<RPz"}), *mario, *schaa);
  EXPECT_EQ(to_text(written), "BPXEＰz\n");
  EXPECT_EQ(to_text(translate(make_level_from_rows({"BPES"}), *schaa, *mario)), "S?Ey\n");
  EXPECT_ERROR(translate(written, *mario, *get_builtin_game("zelda")), "different games");
}

TEST(Translate, NamesATileThatTheAlphabetCannotSpell) {
  const GamePtr sky = parse_game("format = 1\nalphabet_of = 'mario'\n[symbols]\nempty = [0]", "sky.toml");
  EXPECT_EQ(translate(make_level_from_rows({"-o"}), *get_builtin_game("mario"), *sky).at(1, 0), "0");
  EXPECT_ERROR(translate(make_level_from_rows({"-X"}), *get_builtin_game("mario"), *sky),
               "no symbol for the tile ground");
}

TEST(KindGrid, MergesSpellingsAndNumbersStraySymbolsPastTheKinds) {
  const KindGrid grid = make_kind_grid(make_level_from_rows({". #?"}), *cave_with(""));
  EXPECT_THAT(grid.cells, ElementsAre(1, 1, 0, 3));
  EXPECT_THAT(grid.roles, ElementsAre(role::kSolid, role::kEmpty, role::kStart, 0));
}

}  // namespace
}  // namespace levelscope
