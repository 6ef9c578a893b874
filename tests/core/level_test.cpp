#include "levelscope/core/level.hpp"

#include <algorithm>

#include "support/support.hpp"

namespace levelscope {
namespace {

TEST(Level, CellsAreUnicodeCharacters) {
  const Level level = make_level_from_rows({"a█é", "███"});
  EXPECT_EQ(level.width, 3);
  EXPECT_EQ(level.at(2, 0), "é");
  EXPECT_EQ(to_text(level), "a█é\n███\n");
}

TEST(Level, RefusesRaggedEmptyOrUndecodableRows) {
  EXPECT_ERROR(make_level_from_rows({"abc", "ab"}), "row 2 has 2 cells but the first has 3");
  EXPECT_ERROR(make_level_from_rows({}), "at least one cell");
  EXPECT_ERROR(make_level_from_rows({"a\xff"}), "not UTF-8");
}

TEST(Level, ReplacementsThatAreEqualMerge) {
  const Level level = replace_symbols(make_level_from_rows({"abc", "cba"}), {"x", "y", "x"});
  EXPECT_EQ(to_text(level), "xyx\nxyx\n");
  EXPECT_EQ(level.symbols.size(), 2);
}

TEST(Level, CropKeepsOnlyTheSymbolsThatItUses) {
  const Level part = crop(make_level_from_rows({"abc", "def", "ghe"}), {.column = 1, .row = 1}, 2, 2);
  EXPECT_EQ(to_text(part), "ef\nhe\n");
  EXPECT_EQ(part.symbols.size(), 3);
}

TEST(Level, CountsAgreeWithAPlainLoop) {
  Random random(2);
  for (int width = 1; width < 60; ++width) {
    const Level level = test::random_level(random, width, 3, "---------------Xo");
    const std::vector<std::size_t> counts = count_symbols(level);
    for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
      EXPECT_EQ(counts[symbol], std::ranges::count(level.cells, symbol));
    }
  }
}

}  // namespace
}  // namespace levelscope
