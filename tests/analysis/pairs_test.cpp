#include "levelscope/analysis/pairs.hpp"

#include "support/support.hpp"

namespace levelscope {
namespace {

Table table_of_columns(const std::vector<Column>& columns) {
  Table table;
  for (const Column& column : columns) table.add(column);
  return table;
}

/// Four levels in three cells of a 2 x 2 grid.
Table four_levels() {
  return table_of_columns({{"level", Texts{"1", "2", "3", "4"}},
                           {"a", Numbers{0, 0, 1, 1}},
                           {"b", Numbers{0, 0, 0, 1}},
                           {"flat", Numbers{2, 2, kMissing, 2}},
                           {"playability", Numbers{1, 0.5, 0.25, 1}}});
}

TEST(Pairs, FitnessIndependenceAveragesOverAllCells) {
  const PairRanking ranking = rank_pairs(four_levels(), {.bins = 2});
  ASSERT_EQ(ranking.pairs.size(), 1);
  EXPECT_EQ(ranking.fitness, "playability");
  EXPECT_THAT(ranking.constant, ::testing::ElementsAre("flat"));
  EXPECT_EQ(ranking.pairs[0].fi, (0.75 + 0.25 + 1) / 4);
  EXPECT_DOUBLE_EQ(ranking.pairs[0].mc, 1 - 1 / std::sqrt(3));
  EXPECT_TRUE(is_missing(ranking.pairs[0].amc));
  EXPECT_EQ(rank_pairs(four_levels(), {.bins = 2, .cell_fitness = CellFitness::best}).pairs[0].fi,
            (1 + 0.25 + 1) / 4);
}

TEST(Pairs, WithoutAFitnessRanksOnTheOtherTwo) {
  const RankedPair pair = rank_pairs(four_levels(), {.fitness = ""}).pairs.at(0);
  EXPECT_TRUE(is_missing(pair.fi) && is_missing(pair.fi_rank));
  EXPECT_EQ(pair.mean_rank, 1);
}

TEST(Pairs, ARobustGridIsNotSqueezedByAnOutlier) {
  Random random(1);
  Numbers a(5000);
  Numbers b(a.size());
  for (std::size_t row = 0; row < a.size(); ++row)
    std::tie(a[row], b[row]) = std::tuple{random.uniform(), random.uniform()};
  a[0] = 1000;
  const Table table = table_of_columns({{"a", a}, {"b", b}, {"playability", Numbers(a.size(), 1)}});
  EXPECT_LT(rank_pairs(table).pairs[0].fi, 0.06);
  EXPECT_GT(rank_pairs(table, {.grid = GridExtent::robust}).pairs[0].fi, 0.99);
}

TEST(Pairs, APairWithoutCommonRowsComesLast) {
  const Table table = table_of_columns({{"a", Numbers{1, 2, kMissing, kMissing}},
                                        {"b", Numbers{kMissing, kMissing, 1, 2}},
                                        {"c", Numbers{1, 2, 4, 3}}});
  const RankedPair last = rank_pairs(table).pairs.back();
  EXPECT_EQ(last.x + last.y, "ab");
  EXPECT_TRUE(is_missing(last.mc) && is_missing(last.mean_rank));
}

TEST(Pairs, NamesACellThatSpoilsAMetric) {
  EXPECT_ERROR(rank_pairs(table_of_columns({{"a", Texts{"1", "2", "3x"}}})), "data row 3 has '3x'");
  EXPECT_ERROR(rank_pairs(table_of_columns({{"a", Numbers{1, HUGE_VAL}}})), "infinite in data row 2");
}

TEST(Pairs, AClearWinnerStaysFirstAndFillsTheTopPairs) {
  Random random(2);
  Numbers a(300);
  Numbers b;
  Numbers sum;
  for (double& value : a) {
    value = random.normal();
    b.push_back(random.normal());
    sum.push_back(value + b.back());
  }
  const Table table = table_of_columns(
      {{"density", a}, {"withington.average_y", b}, {"own", sum}, {"playability", Numbers(a.size(), 1)}});
  const PairRanking ranking = rank_pairs(table);
  EXPECT_EQ(ranking.pairs[0].y, "withington.average_y");
  EXPECT_GT(compute_default_pair_stability(table, ranking, {}, 20), 0.7);
  EXPECT_EQ(find_top_pairs(ranking).by_mix.column("mc").numbers(), (Numbers{1, 2, 0}));
  EXPECT_EQ(find_top_pairs(ranking).by_metric.column("total").numbers(), (Numbers{8, 8, 8}));
}

TEST(Range, TheMaximumFallsInTheLastBinAndMissingRowsInNone) {
  const Numbers x = {0, 5, 10, kMissing};
  const RangeAxis axis = compute_range_axis(x, 2);
  const RangeGrid grid = compute_range_grid(x, x, Numbers{1, kMissing, 0.5, 1}, axis, axis);
  EXPECT_THAT(grid.counts, ::testing::ElementsAre(1, 0, 0, 2));
  EXPECT_EQ(grid.mean_fitness[3], 0.5);
  EXPECT_TRUE(is_missing(grid.mean_fitness[1]));
  EXPECT_EQ(grid.coverage(), 0.5);
}

}  // namespace
}  // namespace levelscope
