// The rules of grid movement, each on a level small enough to solve by eye.
#include "levelscope/games/play.hpp"

#include "games/grid_games.hpp"
#include "levelscope/game/game_rules.hpp"
#include "levelscope/games/grid/connectivity.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using test::platformer_game;
using test::top_down_game;
using ::testing::HasSubstr;
using LevelRows = std::vector<std::string>;

SolveResult played(const GamePtr& game, const LevelRows& rows) {
  return play(make_level_from_rows(rows), *game);
}
std::string_view verdict_on(const GamePtr& game, const LevelRows& rows) {
  return to_string(played(game, rows).verdict);
}
std::string format_moves(const SolveResult& result) {
  return get_game_model(*top_down_game()).format_actions(result.trajectory.actions);
}
std::string moves_on(const GamePtr& game, const LevelRows& rows) { return format_moves(played(game, rows)); }
ConnectivityStats survey_on(const GamePtr& game, const LevelRows& rows) {
  return compute_connectivity(make_kind_grid(make_level_from_rows(rows), *game), *game);
}

TEST(TopDown, TakesTheShortestWayAndNamesItsModel) {
  const SolveResult outcome = played(top_down_game(), {"S#G", "..."});
  EXPECT_EQ(outcome.reason, "won in 4 steps (top-down grid model)");
  EXPECT_EQ(format_moves(outcome), "D R R U");
  EXPECT_EQ(outcome.playability, 1);
  EXPECT_FALSE(outcome.stop);
}

TEST(Platformer, ACaveAtTheStartingSideProvesNothing) {
  const GamePtr game = platformer_game(2, 3, "start = 'left'\ngoal = 'right'");
  EXPECT_EQ(verdict_on(game, {"....", "####", ".###", "####"}), "undecided");
  EXPECT_EQ(verdict_on(game, {"#...", "####", ".###", "####"}), "unwinnable");
}

TEST(TopDown, SaysWhereItStopped) {
  const SolveResult outcome = played(top_down_game(), {"S..#G"});
  EXPECT_EQ(outcome.verdict, Verdict::unwinnable);
  EXPECT_THAT(outcome.reason,
              HasSubstr("the goal at column 4, row 0 is out of reach; stopped at column 2, row 0"));
  EXPECT_EQ(outcome.stop->x, 2.5F);
  EXPECT_EQ(outcome.playability, 0.5);
}

TEST(TopDown, DiagonalsPassCornersOnlyIfAllowed) {
  EXPECT_EQ(moves_on(top_down_game("neighbours = 8"), {"S.", ".G"}), "DR");
  EXPECT_EQ(moves_on(top_down_game("neighbours = 8"), {"S#", ".G"}), "D R");
  EXPECT_EQ(verdict_on(top_down_game("neighbours = 8"), {"S#", "#G"}), "unwinnable");
  EXPECT_EQ(verdict_on(top_down_game("neighbours = 8"), {"SK", "KG"}), "unwinnable");
  EXPECT_EQ(verdict_on(top_down_game("neighbours = 8\ncut_corners = true"), {"S#", "#G"}), "won");
}

TEST(TopDown, DiagonalsPassHazards) {
  EXPECT_EQ(moves_on(top_down_game("neighbours = 8"), {"S^", "^G"}), "DR");
  EXPECT_EQ(moves_on(top_down_game("neighbours = 8\navoid = 'enemy'"), {"Sm", "mG"}), "DR");
  EXPECT_EQ(verdict_on(top_down_game("neighbours = 8"), {"S^", "#G"}), "unwinnable");
}

TEST(TopDown, ALostRunFetchesAndSpendsItsKeys) {
  for (const char* hall : {"S.K.K.K..#G", "S.K.K.K...G"}) {
    const SolveResult outcome = played(top_down_game(), {hall, "k##########"});
    EXPECT_EQ(format_moves(outcome), "D U R R R") << hall;
    EXPECT_DOUBLE_EQ(outcome.playability, 0.3) << hall;
  }
  EXPECT_EQ(moves_on(top_down_game("keep_keys = true"), {"kSKK#G"}), "L R R R");
  EXPECT_THAT(played(top_down_game(), {"kSKKc#G"}).reason, HasSubstr("the goal at column 6, row 0"));
}

TEST(TopDown, DoorsWithoutKeysMustBeDeclaredOpen) {
  const std::string file = R"(format = 1
[tiles]
start = { symbols = "S", roles = "start" }
goal = { symbols = "G", roles = "goal" }
door = { symbols = "K", roles = "door" }
[movement]
model = "top-down"
)";
  EXPECT_ERROR(parse_game(file, "doors.toml"), "doors.toml:6: movement: no key opens the doors");
  EXPECT_ERROR(parse_game(file + "locks = true", "doors.toml"),
               "doors.toml:8: movement.locks: expected keys");
  EXPECT_EQ(verdict_on(parse_game(file + "locks = false", "doors.toml"), {"SKG"}), "won");
}

TEST(TopDown, EachDoorUsesUpAKeyUnlessKeysAreKept) {
  EXPECT_EQ(moves_on(top_down_game(), {"kSKG"}), "L R R R");
  EXPECT_THAT(played(top_down_game(), {"SKkG"}).reason, HasSubstr("no key opens the way to the goal"));
  EXPECT_THAT(played(top_down_game(), {"SkKKG"}).reason, HasSubstr("too few keys"));
  EXPECT_EQ(verdict_on(top_down_game("keep_keys = true"), {"SkKKG"}), "won");
  EXPECT_EQ(verdict_on(top_down_game(), {"GKKSkKkk"}), "won");
}

TEST(TopDown, AKeyOpensOnlyItsOwnDoors) {
  const GamePtr game = top_down_game("locks = { key = 'door', red_key = 'red_door' }");
  EXPECT_EQ(verdict_on(game, {"SkRG"}), "unwinnable");
  EXPECT_EQ(verdict_on(game, {"SkKrRG"}), "won");
  EXPECT_ERROR(top_down_game("locks = { key = 'door' }"), "list the door red_door under exactly one key");
}

TEST(TopDown, CollectsEverythingBeforeTheGoalCounts) {
  EXPECT_EQ(moves_on(top_down_game(), {"SG.c"}), "R R R L L");
  EXPECT_THAT(played(top_down_game(), {"cSG#c"}).reason,
              HasSubstr("the coin at column 4, row 0 is out of reach"));
}

TEST(TopDown, HazardsBarTheWayAndEnemiesOnlyIfAvoided) {
  EXPECT_EQ(verdict_on(top_down_game(), {"S^G"}), "unwinnable");
  EXPECT_EQ(verdict_on(top_down_game(), {"SmG"}), "won");
  EXPECT_EQ(verdict_on(top_down_game("avoid = 'enemy'"), {"SmG"}), "unwinnable");
}

TEST(TopDown, PortalsAndPassagesLeadThroughWalls) {
  EXPECT_EQ(moves_on(top_down_game("portals = 'warp'"), {"SO##OG"}), "R RRR R");
  const GamePtr game = top_down_game("passages = [{ tiles = 'warp', across = 2 }]");
  EXPECT_EQ(verdict_on(game, {"GO##OS"}), "won");
  EXPECT_EQ(verdict_on(game, {"GO###OS"}), "unwinnable");
}

TEST(TopDown, SidesStandInForMissingTiles) {
  const GamePtr game = top_down_game("start = 'top'\ngoal = 'bottom'");
  EXPECT_EQ(moves_on(game, {".#.", "##.", "..."}), "D D");
  EXPECT_EQ(verdict_on(game, {"S#.", "##.", "..."}), "unwinnable");
  EXPECT_EQ(played(game, {"###", "..."}).obstacle, "no footing");
}

TEST(GridVerdict, IsUndecidedWhereTheModelDoesNotKnow) {
  EXPECT_EQ(verdict_on(top_down_game(), {"SbG"}), "undecided");
  EXPECT_EQ(verdict_on(top_down_game(), {"S?G"}), "undecided");
  EXPECT_EQ(verdict_on(top_down_game("uncertain = 'spikes'"), {"S^G"}), "undecided");
  EXPECT_EQ(verdict_on(top_down_game("uncertain = 'door'"), {"SKG"}), "undecided");
  EXPECT_EQ(verdict_on(top_down_game("uncertain = 'door'"), {"SkKKRG"}), "undecided");
  EXPECT_EQ(verdict_on(top_down_game("uncertain = 'door'"), {"SKRG"}), "unwinnable");
  EXPECT_EQ(verdict_on(top_down_game(), {"Sb#G"}), "unwinnable");
  const SolveResult without_start = played(top_down_game(), {"..G"});
  EXPECT_EQ(without_start.verdict, Verdict::undecided);
  EXPECT_TRUE(is_missing(without_start.playability));
  EXPECT_EQ(verdict_on(top_down_game(), {"S.."}), "unwinnable");
  EXPECT_EQ(verdict_on(top_down_game(), {"S.?"}), "undecided");
}

TEST(Platformer, ClearsExactlyTheDeclaredWallAndGap) {
  for (int size = 1; size <= 5; ++size) {
    LevelRows wall(6 - size, "...");
    wall.resize(5, ".#.");
    wall.insert(wall.end(), {"S#G", "###"});
    EXPECT_EQ(verdict_on(platformer_game(3, 0), wall), size <= 3 ? "won" : "unwinnable") << size;
    const std::string air(size, '.');
    const LevelRows gap = {"." + air + ".", "S" + air + "G", "#" + air + "#"};
    EXPECT_EQ(verdict_on(platformer_game(1, 3), gap), size <= 3 ? "won" : "unwinnable") << size;
  }
}

TEST(Platformer, AJumpNeedsHeadroom) {
  EXPECT_EQ(verdict_on(platformer_game(3, 3), {"###", "S.G", "#^#"}), "unwinnable");
  EXPECT_EQ(verdict_on(platformer_game(3, 3), {"S.G", "#^#"}), "unwinnable");
  EXPECT_EQ(verdict_on(platformer_game(3, 3, "open_top = true"), {"S.G", "#^#"}), "won");
}

TEST(Platformer, EveryDeclaredJumpHasAnArc) {
  for (int height = 1; height <= Movement::kMaxJump; ++height) {
    for (int length = 0; length <= Movement::kMaxJump; ++length) {
      const GamePtr game = platformer_game(height, length, "open_top = true");
      const std::string air(length, '.');
      EXPECT_EQ(verdict_on(game, {"S" + air + "G", "#" + air + "#"}), "won") << height << " " << length;
      LevelRows wall(height - 1, ".#.");
      wall.insert(wall.end(), {"S#G", "###"});
      EXPECT_EQ(verdict_on(game, wall), "won") << height << " " << length;
    }
  }
}

TEST(Platformer, WhatOnlyHoveringWinsIsUndecided) {
  const GamePtr game = platformer_game(2, 3);
  EXPECT_EQ(verdict_on(game, {"#..#####", "S......G", "##^^^###"}), "undecided");
  // A low ceiling shortens a jump.
  EXPECT_EQ(verdict_on(game, {"....", "S..G", "#^^#"}), "won");
  EXPECT_EQ(verdict_on(game, {".....", "S...G", "#^^^#"}), "undecided");
  // The highest jump is not the longest.
  EXPECT_EQ(verdict_on(game, {"...G", "...#", "S..#", "#^^#"}), "won");
  EXPECT_EQ(verdict_on(game, {"....G", "....#", "S...#", "#^^^#"}), "undecided");
  // A fall is steered by a cell for each row.
  EXPECT_EQ(verdict_on(game, {"S.###", "#...G", "#^^^#"}), "undecided");
  EXPECT_EQ(verdict_on(game, {"S.###", "#....", "#....", "#...G", "#^^^#"}), "won");
}

TEST(Platformer, AJumpCarriesOnPastAFooting) {
  for (const char* row : {"...", "..H", "..-"}) {
    EXPECT_EQ(moves_on(platformer_game(2, 1), {"G.#", row, "..S", "^^#"}), "U L U L") << row;
  }
}

TEST(Platformer, PlatformsLetThePlayerUpButNotDown) {
  EXPECT_EQ(moves_on(platformer_game(2, 0), {"G", "=", "S", "#"}), "U U");
  EXPECT_EQ(verdict_on(platformer_game(2, 0), {"S", "=", "G", "#"}), "unwinnable");
}

TEST(Platformer, ClimbsLaddersAndHangsFromRopes) {
  EXPECT_EQ(moves_on(platformer_game(0, 0), {"..---.", ".H...G", "SH^^^#", "######"}), "R U U R R R R D");
  EXPECT_EQ(moves_on(platformer_game(0, 0), {"S--", "#..", "#.G", "#^#"}), "R R D D");
  EXPECT_EQ(verdict_on(platformer_game(0, 0), {"G#", "..", "-S", "##"}), "unwinnable");
}

TEST(Platformer, TravelsInAnyDirection) {
  const LevelRows tower = {"...", "=..", "...", "..=", "...", "###"};
  EXPECT_EQ(verdict_on(platformer_game(2, 2, "start = 'bottom'\ngoal = 'top'"), tower), "won");
  EXPECT_EQ(verdict_on(platformer_game(1, 2, "start = 'bottom'\ngoal = 'top'"), tower), "unwinnable");
  const LevelRows step = {"...", "#..", "#..", "###"};
  EXPECT_EQ(verdict_on(platformer_game(1, 1, "start = 'left'\ngoal = 'right'"), step), "won");
  EXPECT_EQ(verdict_on(platformer_game(1, 1, "start = 'right'\ngoal = 'left'"), step), "unwinnable");
}

TEST(Platformer, KnowsThatAFallCannotBeUndone) {
  const SolveResult outcome = played(platformer_game(1, 0), {".S.", ".#.", "c#G", "###"});
  EXPECT_EQ(outcome.verdict, Verdict::unwinnable);
  EXPECT_EQ(outcome.obstacle, "one way");
  EXPECT_EQ(played(platformer_game(1, 0), {"S..G", "...#"}).obstacle, "no footing");
}

TEST(Platformer, ADeeperDigNeedsAWiderTrench) {
  const GamePtr game = platformer_game(0, 0, "dig = true");
  EXPECT_EQ(moves_on(game, {"S.", "bb", ".G", "##"}), "R D D");
  EXPECT_EQ(verdict_on(game, {"S.", "bb", "bb", ".G", "##"}), "undecided");
  EXPECT_EQ(verdict_on(game, {"S..", "bbb", "bbb", "..G", "###"}), "won");
  EXPECT_EQ(verdict_on(game, {"S..", "bbb", "###", "..G", "###"}), "unwinnable");
}

TEST(Platformer, HelpfulEnemiesLeaveGravityInDoubt) {
  const GamePtr game = platformer_game(0, 0, "enemies_help = true");
  EXPECT_EQ(verdict_on(game, {"G..", "...", "S..", "###"}), "unwinnable");
  EXPECT_EQ(verdict_on(game, {"G..", "...", "S.m", "###"}), "undecided");
}

TEST(ConnectivityStats, CountsRegionsDeadEndsAndLostItems) {
  const LevelRows maze = {"S..#c", "#.###", "#.K.c"};
  const ConnectivityStats stats = survey_on(top_down_game(), maze);
  EXPECT_EQ(stats.standable_count, 9);
  EXPECT_EQ(stats.regions, 2);
  EXPECT_EQ(stats.largest_region, 8);
  EXPECT_EQ(stats.dead_ends, 3);
  EXPECT_EQ(stats.unreachable_items, 2);
  const GamePtr game = top_down_game();
  EXPECT_EQ(compute_reachable_share(make_kind_grid(make_level_from_rows(maze), *game), *game), 5.0 / 9);
  EXPECT_TRUE(is_missing(survey_on(game, {"..c"}).unreachable_items));
}

TEST(ConnectivityStats, APlatformersDeadEndIsAPitWithoutAWayOut) {
  const LevelRows level = {".....", "S...G", "#.#.#", "#.###", "#####"};
  EXPECT_EQ(survey_on(platformer_game(1, 1), level).dead_ends, 1);
  EXPECT_EQ(survey_on(platformer_game(1, 1), level).regions, 2);
  EXPECT_EQ(survey_on(platformer_game(2, 1), level).dead_ends, 0);
}

}  // namespace
}  // namespace levelscope
