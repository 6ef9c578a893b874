#include "games/mario/proof/proof.hpp"

#include <rapidcheck.h>

#include <array>
#include <cmath>

#include "games/mario/planner/search.hpp"
#include "games/mario/simulator/physics.hpp"
#include "games/tile_maps.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/play.hpp"
#include "support/support.hpp"

namespace levelscope::mario {
namespace {

void expect_unwinnable(const test::Rows& rows, std::string_view obstacle, const std::string& place,
                       const PlayOptions& options = {}) {
  const SolveResult outcome = play(make_level_from_rows(rows), *get_builtin_game("mario"), options);
  EXPECT_EQ(outcome.verdict, Verdict::unwinnable);
  EXPECT_EQ(outcome.obstacle, obstacle);
  EXPECT_THAT(outcome.reason, ::testing::HasSubstr(place));
  EXPECT_LT(outcome.playability, 1);
  EXPECT_TRUE(outcome.stop);
}

bool is_proved(const test::Rows& rows, Rules rules = {}) {
  return prove_unwinnable(TileMap(rows), rules).has_value();
}

TEST(Proof, NamesTheObstacleAndItsPlace) {
  expect_unwinnable(test::gap_of(12), "gap", "after column 19");
  expect_unwinnable(test::wall_of(5), "wall", "at column 10");
  expect_unwinnable(test::under_sky({std::string(20, '-') + "XXXXX"}), "no footing", "column 0");
  expect_unwinnable(test::under_sky({std::string(100, 'X')}), "clock", "2 s",
                    {.parameters = {{"time_limit", "2"}}});
  expect_unwinnable(test::under_sky({"y---------", "XXXXXXXXXX"}), "enemy", "column 0");
}

TEST(Proof, HoldsDespiteHelpThatIsOutOfReach) {
  test::Rows rows = test::wall_of(5);
  rows[14][5] = 'g';   // too short to bounce that high from
  rows[14][15] = 'k';  // behind the wall
  rows[14][3] = 'y';
  rows[2][5] = '2';
  EXPECT_TRUE(is_proved(rows));
}

TEST(Proof, HoldsWhereEnemiesFallBeforeThePlayerArrives) {
  test::Rows rows =
      test::under_sky({std::string(60, '-'), std::string(30, 'X') + std::string(27, '-') + "XXX"});
  rows[14].replace(33, 22, 22, 'g');
  EXPECT_TRUE(is_proved(rows));
}

TEST(Proof, MindsBulletsFromCannonsThatComeIntoView) {
  test::Rows rows = test::under_sky(
      {std::string(70, '-'), std::string(20, 'X') + std::string(14, '-') + std::string(36, 'X')});
  rows[14][48] = 'B';
  EXPECT_TRUE(is_proved(rows));
  rows[14][36] = 'B';
  EXPECT_FALSE(is_proved(rows));
}

TEST(Proof, HoldsForOneCannonLongBeforeAWideGap) {
  test::Rows rows = test::under_sky(
      {std::string(260, '-'), std::string(50, 'X') + std::string(200, '-') + std::string(10, 'X')});
  rows[14][20] = 'B';
  EXPECT_TRUE(is_proved(rows));
}

TEST(Proof, NoFlightHoversBeneathTheGround) {
  test::Rows rows(15, "------XX" + std::string(22, '-'));
  rows.push_back("XXXXX-" + std::string(9, 'X') + "--" + std::string(13, 'X'));
  rows[14][18] = 'g';
  rows[10][15] = 'g';
  EXPECT_TRUE(is_proved(rows));
}

TEST(Proof, MindsTheSpaceAboveTheLevel) {
  EXPECT_FALSE(is_proved({"-----#---", "-----#---", "XXXXXXXXX"}));
  EXPECT_TRUE(is_proved(test::wall_of(15)));
}

// The bounce lifts the head into the first row, whose snap drives the feet through the shaft's lid.
TEST(Proof, MindsThatTheFirstRowPushesABigPlayerDown) {
  const std::string sky(30, '-');
  test::Rows rows{"M-#g#" + sky + "-----", "#####" + sky + "-----"};
  rows.resize(6, "#---#" + sky + "-----");
  rows.resize(13, "#---#" + sky + "#----");
  rows.push_back("#---" + std::string(32, '#') + "----");
  rows.resize(16, "#----" + sky + "-----");
  rows.emplace_back(40, 'X');
  std::vector<Buttons> buttons(2, kLeft);
  buttons.resize(15, kRight | kJump);
  buttons.resize(24, kJump);
  buttons.resize(200, kRight | kSpeed);
  const Rules large{.mode = Mode::large};
  ASSERT_EQ(run_buttons(TileMap(rows), large, buttons).status, Status::win);
  EXPECT_FALSE(is_proved(rows, large));
  EXPECT_TRUE(is_proved(rows));
}

TEST(Proof, IsExactForAFinishThatIsCrossedBelowTheLevel) {
  const auto verdict_with_finish_after = [](int gap) {
    const test::Rows rows = test::under_sky({std::string(20, 'X') + std::string(gap + 1, '-')});
    return play(make_level_from_rows(rows), *get_builtin_game("mario")).verdict;
  };
  EXPECT_EQ(verdict_with_finish_after(13), Verdict::won);
  EXPECT_EQ(verdict_with_finish_after(14), Verdict::unwinnable);
}

TEST(Proof, TheRunEndsAtTheWallThatItNames) {
  test::Rows rows(15, std::string(40, '-') + "##---");
  for (const int row : {7, 11})
    rows[row].replace(18, 6, 6, 'S');  // a lure for a search that seeks a way over
  rows.emplace_back(45, 'X');
  const SolveResult outcome = play(make_level_from_rows(rows), *get_builtin_game("mario"));
  EXPECT_EQ(outcome.reason, "no way past the wall at column 40");
  EXPECT_EQ(std::floor(outcome.stop->x), 39);
}

TEST(Proof, SaysIfTheRunEndsBeforeItsObstacle) {
  test::Rows rows(14, std::string(40, '#'));
  rows.insert(rows.end(), {"M--------y" + std::string(28, '-') + "#-", std::string(40, 'X')});
  expect_unwinnable(rows, "wall", "column 38; the best run found ends earlier, at column");
}

TEST(Proof, MindsWhatABigPlayerCanBreak) {
  const test::Rows cell = test::under_sky({"SSS#---", "---#---", "M--#---", "XXXXXXX"});
  EXPECT_TRUE(is_proved(cell));
  EXPECT_FALSE(is_proved(cell, {.mode = Mode::large}));
}

/// Plays randomly in a sealed room with one side at the power of two `edge`, where floats are so coarse that
/// the player often stops one float step from it. Returns how many runs enter a wall.
int count_wall_clips(Rules rules, Cell edge, bool is_room_before_edge) {
  constexpr int kRoomSide = 3;
  const int offset = is_room_before_edge ? kRoomSide : 0;
  const Cell corner{edge.column - offset, edge.row - offset};
  test::Rows rows(edge.row + 8, std::string(edge.column + 8, '#'));
  for (int row = 0; row < kRoomSide; ++row)
    rows[corner.row + row].replace(corner.column, kRoomSide, kRoomSide, '-');
  rows[corner.row + 1][corner.column + 1] = 'M';
  const TileMap tile_map(rows);
  Random random(1);
  int clip_count = 0;
  for (int run = 0; run < 200; ++run) {
    World world(tile_map, rules);
    const Player& player = world.player();
    const auto is_solid = [&](float x, float y) {
      return has(world.tile(to_cell(x), to_cell(y)), kStopsPlain);
    };
    bool has_clipped = false;
    for (int step = 0; step < 200 && !has_clipped; ++step) {
      world.step(static_cast<Buttons>(random.below(32)));
      has_clipped = is_solid(player.x - kHalfWidth, player.y) ||
                    is_solid(player.x + kHalfWidth, player.y - kSmallHeight);
    }
    clip_count += has_clipped ? 1 : 0;
  }
  return clip_count;
}

TEST(Proof, NoSnapRoundsThePlayerIntoAWall) {
  EXPECT_GT(count_wall_clips({.has_framework_clips = true}, {16'384, 8}, true), 0);
  for (const Cell edge : {Cell{16'384, 8}, Cell{8, 16'384}}) {
    for (const bool is_room_before_edge : {true, false})
      EXPECT_EQ(count_wall_clips({}, edge, is_room_before_edge), 0);
  }
}

/// Plays the buttons, and checks each step against all that the proof claims.
void assert_within(const Proof& proof, const TileMap& tile_map, Rules rules,
                   const std::vector<Buttons>& buttons) {
  World world(tile_map, rules);
  for (const Buttons held : buttons) {
    world.step(held);
    RC_ASSERT(world.status() != Status::win);
    const Player& player = world.player();
    if (player.y < get_cell_edge(tile_map.height())) RC_ASSERT(to_cell(player.x) <= proof.last_column);
    if (player.grounded) RC_ASSERT(to_cell(player.x - kHalfWidth) <= proof.last_standable_cell.column);
  }
}

TEST(Proof, NoSearchAndNoRandomPlayGetsFurther) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    const Rules rules{.mode = random.chance(0.3) ? Mode::fire : Mode::small};
    test::Rows rows;
    std::optional<Proof> proof;
    while (!proof) {
      constexpr std::array kMakers{test::random_obstacle_course, test::random_rubble, test::random_oddity};
      rows = kMakers[random.below(kMakers.size())](random);
      proof = prove_unwinnable(TileMap(rows), rules);
    }
    RC_LOG() << join(rows, "\n");
    const TileMap tile_map(rows);
    HeuristicCache heuristics(tile_map, tile_map.finish_column(), {.elsewhere = 10});
    Search search(tile_map, rules, heuristics, {.buckets_by_enemy = true, .exempts_bucket_leader = true},
                  3000);
    search.run(3000);
    assert_within(*proof, tile_map, rules, list_buttons(tile_map, rules, search.moves()));
    for (int run = 0; run < 5; ++run)
      assert_within(*proof, tile_map, rules, test::random_buttons(random, 200));
  }));
}

}  // namespace
}  // namespace levelscope::mario
