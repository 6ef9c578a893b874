
#include "levelscope/io/table_io.hpp"
#include "levelscope/core/text.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "levelscope/system/file.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;

Table table_from(const std::string& text, const std::string& name = "t.csv") {
  const test::TemporaryDirectory directory;
  return read_table(directory.write(name, text));
}

std::string as_csv(const Table& table) { return TableEncoder(TableFormat::csv).encode(table); }

TEST(ReadTable, IsTheSameHoweverItWasSaved) {
  const std::string clean = "level,a,b\n007,0.5,\nx y,-2,1250\n";
  for (const char* saved : {
           "level,a,b\n007,0.50,\nx y,(2.00),1250\n",
           "level;a;b\n007;0,5;\nx y;-2;1250\n",
           "level\ta\tb\r\n007\t0.5\tNA\r\nx y\t-2\t1250",
           "\xEF\xBB\xBF\"level\",\"a\",\"b\"\n\"007\",\"0,5\",\"\"\n\"x y\",\"-2\",\"1.250\"\n",
           "level,a,b,\n007,0.5,,\n,,,\n\nx y,-2,\"1,250\",\n",
           "My results;;\nRun 3, final;;\n\nlevel;a;b\n007;50%;\nx y;-2;1250\n",
           "sep=|\nlevel | a | b\n007 | 0.5 | nan\nlevel | a | b\nx y | -2 | 1.25e3\n",
           "level,a,b\n,m,kg\n007,0.5,NA\nx y,-2,1250\nTotal,,1250\n",
           "level;a;b\n007;50\u00A0%;\nx y;-2;1\u202F250\n",
           R"([{"level": "007", "a": "0.5", "b": ""}, {"level": "x y", "a": "-2", "b": "1250"}])",
           ",level,a,b\r0,007,0.5,\r1,x y,-2,1250\r",
           R"([{"level": "007", "a": 0.5, "b": NaN}, {"level": "x y", "a": -2, "b": 1250}])",
       }) {
    EXPECT_EQ(as_csv(table_from(saved)), clean) << saved;
  }
}

TEST(ReadTable, TellsRowsOfTotalsFromLevelsByTheirNumbers) {
  const std::string header = "set,level,a,b\n";
  const std::string first = "p,1,0.5,1\np,2,2,4\np,3,1,5\n";
  const std::string second = "q,1,3,2\nq,2,1,2\n";
  const std::string rows = first + second;
  for (const std::string& saved : {
           rows + ",Total,7.51,14\n",
           rows + "\"Grand Total\",5,7.5,14\nMean:,,1.5,2.8\n",
           format_text("{}p Total,,3.5,10\n{}q Total,,4,4\nGrand Total,,7.5,14\n", first, second),
       }) {
    EXPECT_EQ(as_csv(table_from(header + saved)), header + rows) << saved;
  }
  for (const char* level : {"q,total,7.5,2\n", "q,3,1.5,2.8\n", "q,big,7.5,14\n", "mean,1,1.5,2.8\n"}) {
    EXPECT_EQ(as_csv(table_from(header + rows + level)), header + rows + level);
  }
  EXPECT_EQ(table_from("level,pooling,a\nx,max,1\ny,max,1\nz,mean,1\n").rows(), 3);
  EXPECT_EQ(table_from("a,b\n0,0\n1,2\n2,4\n3,6\n").rows(), 4);
  EXPECT_EQ(as_csv(table_from("a,b\n1,2\n2,4\nTotal,6\n")), "a,b\n1,2\n2,4\n");
}

TEST(ReadTable, KeepsASetNamedMeanAndAnUnnamedColumnOfValues) {
  EXPECT_EQ(table_from("set,a\nlow,1\nhigh,3\nmean,2\n").rows(), 3);
  EXPECT_EQ(as_csv(table_from(",a\n0.7,1\n0.2,2\n")), "column_1,a\n0.7,1\n0.2,2\n");
  for (const char* indexed : {",a\n0,1\n1,2\n0,3\n", ",a\n3,1\n1,2\n2,3\n", "Unnamed: 0,a\n0,1\n1,2\n2,3\n"})
    EXPECT_EQ(as_csv(table_from(indexed)), "a\n1\n2\n3\n") << indexed;
}

TEST(ReadTable, TrueAndFalseAreOneAndZero) {
  EXPECT_EQ(as_csv(table_from("level,won\ntrue,TRUE\nb,False\nc,\n")), "level,won\ntrue,1\nb,0\nc,\n");
}

TEST(ReadTable, RefusesWhatItWouldHaveToGuess) {
  EXPECT_ERROR(table_from("a,b\n1,\"1,250\"\n"),
               "t.csv:2: '1,250' in column 'b' may have decimals or thousands");
  EXPECT_ERROR(table_from("a,b\n1,2\n1,2\n1,0,5\n"), "t.csv:4: the row has 3 fields");
  EXPECT_ERROR(table_from("a,b,c\n1,2,3\n1,2\n"), "t.csv:3: the row has 2 fields");
  EXPECT_ERROR(table_from("a,b\n1,\"2\n"), "t.csv:2: a quote is never closed");
  EXPECT_ERROR(table_from("a,a\n1,2\n"), "two columns are called 'a'");
  EXPECT_ERROR(table_from(R"({"a": {"0": 1}, "b": {"0": 2}})"), "orient='records'");
  EXPECT_ERROR(table_from("\n\n"), "the table is empty");
}

TEST(ReadTable, KeepsRowsInOrderAcrossBlocks) {
  std::string text = "note,number\n";
  constexpr int kRows = 3000;
  for (int row = 0; row < kRows; ++row) text += format_text("\"{:400}\n\",{}\n\n", "", row);
  const Table table = table_from(text);
  ASSERT_EQ(table.rows(), kRows);
  for (int row = 0; row < kRows; ++row) ASSERT_EQ(table.column("number").numbers()[row], row);
}

TEST(WriteTable, TextNeverBecomesAFormula) {
  Table table;
  table.add("level", Texts{"=1+1", "-x", "'@a", "it's"});
  table.add("n", Numbers{-1, 2, 3, 4});
  EXPECT_EQ(as_csv(table), "level,n\n'=1+1,-1\n'-x,2\n''@a,3\nit's,4\n");
}

RC_GTEST_PROP(WriteTable, ReadsBackExactly, (const std::vector<double>& numbers)) {
  RC_PRE(!numbers.empty());
  const auto text = rc::gen::container<std::string>(rc::gen::elementOf(std::string("a1 ,;|\t\n\r\"'=+-@#.")));
  Table table;
  table.add("level", *rc::gen::container<Texts>(numbers.size(), rc::gen::resize(6, text)));
  table.add("value", numbers);
  for (const char* name : {"t.csv", "t.json"}) {
    const test::TemporaryDirectory directory;
    write_table(table, directory.path() / name);
    const Table back = read_table(directory.path() / name);
    RC_ASSERT(std::get<Texts>(back.column("level").values) == std::get<Texts>(table.column("level").values));
    RC_ASSERT(back.column("value").numbers() == numbers);
  }
}

TEST(AtomicFile, AppearsWholeOrNotAtAll) {
  const test::TemporaryDirectory directory;
  const auto path = directory.write("out.txt", "old");
  AtomicFile(path).write("abandoned");
  EXPECT_EQ(read_file(path), "old");
  write_file(path, "new");
  EXPECT_EQ(read_file(path), "new");
  const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(directory.path()), {});
  EXPECT_THAT(files, ElementsAre(path));
  EXPECT_ERROR(AtomicFile(directory.path() / "absent" / "out.txt"), "there is no directory");
}

}  // namespace
}  // namespace levelscope
