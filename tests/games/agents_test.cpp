#include "games/mario/planner/agents.hpp"

#include "games/tile_maps.hpp"
#include "levelscope/games/play.hpp"
#include "support/support.hpp"

namespace levelscope::mario {
namespace {

using test::Rows;
using test::under_sky;
using ::testing::HasSubstr;

SolveResult play_rows(const Rows& rows, const PlayOptions& options = {}, std::uint64_t seed = 0) {
  validate_play_options(options, {get_builtin_game("mario")});
  return play(make_level_from_rows(rows), *get_builtin_game("mario"), options, {seed});
}

Runs get_runs(const SolveResult& result) { return std::any_cast<Runs>(result.details); }

/// Checks the verdict, and that its buttons win when they are played from the start.
void expect_won(const Rows& rows, const PlayOptions& options = {}) {
  const SolveResult outcome = play_rows(rows, options);
  ASSERT_EQ(outcome.verdict, Verdict::won) << outcome.reason;
  EXPECT_EQ(outcome.playability, 1);
  const TileMap tile_map(rows);
  EXPECT_EQ(
      run_buttons(tile_map,
                  {.seconds = is_missing(outcome.time_limit) ? 0 : static_cast<int>(outcome.time_limit)},
                  get_runs(outcome).front().buttons)
          .status,
      Status::win);
}

Rows flat(int width) { return under_sky({std::string(width, 'X')}); }

TEST(Planner, RunsOverFlatGroundWithoutJumping) {
  const SolveResult outcome = play_rows(flat(60));
  EXPECT_EQ(outcome.verdict, Verdict::won);
  EXPECT_EQ(get_runs(outcome).front().once.events.jumps, 0);
  EXPECT_FALSE(outcome.stop);
}

TEST(Planner, MakesTheLongestAndHighestJumps) {
  expect_won(test::gap_of(11));
  expect_won(test::wall_of(4));
}

TEST(Planner, BacksOutOfADeadEndAndClimbs) {
  expect_won(under_sky({"---------------------------------------------------#------",
                        "------XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX#------",
                        "---------------------------------------------------#------",
                        "---------------------------------------------------#------",
                        "%%%------------------------------------------------#------",
                        "---------------------------------------------------#------",
                        "---------------------------------------------------#------",
                        "----------------------------------------M----------#------",
                        "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX"}));
}

TEST(Planner, WaitsForAPlantToHide) {
  Rows rows(11, "--------XXXXXX------");
  rows.insert(rows.end(), {"--------------------", "--------------------", "----------Tt--------",
                           "----------tt--------", "XXXXXXXXXXXXXXXXXXXX"});
  expect_won(rows);
}

TEST(Planner, BouncesOnAnEnemyToClearAWall) {
  Rows rows = test::wall_of(5);
  rows[14][7] = 'r';
  expect_won(rows);
}

TEST(Planner, WaitsForABulletToBounceOn) {
  Rows gap = test::gap_of(15);
  gap[14][12] = 'B';
  expect_won(gap);
  Rows wall = test::wall_of(7);
  wall[11][10] = 'B';
  expect_won(wall);
}

TEST(Planner, GoesTickByTickOutOfATightSpot) { expect_won({"---F-", "---#-", "---G-", "XXM#-"}); }

TEST(Planner, RevealsAHiddenBlockToStandOn) {
  Rows rows = test::wall_of(7);
  rows[11][7] = '2';
  expect_won(rows);
}

TEST(Planner, RevealsOneHiddenBlockFromAnotherWithinASmallBudget) {
  Rows rows = test::wall_of(11);
  rows[11][4] = rows[7][7] = '2';
  expect_won(rows, {.max_nodes = 20'000});
}

TEST(Planner, KicksAShellThroughBricks) {
  Rows rows(14, "--------------#-----");
  rows.insert(rows.end(), {"----------k---S-----", "XXXXXXXXXXXXXXXXXXXX"});
  expect_won(rows);
}

TEST(Planner, GrowsToBreakThroughACeiling) {
  expect_won(under_sky({"SSSSSSSSSSSSSS#-----",  //
                        "--------------#-----",  //
                        "---?----------#-----",  //
                        "--------------#-----",  //
                        "--------XX----#-----",  //
                        "XXXXXXXXXXXXXXXXXXXX"}));
}

TEST(Planner, NeverFailsALevelForBeingLong) { expect_won(flat(3000)); }

TEST(Planner, CallsALevelUndecidedWhenTheBudgetEnds) {
  const SolveResult outcome = play_rows(flat(200), {.max_nodes = 20});
  EXPECT_EQ(outcome.verdict, Verdict::undecided);
  EXPECT_EQ(outcome.obstacle, "budget");
  EXPECT_THAT(outcome.reason, HasSubstr("--max-nodes"));
  EXPECT_GT(outcome.playability, 0);
  EXPECT_LT(outcome.playability, 0.5);
}

TEST(Planner, NamesTheEnemyThatItCannotPass) {
  Rows rows(14, "####################");
  rows.insert(rows.end(), {"M--------------y----", "XXXXXXXXXXXXXXXXXXXX"});
  const SolveResult outcome = play_rows(rows, {.max_nodes = 3000});
  EXPECT_EQ(outcome.verdict, Verdict::undecided);
  EXPECT_EQ(outcome.obstacle, "enemy");
}

TEST(Planner, AdvisesNoLargerBudgetOnceItHasRunOutOfStates) {
  Rows rows(14, "########");
  rows.insert(rows.end(), {"M--y----", "XXXXXXXX"});
  const SolveResult outcome = play_rows(rows);
  EXPECT_EQ(outcome.verdict, Verdict::undecided);
  EXPECT_THAT(outcome.reason, HasSubstr("ran out of ways"));
}

TEST(Planner, CopesWithTheSmallestLevels) {
  EXPECT_EQ(play_rows({"-"}).obstacle, "bad start");
  expect_won({"--", "XX"});
}

TEST(Baumgarten, WinsAnEasyLevelTheSameWayEachTime) {
  const PlayOptions options{.max_nodes = 200, .parameters = {{"agent", "baumgarten"}, {"time_limit", "10"}}};
  expect_won(test::gap_of(3), options);
  EXPECT_EQ(play_rows(test::gap_of(3), options, 7).trajectory.actions,
            play_rows(test::gap_of(3), options, 7).trajectory.actions);
}

TEST(Baumgarten, LosingIsNoProof) {
  Rows rows = test::wall_of(7);
  rows[11][2] = '2';
  const SolveResult outcome = play_rows(
      rows, {.max_nodes = 50, .parameters = {{"agent", "baumgarten"}, {"time_limit", "2"}, {"runs", "3"}}});
  EXPECT_EQ(outcome.verdict, Verdict::undecided);
  EXPECT_EQ(outcome.obstacle, "clock");
  EXPECT_EQ(get_runs(outcome).size(), 3);
}

TEST(PlayOptions, AreCheckedBeforePlaying) {
  EXPECT_ERROR(play_rows(flat(5), {.parameters = {{"runs", "0"}}}), "`runs=` must be");
  EXPECT_ERROR(play_rows(flat(5), {.parameters = {{"time_limit", "-3"}}}), "`time_limit=` must be");
  EXPECT_ERROR(play_rows(flat(5), {.max_nodes = 0}), "must be at least 1");
  EXPECT_ERROR(play_rows(flat(5), {.parameters = {{"agent", "baumgarten"}, {"time_limit", "0"}}}),
               "greater than 0 for agent");
  EXPECT_ERROR(play_rows({std::string(100'001, 'X')}), "up to 100000 columns");
  EXPECT_ERROR(play(make_level_from_rows({"ab"}), *get_builtin_game("generic")), "declares no movement");
}

}  // namespace
}  // namespace levelscope::mario
