// Abilities, goals and soft locks of the grid model, each on a level small enough to solve by eye.
#include "games/grid_games.hpp"
#include "levelscope/games/defects.hpp"
#include "levelscope/games/grid/connectivity.hpp"
#include "levelscope/games/play.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using test::platformer_game;
using test::top_down_game;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using TextRows = std::vector<std::string>;

constexpr const char* kPickups =
    "air_jumps = 1\ndash_length = 3\nwall_jump = true\n"
    "pickups = { feather = 'air_jumps', boots = 'dash', claws = 'wall_jump' }\n";

/// Also checks that a win replays.
SolveResult solve_rows(const GamePtr& game, const TextRows& rows) {
  const Level level = make_level_from_rows(rows);
  SolveResult result = play(level, *game);
  if (result.verdict == Verdict::won) {
    const Table steps = replay(level, *game, get_game_model(*game).format_actions(result.trajectory.actions));
    EXPECT_EQ(steps.column("status").text(result.trajectory.actions.size()), "win");
  }
  return result;
}
std::string_view get_verdict(const GamePtr& game, const TextRows& rows) {
  return to_string(solve_rows(game, rows).verdict);
}
std::string get_buttons(const GamePtr& game, const TextRows& rows) {
  return get_game_model(*game).format_actions(solve_rows(game, rows).trajectory.actions);
}
/// Each as "column,row".
std::vector<std::string> list_soft_locks(const GamePtr& game, const TextRows& rows) {
  std::vector<std::string> cells;
  for (const Defect& defect : find_defects(make_level_from_rows(rows), *game)) {
    if (defect.name == "soft_locks")
      cells.push_back(format_text("{},{}", defect.cell->column, defect.cell->row));
  }
  return cells;
}

TextRows make_wall(int height) {
  TextRows rows(height - 1, ".#.");
  rows.insert(rows.begin(), "...");
  rows.insert(rows.end(), {"S#G", "###"});
  return rows;
}
TextRows make_gap(int width) {
  TextRows rows(8, std::string(width + 2, '.'));
  rows.insert(rows.end(), {"S" + std::string(width, '.') + "G", "#" + std::string(width, '^') + "#"});
  return rows;
}

TEST(AirJumps, EachAddsOneJumpHeight) {
  for (int count = 1; count <= 3; ++count) {
    const GamePtr game = platformer_game(2, 1, format_text("air_jumps = {}", count));
    EXPECT_EQ(get_verdict(game, make_wall(2 * count + 2)), "won") << count;
    EXPECT_EQ(get_verdict(game, make_wall(2 * count + 3)), "unwinnable") << count;
  }
  EXPECT_EQ(get_verdict(platformer_game(2, 3, "air_jumps = 1"), make_gap(7)), "won");
  EXPECT_EQ(get_verdict(platformer_game(2, 3, "air_jumps = 1"), make_gap(8)), "unwinnable");
}

TEST(Dash, AddsItsLengthToAGapAndNeedsNoHeadroom) {
  const GamePtr game = platformer_game(2, 2, "dash_length = 3");
  EXPECT_EQ(get_verdict(game, make_gap(5)), "won");
  EXPECT_EQ(get_verdict(game, make_gap(6)), "unwinnable");
  EXPECT_EQ(get_verdict(game, {"S...G", "#^^^#"}), "won");
  EXPECT_EQ(get_verdict(game, {"S....G", "#^^^^#"}), "unwinnable");
  EXPECT_EQ(get_verdict(game, {"S^G", "###"}), "unwinnable");
}

TEST(Dash, AWinNeedsItsFullLengthUnlessAWallEndsIt) {
  const GamePtr game = platformer_game(0, 0, "dash_length = 6");
  EXPECT_EQ(get_verdict(game, {"S..^", "#^.^", "##G#"}), "undecided");
  EXPECT_EQ(get_verdict(game, {"S..#", "#^.^", "##G#"}), "won");
}

TEST(WallJump, ClimbsOneWallOrAlternatesBetweenTwo) {
  const TextRows shaft = {"...G", "#..#", "#..#", "#..#", "#..#", "#..#", "#..#", "#S.#", "####"};
  EXPECT_EQ(get_verdict(platformer_game(2, 2), shaft), "unwinnable");
  EXPECT_EQ(get_verdict(platformer_game(2, 2, "wall_jump = true"), make_wall(9)), "won");
  const GamePtr alternating = platformer_game(2, 2, "wall_jump = true\nalternate_walls = true");
  EXPECT_EQ(get_verdict(alternating, shaft), "won");
  EXPECT_EQ(get_verdict(alternating, make_wall(9)), "unwinnable");
  EXPECT_EQ(get_verdict(platformer_game(1, 0, "wall_jump = true"), {"G^", ".^", ".^", "S^", "##"}),
            "unwinnable");
}

TEST(TallPlayer, NeedsHeadroomAndTouchesWithTheWholeBody) {
  const GamePtr game = platformer_game(0, 0, "player_height = 2");
  EXPECT_EQ(get_verdict(game, {".#.", "S.G", "###"}), "unwinnable");
  EXPECT_EQ(get_verdict(game, {".^.", "S.G", "###"}), "unwinnable");
  EXPECT_EQ(get_buttons(game, {".cG", "S..", "###"}), "R R");
  EXPECT_EQ(solve_rows(game, {"#..", "S.G", "###"}).obstacle, "no footing");
  EXPECT_EQ(
      compute_reachable_share(make_kind_grid(make_level_from_rows({".G#", "S..", "###"}), *game), *game),
      0.8);
}

TEST(TallPlayer, AColumnOfStartsOrDoorsIsOne) {
  const GamePtr game = platformer_game(0, 0, "player_height = 2");
  const TextRows rows = {"S.K.", "SkKG", "####"};
  EXPECT_EQ(get_buttons(game, rows), "R R R");
  EXPECT_THAT(find_defects(make_level_from_rows(rows), *game), IsEmpty());
  EXPECT_EQ(get_verdict(game, {"..KK.", "SkKKG", "#####"}), "unwinnable");
}

TEST(Wrap, JoinsTheOuterColumns) {
  EXPECT_EQ(get_buttons(top_down_game("wrap = 'horizontal'"), {"S#G."}), "L L");
  EXPECT_EQ(get_verdict(platformer_game(1, 2, "wrap = 'horizontal'"), {"..#..", ".G#S.", "^###^"}), "won");
  EXPECT_EQ(get_verdict(platformer_game(1, 1, "wrap = 'horizontal'"), {"..#..", ".G#S.", "^###^"}),
            "unwinnable");
}

TEST(MovingPlatforms, CarryAlongTheirPathInAnyDirection) {
  const GamePtr game = platformer_game(0, 0, "moving_platforms = 'track'");
  EXPECT_EQ(get_buttons(game, {"S...G", "#~~~#"}), "R R R R");
  EXPECT_EQ(get_buttons(game, {"..G", ".~#", "S~.", "#~."}), "R U U R");
  EXPECT_EQ(get_buttons(game, {"....G", "...~#", "S.~..", "#~..."}), "R UR UR R");
  EXPECT_EQ(get_buttons(game, {"S", "~", "G", "#"}), "D D");
  EXPECT_EQ(get_verdict(game, {"S...G", "#~.~#"}), "unwinnable");
}

TEST(Goals, GoalPickSelectsAmongSeveral) {
  const TextRows rows = {"##G##", "G.S#G", "#####"};
  EXPECT_EQ(get_buttons(top_down_game("goal_pick = 'topmost'"), rows), "U");
  EXPECT_EQ(get_buttons(top_down_game("goal_pick = 'leftmost'"), rows), "L L");
  EXPECT_EQ(get_verdict(top_down_game("goal_pick = 'rightmost'"), rows), "unwinnable");
  EXPECT_THAT(solve_rows(top_down_game("goal_pick = 'all'"), rows).reason,
              HasSubstr("the goal at column 4, row 1"));
  EXPECT_EQ(get_buttons(top_down_game("goal_pick = 'all'"), {"G.SG"}), "R L L L");
  // Touching tiles are one goal.
  EXPECT_EQ(get_buttons(platformer_game(0, 0, "goal_pick = 'topmost'"), {".G", "SG", "##"}), "R");
  EXPECT_THAT(find_defects(make_level_from_rows(rows), *top_down_game("goal_pick = 'all'")), IsEmpty());
}

TEST(Goals, GvgaiZeldaNeedsEveryExitAndOneKey) {
  const GamePtr game = get_builtin_game("gvgai-zelda");
  EXPECT_EQ(get_verdict(game, {"A.+.gwg"}), "unwinnable");
  EXPECT_EQ(get_buttons(game, {"gA+g"}), "R R L L L");
  EXPECT_EQ(find_defects(make_level_from_rows({"gA+g"}), *game).front().name, "extra_goals");
}

TEST(Goals, CanBeGivenByCoordinates) {
  const GamePtr game = top_down_game("start = { column = 1, row = 0 }\ngoal = { column = -1, row = -2 }");
  EXPECT_EQ(get_buttons(game, {"G...", "S..."}), "R R");
  const SolveResult outside = solve_rows(game, {"...."});
  EXPECT_EQ(outside.verdict, Verdict::undecided);
  EXPECT_THAT(outside.reason, HasSubstr("the goal at column -1, row -2 is outside the level of 4 x 1 cells"));
  EXPECT_EQ(solve_rows(game, {".", "."}).obstacle, "no start");
}

TEST(Goals, TheFarthestCellsFollowTheMapAndIgnoreWalls) {
  const GamePtr game = top_down_game("goal = 'farthest'");
  EXPECT_EQ(get_buttons(game, {"S..", "__.", "..."}), "R R D D L L");
  EXPECT_EQ(get_verdict(game, {"S.#.#"}), "unwinnable");
}

TEST(Pickups, GiveTheirAbilityFromThenOn) {
  const GamePtr game = platformer_game(1, 1, kPickups);
  EXPECT_EQ(get_verdict(game, {"......", "..#...", "jS#..G", "######"}), "won");
  EXPECT_THAT(solve_rows(game, {"......", "..#...", "dS#j.G", "######"}).reason,
              HasSubstr("no pick-up within reach gives air_jumps or wall_jump"));
  // The dash leads to the claws, and those to the goal.
  TextRows rows = {"........G", "........#", "........#", "........#", "w....Sd.#", "#^^^^####"};
  EXPECT_EQ(get_verdict(game, rows), "won");
  rows[4][6] = '.';
  EXPECT_EQ(get_verdict(game, rows), "unwinnable");
}

TEST(Pickups, AnAbilityThatCannotBeBroughtBackIsOfNoUse) {
  const SolveResult result =
      solve_rows(platformer_game(1, 0, kPickups), {".S...G", ".#^^^#", ".#####", "d#####", "######"});
  EXPECT_EQ(result.verdict, Verdict::unwinnable);
  EXPECT_EQ(result.obstacle, "one way");
}

TEST(Pickups, ALargeWorldIsSolvedWithoutTheShortestWin) {
  TextRows rows(130, std::string(130, '#'));
  rows[1].replace(1, 8, "S.d....G");
  rows[2].replace(4, 4, "^^^^");
  const GamePtr game = platformer_game(8, 3, "air_jumps = 3\ndash_length = 4\npickups = { boots = 'dash' }");
  EXPECT_THAT(solve_rows(game, rows).reason, HasSubstr("won in 7 steps, perhaps not the fewest"));
  rows[1][6] = '#';
  EXPECT_EQ(get_verdict(game, rows), "unwinnable");
}

TEST(Keys, SomeAreKeptAndOthersConsumed) {
  const GamePtr game =
      top_down_game("locks = { key = 'door', red_key = 'red_door' }\nkeep_keys = ['red_key']");
  EXPECT_EQ(get_verdict(game, {"SrkRRKG"}), "won");
  EXPECT_EQ(get_verdict(game, {"SrkRKKG"}), "unwinnable");
}

TEST(SoftLocks, AreWhereThePlayerFirstRestsWithNoWinLeft) {
  const GamePtr game = platformer_game(1, 1, "[defects]\nsoft_locks = true");
  EXPECT_THAT(list_soft_locks(game, {".....", "S...G", "#.#.#", "#.###", "#..##", "#####"}),
              ElementsAre("1,4", "2,4"));
  EXPECT_THAT(list_soft_locks(game, {"...", "S.G", "#.#", "#^#"}), IsEmpty());
  EXPECT_THAT(list_soft_locks(game, {"cS.#", "##.#", "##.#", "##.G", "####"}), ElementsAre("2,3", "3,3"));
  EXPECT_THAT(list_soft_locks(game, {"S.#G", "#.##", "#.##", "####"}), IsEmpty());
  EXPECT_THAT(list_soft_locks(top_down_game("[defects]\nsoft_locks = true"), {".KSkKG"}), ElementsAre("1,0"));
}

TEST(SoftLocks, AreCheckedByDefaultOnlyWithPickups) {
  const TextRows pit = {"....", "jS.G", "##.#", "##.#", "####"};
  EXPECT_THAT(list_soft_locks(platformer_game(1, 1), pit), IsEmpty());
  EXPECT_THAT(list_soft_locks(platformer_game(1, 1, kPickups), pit), ElementsAre("2,3"));
  EXPECT_THAT(
      list_soft_locks(platformer_game(1, 1, kPickups + std::string("[defects]\nsoft_locks = false")), pit),
      IsEmpty());
}

TEST(Holes, AreDugFromALadderAndGrowBack) {
  const TextRows wall = {"#H.#", "#Hb#", "#Hb#", "SHbG", "####"};
  EXPECT_EQ(get_verdict(platformer_game(0, 0, "dig = true"), wall), "undecided");
  const GamePtr game = platformer_game(0, 0, "dig = true\nhole_steps = 20");
  EXPECT_THAT(get_buttons(game, wall), HasSubstr("dig-right D dig-right D dig-right"));
  EXPECT_EQ(get_verdict(platformer_game(0, 0, "dig = true\nhole_steps = 2"), wall), "undecided");
  const Level level = make_level_from_rows({"Sc.G", "#bb#", "####"});
  EXPECT_ERROR(replay(level, *game, "dig-right"), "step 1 is \"dig-right\", which is illegal");
  EXPECT_ERROR(replay(level, *game, "R dig-right R R"), "step 4 is \"R\", which is illegal");
  EXPECT_EQ(replay(level, *game, "R dig-right wait R R").column("status").text(5), "win");
}

TEST(Zelda, WalksOnBlackFloorsAndBridgesOneCellOfWater) {
  const GamePtr game = get_builtin_game("zelda");
  EXPECT_EQ(get_buttons(game, {"WWWW", "D--D", "WWWW"}), "R R R");
  EXPECT_EQ(get_verdict(game, {"W-WW", "D--D", "WWWW"}), "undecided");
  EXPECT_EQ(get_buttons(game, {"DFPFD"}), "R RR R");
  EXPECT_EQ(get_verdict(game, {"DFPPFD"}), "undecided");
}

TEST(MovementKeys, MistakesNameTheirCause) {
  EXPECT_ERROR(platformer_game(0, 0, "air_jumps = 1"),
               "air_jumps: this repeats the jump, but jump_height is 0");
  EXPECT_ERROR(platformer_game(1, 1, "pickups = { boots = 'dash' }"),
               "lacks the ability dash; add dash_length = 3");
  EXPECT_ERROR(platformer_game(1, 1, "dash_length = 2\npickups = { boots = 'dahs' }"),
               "there is no ability 'dahs'");
  EXPECT_ERROR(platformer_game(1, 1, "alternate_walls = true"), "add wall_jump = true");
  EXPECT_ERROR(platformer_game(1, 1, "goal = 'right'\nwrap = 'horizontal'"), "neither can be the goal");
  EXPECT_ERROR(platformer_game(1, 1, "goal = [3, 4]"), "{ column = 12, row = 3 }");
  EXPECT_ERROR(platformer_game(1, 1, "dig = true\nhole_steps = 9"), "needs dig = true and jump_height = 0");
  EXPECT_ERROR(platformer_game(1, 1, "dig = true\nplayer_height = 2"), "player_height = 1, got 2");
  EXPECT_ERROR(top_down_game("dash_length = 2"), "only model = \"platformer\"");
  EXPECT_ERROR(top_down_game("keep_keys = ['key']"), "key has no doors of its own");
  EXPECT_ERROR(top_down_game("goal = { column = 1, row = 1 }\ngoal_pick = 'all'"),
               "no goal tiles to pick from");
}

}  // namespace
}  // namespace levelscope
