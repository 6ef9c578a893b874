#include "levelscope/metrics/measure.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

double structural(const std::string& metric, const std::vector<std::string>& rows,
                  const std::string& game = "mario") {
  return measure(test::corpus_of({make_level_from_rows(rows)}, game), {.metrics = {metric}})
      .column(metric)
      .numbers()[0];
}

TEST(Linearity, IsOneForAnyStraightGroundAndLessForAHill) {
  EXPECT_EQ(structural("linearity", {"-----", "XXXXX"}), 1);
  EXPECT_DOUBLE_EQ(structural("linearity", {"----", "---X", "--XX", "-XXX", "XXXX"}), 1);
  // Heights 1, 2, 1 lie 1/3, 2/3 and 1/3 from their line.
  EXPECT_DOUBLE_EQ(structural("linearity", {"---", "-X-", "XXX"}), 1 / (1 + 4.0 / 9));
  EXPECT_TRUE(is_missing(structural("linearity", {"---", "---"})));
}

TEST(Terrain, AGapIsNoTowerEvenUnderACeiling) {
  const std::vector<std::string> rows = {"------", "SSSSSS", "------", "------", "------", "XX--XX"};
  EXPECT_EQ(structural("roughness", rows), 0);
  EXPECT_EQ(structural("linearity", rows), 1);
  EXPECT_DOUBLE_EQ(structural("gap_share", rows), 2.0 / 6);
  EXPECT_DOUBLE_EQ(structural("significant_jumps", rows), 1.0 / 6);
  EXPECT_EQ(structural("clear_columns", rows), 0);
}

TEST(Terrain, FlatGroundNeedsNoJumpsThoughThePublishedMetricSaysMinusOne) {
  EXPECT_EQ(structural("significant_jumps", {"----", "XXXX"}), 0);
  EXPECT_EQ(structural("schaa.significant_jumps", {"----", "XXXX"}), -1);
}

TEST(Terrain, LeniencyWeighsPowerUpsEnemiesAndGaps) {
  EXPECT_DOUBLE_EQ(structural("leniency", {"-----", "?----", "-gy--", "XXX-X"}), (1 - 1 - 1.5 - 0.5) / 5);
}

TEST(EnemyCompression, IsTheSameMirroredAndMissingWithoutEnemies) {
  EXPECT_DOUBLE_EQ(structural("enemy_compression", {"gg----g", "XXXXXXX"}), 12.0 / 3);
  EXPECT_DOUBLE_EQ(structural("enemy_compression", {"g----gg", "XXXXXXX"}), 12.0 / 3);
  EXPECT_TRUE(is_missing(structural("enemy_compression", {"---", "XXX"})));
}

TEST(Roles, CountTheTilesThatThePublishedMetricsMiss) {
  const std::vector<std::string> rows = {"----", "Eo?B", "XXXX"};
  EXPECT_EQ(structural("enemy_rate", rows), 0.25);
  EXPECT_EQ(structural("withington.enemy_count", rows), 0);
  EXPECT_EQ(structural("reward_rate", rows), 0.5);
  EXPECT_EQ(structural("withington.reward_count", rows), 0);
  EXPECT_EQ(structural("solid_share", rows), 0.5);
  EXPECT_EQ(structural("withington.block_count", rows), 4);
  EXPECT_EQ(structural("density", rows), 1);
  EXPECT_DOUBLE_EQ(structural("contiguity", rows), 12.0 / 24);
  EXPECT_DOUBLE_EQ(structural("horizontal_contiguity", rows), 8.0 / 12);
}

TEST(ReachableShare, CrossesTheWidestGapThatTheSimulatorClears) {
  const std::string sky(13, '-');
  EXPECT_EQ(structural("reachable_share", {sky, "X-----------X"}), 1);
}

TEST(Tiles, APathMarkIsNoContent) {
  EXPECT_EQ(structural("distinct_tiles", {"-x-x", "XXXX"}), 2);
  EXPECT_EQ(structural("distinct_tiles", {"-x-x", "XXXX"}, "generic"), 3);
  EXPECT_EQ(structural("tile_entropy", {"-x-x", "XXXX"}), 1);
  EXPECT_DOUBLE_EQ(structural("uniformity", {"-x-x", "XXXX"}), 0.6);
}

TEST(Symmetry, LeavesOutTheMiddleLineAndUsesTheCentralSquare) {
  EXPECT_EQ(structural("symmetry_horizontal", {"aba", "cde"}, "generic"), 0.5);
  EXPECT_EQ(structural("symmetry_vertical", {"ab", "xy", "ab"}, "generic"), 1);
  const std::vector<std::string> wide = {"1abc2", "3bde4", "5cef6"};
  EXPECT_EQ(structural("symmetry_diagonal_forward", wide, "generic"), 1);
  EXPECT_EQ(structural("symmetry_diagonal_backward", wide, "generic"), 0);
  EXPECT_EQ(structural("symmetry_diagonal_backward", {"12", "ab", "ca", "34"}, "generic"), 1);
}

TEST(Rates, StayTheSameWhenALevelIsRepeated) {
  const std::vector<std::string> once = {"--------", "-?---S--", "--g---t-", "XXX-XXXX"};
  std::vector<std::string> twice = once;
  for (std::string& row : twice) row += row;
  for (const char* metric :
       {"empty_space", "solid_share", "interesting_elements", "enemy_rate", "reward_rate", "pipe_rate",
        "leniency", "significant_jumps", "gap_share", "clear_columns", "density", "ground_depth"}) {
    EXPECT_DOUBLE_EQ(structural(metric, once), structural(metric, twice)) << metric;
  }
}

}  // namespace
}  // namespace levelscope
