#include "levelscope/io/level_names.hpp"

#include "levelscope/io/table_io.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;

constexpr auto kNoRow = std::nullopt;

RowsOfLevels rows_for(const Texts& level_names, const Texts& names) {
  std::vector<Level> levels;
  for (const std::string& name : level_names) levels.push_back(make_level_from_rows({"X"}, name));
  return find_rows_of_levels(names, test::corpus_of(std::move(levels), "generic").levels());
}

TEST(LevelNames, OnlyAKnownExtensionIsDropped) {
  EXPECT_THAT(rows_for({"t0", "cave", "b.2"}, {"t0.5", "cave.hard", "b.2.PNG"}),
              ElementsAre(kNoRow, kNoRow, 2));
  EXPECT_THAT(rows_for({"a", "a.txt"}, {"a.txt"}), ElementsAre(kNoRow, 0));
}

TEST(LevelNames, TheMostExactNameWins) {
  EXPECT_THAT(rows_for({"a"}, {"A", "set/A", "a", "other/a"}), ElementsAre(2));
  EXPECT_THAT(rows_for({"a"}, {"a", "a", "set/a"}), ElementsAre(2));
  EXPECT_THAT(rows_for({"A", "a", "Cave"}, {"a", "cave"}), ElementsAre(kNoRow, 0, 1));
  EXPECT_THAT(rows_for({"a#1", "a#2"}, {"a.txt", "a#2"}), ElementsAre(0, 1));
  EXPECT_ERROR(rows_for({"a"}, {"a", "b", "a.txt"}), "set/a twice, in data rows 1 and 3");
}

TEST(LevelNames, FilesThatLookLikeNumbersKeepTheirSpelling) {
  const test::TemporaryDirectory directory;
  const Table table = read_table(directory.write("table.csv", "file,gaps\n001,1\n1.10,2\n"));
  EXPECT_THAT(std::get<Texts>(table.column("file").values), ElementsAre("001", "1.10"));
}

}  // namespace
}  // namespace levelscope
