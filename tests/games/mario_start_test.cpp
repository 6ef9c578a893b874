#include "games/tile_maps.hpp"
#include "levelscope/games/defects.hpp"
#include "levelscope/games/play.hpp"
#include "support/support.hpp"

namespace levelscope::mario {
namespace {

const Game& get_mario() { return *get_builtin_game("mario"); }

void expect_bad_start(const test::Rows& rows, std::string_view defect, const std::string& reason) {
  const Level level = make_level_from_rows(rows);
  EXPECT_TRUE(std::ranges::contains(find_defects(level, get_mario()), defect, &Defect::name));
  for (const char* agent : {"planner", "baumgarten"}) {
    const SolveResult result = play(level, get_mario(), {.parameters = {{"agent", agent}}});
    EXPECT_NE(result.verdict, Verdict::won);
    EXPECT_EQ(result.playability, 0);
    EXPECT_THAT(result.reason, ::testing::HasSubstr(reason));
  }
}

TEST(MarioStart, ABadStartIsADefectAndNoWin) {
  expect_bad_start(test::Rows(5, "XXXXXXXX"), "blocked_start", "inside a solid tile");
  expect_bad_start(test::under_sky({"b-------", "XXXXXXXX"}), "blocked_start", "column 0, row 14");
  expect_bad_start(test::under_sky({"--F--M--", "XXXXXXXX"}), "start_at_finish", "past the finish");
  expect_bad_start(test::under_sky({"-------M", "XXXXXXXX"}), "start_at_finish", "column 7");
}

TEST(MarioStart, PaddingGivesARunUpAndKeepsTheLevelsColumns) {
  const Level level = make_level_from_rows(test::under_sky({"---------XXXX" + std::string(20, '-') + "XX"}));
  EXPECT_EQ(play(level, get_mario()).obstacle, "no footing");
  const PlayOptions options{.parameters = {{"pad_start", "5"}}};
  const SolveResult result = play(level, get_mario(), options);
  EXPECT_THAT(result.reason, ::testing::HasSubstr("gap after column 12"));
  EXPECT_EQ(result.trajectory.positions.front().x, -4.5F);
  const std::string buttons = get_game_model(get_mario()).format_actions(result.trajectory.actions);
  EXPECT_EQ(replay(level, get_mario(), buttons, "buttons", options).column("x").numbers().back(),
            result.trajectory.positions.back().x * kCell);
}

}  // namespace
}  // namespace levelscope::mario
