
#include "levelscope/games/defects.hpp"
#include "levelscope/core/text.hpp"

#include "games/grid_games.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Each as "name column,row".
std::vector<std::string> defects_in(const GamePtr& game, const std::vector<std::string>& rows) {
  std::vector<std::string> found;
  for (const Defect& defect : find_defects(make_level_from_rows(rows), *game)) {
    found.push_back(defect.name +
                    (defect.cell ? format_text(" {},{}", defect.cell->column, defect.cell->row) : ""));
  }
  return found;
}

std::vector<std::string> mario_defects(const std::vector<std::string>& rows) {
  return defects_in(get_builtin_game("mario"), rows);
}

TEST(MarioDefects, WholePipesAndCannonsAreNone) {
  EXPECT_THAT(mario_defects({"-<>-Tt-B-*-K-", "-[]-tt-b-*-E-", "XXXXXXXXXXXXX"}), IsEmpty());
}

TEST(MarioDefects, APipeThatTheEdgeCutsOffIsNotBroken) {
  EXPECT_THAT(mario_defects({"----", ">--t", "]--t", "XXXX"}), IsEmpty());
}

TEST(MarioDefects, EachBrokenPipeCountsOnce) {
  EXPECT_THAT(mario_defects({"-<--<>----t--", "-[--[--[]-tt-", "XXXXXXXXXXXXX"}),
              ElementsAre("broken_pipes 1,0", "broken_pipes 10,0", "broken_pipes 4,1", "broken_pipes 7,1"));
}

TEST(MarioDefects, PipeLettersMayBeOneWideThroughoutButNotThree) {
  EXPECT_THAT(mario_defects({"-t-ttt-", "-t-ttt-", "XXXXXXX"}), ElementsAre("broken_pipes 3,0"));
}

TEST(MarioDefects, APipeMayHangButNotFloat) {
  EXPECT_THAT(mario_defects({"-SSS", "-[]-", "-<>-", "----"}), IsEmpty());
  EXPECT_THAT(mario_defects({"----", "-[]-", "-<>-", "----"}), ElementsAre("broken_pipes 1,1"));
  EXPECT_THAT(mario_defects({"----", "-<>-", "-[]-", "----"}), ElementsAre("broken_pipes 1,2"));
  EXPECT_THAT(mario_defects({"----", "#<>-", "----"}), ElementsAre("broken_pipes 2,1"));
}

TEST(MarioDefects, AnAlphabetWithNarrowPipesHasItsOwnRule) {
  const GamePtr narrow = get_builtin_game("mario-p5");
  EXPECT_THAT(defects_in(narrow, {"-T--", "-|--", "XXXX"}), ::testing::IsEmpty());
  EXPECT_THAT(defects_in(narrow, {"----", "-|--", "XXXX"}), ::testing::SizeIs(1));
}

TEST(MarioDefects, ACannonNeedsItsTopAndItsGround) {
  EXPECT_THAT(mario_defects({"---B-", "-b---", "XXXXX"}),
              ElementsAre("broken_cannons 3,0", "broken_cannons 1,1"));
}

TEST(MarioDefects, FindsEnemiesInWallsAndInTheAir) {
  EXPECT_THAT(mario_defects({"-X-g-", "XEX--", "XXXXX"}),
              ElementsAre("enemies_in_walls 1,1", "floating_enemies 3,0"));
}

TEST(MarioDefects, OfAStackOfEnemiesOnlyTheLowestCanFloat) {
  EXPECT_THAT(mario_defects({"E-E", "y-y", "X--"}), ElementsAre("floating_enemies 2,1"));
}

TEST(MarioDefects, StartAndFinishMayBeAbsentButNotDoubledOrOverAPit) {
  EXPECT_THAT(mario_defects({"M-M-F-F", "X-XXXXX"}), ElementsAre("extra_starts 2,0", "extra_goals 6,0"));
  EXPECT_THAT(mario_defects({"M-", "--", "-X"}), ElementsAre("start_on_hazard 0,0"));
}

TEST(Defects, FollowFromTheRolesOfAnyGame) {
  EXPECT_THAT(defects_in(test::top_down_game(), {"..m"}), ElementsAre("missing_start", "missing_goal"));
  EXPECT_THAT(defects_in(test::top_down_game(), {"SSGG"}), ElementsAre("extra_starts 1,0"));
  EXPECT_THAT(defects_in(test::platformer_game(2, 2), {"SG", ".#", "^#"}),
              ElementsAre("start_on_hazard 0,0"));
  EXPECT_THAT(defects_in(get_builtin_game("generic"), {"ab"}), IsEmpty());
}

TEST(Defects, TheStartAndGoalAreThoseOfTheMovement) {
  const GamePtr game = test::top_down_game("start = 'warp'\ngoal = 'coin'");
  EXPECT_THAT(defects_in(game, {"O.c"}), IsEmpty());
  EXPECT_THAT(defects_in(game, {"S.G"}), ElementsAre("missing_start", "missing_goal"));
  EXPECT_THAT(defects_in(test::platformer_game(2, 2, "avoid = 'enemy'"), {"SG", "m.", "##"}),
              ElementsAre("start_on_hazard 0,0"));
  EXPECT_THAT(defects_in(game, {"OOc"}), ElementsAre("extra_starts 1,0"));
}

TEST(Defects, SokobanMayHaveManyGoals) {
  EXPECT_THAT(defects_in(get_builtin_game("sokoban"), {"#######", "#.$@$.#", "#######"}), IsEmpty());
}

TEST(Defects, AGameFileDeclaresItsOwn) {
  const GamePtr game = test::top_down_game(R"([defects]
loose_doors = { tiles = "door", left = "wall", right = ["wall", "outside"] }
crowded = { tiles = "reward", max = 2 })");
  EXPECT_THAT(defects_in(game, {"S#K#K.#K", "Gccc...."}), ElementsAre("loose_doors 4,0", "crowded 3,1"));
}

TEST(Defects, TheTableHasARowForEach) {
  const Table table = make_defects_table(
      test::corpus_of({make_level_from_rows({"SG"}, "fine"), make_level_from_rows({"SS"}, "bad")}, "maze"));
  ASSERT_EQ(table.rows(), 2);
  EXPECT_EQ(table.column("level").text(0), "bad");
  EXPECT_EQ(table.column("column").text(0), "1");
  EXPECT_EQ(table.column("defect").text(1), "missing_goal");
  EXPECT_EQ(table.column("row").text(1), "");
}

}  // namespace
}  // namespace levelscope
