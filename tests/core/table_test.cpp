#include "levelscope/core/table.hpp"

#include <bit>

#include "support/support.hpp"

namespace levelscope {
namespace {

Table two_rows() {
  Table table;
  table.add("level", Texts{"a", "b"});
  table.add("Score", Numbers{1.5, kMissing});
  return table;
}

TEST(Table, FindsAColumnInAnyLetterCaseAndListsTheChoicesOtherwise) {
  EXPECT_EQ(two_rows().column("score").name, "Score");
  EXPECT_ERROR(two_rows().column("fun"), "choose from level, Score");
}

TEST(Table, RefusesARepeatedNameOrAnotherLength) {
  EXPECT_ERROR(two_rows().add("Score", Numbers{1, 2}), "two columns are called 'Score'");
  EXPECT_ERROR(two_rows().add("other", Numbers{1}), "has 1 value, but the table has 2 rows");
}

TEST(Table, AppendsAndSelectsRows) {
  Table table;
  table.append(two_rows());
  table.append(two_rows().select_rows({1, 0, 0}));
  EXPECT_EQ(std::get<Texts>(table.column("level").values), (Texts{"a", "b", "b", "a", "a"}));
  EXPECT_EQ(table.column("Score").text(2), "");
  EXPECT_EQ(table.column("Score").text(3), "1.5");
}

TEST(Table, NamesTheCellThatIsNoNumber) {
  const Column column{"score", Texts{"1", "", "2x"}};
  EXPECT_ERROR(column.numbers(), "data row 3 has '2x'");
}

TEST(Table, NumbersReadBackExactly) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto value = std::bit_cast<double>(random.bits());
    if (!std::isnormal(value)) continue;
    std::string text;
    append_number(text, value);
    EXPECT_EQ(std::stod(text), value) << text;
  }
}

TEST(Table, WholeNumbersHaveNeitherExponentNorSignedZero) {
  const Column column{"count", Numbers{100000, -0.0}};
  EXPECT_EQ(column.text(0), "100000");
  EXPECT_EQ(column.text(1), "0");
}

}  // namespace
}  // namespace levelscope
