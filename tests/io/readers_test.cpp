#include <numeric>

#include "io_support.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/array.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Text = test::CorpusLoader;
using Sokoban = test::CorpusLoader;
using HeadedText = test::CorpusLoader;
using JsonLevels = test::CorpusLoader;
using CsvLevels = test::CorpusLoader;
using Maps = test::CorpusLoader;
using Arrays = test::CorpusLoader;

TEST_F(Text, IsTheSameHoweverItWasSaved) {
  for (const char* saved :
       {"-o--\nXXXX", "-o--\r\nXXXX\r\n", "-o--\rXXXX\r", "\xEF\xBB\xBF-o--\nXXXX\n", "\n\n-o--\nXXXX\n\n\n",
        "-o--\r\r\nXXXX\r\r\n", "-o--\n\nXXXX\n\n", "Level 12\n-o--\nXXXX\n", "Level 1\n\n-o--\nXXXX\n",
        "-o--\nXXXX\nMETA REM x\n"}) {
    EXPECT_EQ(text_of("a.txt", saved), "-o--\nXXXX\n") << saved;
  }
}

TEST_F(Text, LevelsArePartedByBlankLinesCommentsOrTitles) {
  for (const char* saved :
       {"-o\nXX\n\n--\nXX\n", "; 1\n-o\nXX\n; 2\n--\nXX\n", "Level 1\n-o\nXX\nLevel 2\n--\nXX\n"}) {
    EXPECT_EQ(text_of("a.txt", saved), "-o\nXX\n\n--\nXX\n") << saved;
  }
}

TEST_F(Text, TitlesAreNoRowsWhateverTheirWidth) {
  const std::string first = "oE-?X-oE?\nX?oE-E?-o\nXXXXXXXXX\n";
  const std::string second = "?-EoXo?E-\nE-X?o?-Eo\nXXXXXXXXX\n";
  for (const char* title : {"# Level 2", "Level 002", "lvl_2.txt", "=== Level 2 ===", "[map2]", "2", "// 2",
                            "# cave", "====", "seed: 1\nfitness: 0.5"}) {
    for (const char* gap : {"", "\n"}) {
      const std::string saved = format_text("{0}\n{1}{2}{0}\n{3}", title, first, gap, second);
      EXPECT_EQ(text_of("a.txt", saved), format_text("{}\n{}", first, second)) << saved;
    }
  }
}

TEST_F(Text, WithSeparatorsBetweenItsCellsIsAGridOfFields) {
  for (const char* saved : {"1 2 3\n4 5 6\n7 8 9\n", "# seed 4\n1 2 3\n4 5 6\n7 8 9\n# the end\n",
                            "First attempt\n\n1,2,3\n4,5,6\n7,8,9\n", "3 3\n1 2 3\n4 5 6\n7 8 9\n"}) {
    EXPECT_EQ(text_of("a.txt", saved), "123\n456\n789\n") << saved;
  }
  for (const char* saved : {"# . #\n# o .\n# # #\n", "#,.,#\n#,o,.\n#,#,#\n", "#\t.\t#\n#\to\t.\n#\t#\t#\n"})
    EXPECT_EQ(text_of("a.txt", saved), "#.#\n#o.\n###\n") << saved;
  EXPECT_EQ(text_of("a.txt", "Level 1\n1 2\n3 4\nLevel 2\n5 6\n7 8\n9 0\n"), "12\n34\n\n56\n78\n90\n");
  EXPECT_EQ(text_of("a.txt", "# # #\n#   #\n# # #\n"), "###\n# #\n###\n");
  const std::string pillars = "#######\n#     #\n# # # #\n#     #\n#######\n";
  EXPECT_EQ(text_of("a.txt", pillars), pillars);
  EXPECT_EQ(text_of("a.txt", ",,,,,\n,#,#,\n,,,,,\n"), ",,,,,\n,#,#,\n,,,,,\n");
}

TEST_F(Text, ThatIsAPrintedArrayOrXmlIsNotTakenForRows) {
  EXPECT_ERROR(get_levels("a.txt", "[[1 2]\n [3 4]]\n"), "as Python prints it");
  EXPECT_ERROR(get_levels("a.txt", "['X', '-']\n['X', 'X']\n"), "as Python prints it");
  EXPECT_ERROR(get_levels("a.slc", "<?xml version='1.0'?>\n<a>\n<L>##</L>\n<L>#@</L>\n<L>##</L>\n</a>"),
               "no Tiled map");
}

TEST_F(Text, OfFormatsThatAreNotReadIsRefusedByName) {
  EXPECT_ERROR(get_levels("a.txt", "array([[0, 2],\n       [1, 0]])\n"), "as Python prints it");
  EXPECT_ERROR(get_levels("a.des", "MAZE: \"a\", ' '\nMAP\n---\n|.|\n---\nENDMAP\n"), "MiniHack");
  EXPECT_ERROR(get_levels("a.layout", "{\n \"grid\": \"\"\"XXX\n  O1X\n  XXX\"\"\"\n}"), "Overcooked");
  EXPECT_ERROR(get_levels("a.parquet", "PAR1"), "pandas.read_parquet");
}

TEST_F(Text, AFullWidthLineInsideAGridIsARow) {
  for (const std::string row : {"; ;;...#", "#map1..#", "level 12", "META abc"}) {
    const std::string grid = "########\n#......#\n" + row + "\n#......#\n########\n";
    EXPECT_EQ(text_of("a.txt", grid), grid);
  }
}

TEST_F(Text, GuessedCellsAreMarkedThroughCutting) {
  const std::string text = "#####\n#...\n#.o..#\n#####\n#####\n";
  EXPECT_THAT(get_levels("a.txt", text).at(0).padded_cells, ElementsAre(9, 10, 11, 12, 14));
  EXPECT_THAT(get_levels("a.txt", text, {.transpose = true}).at(0).padded_cells,
              ElementsAre(2, 7, 12, 21, 22));
  EXPECT_THAT(get_levels("a.txt", text, {.window = "2"}).back().padded_cells, ElementsAre(3, 5));
}

TEST_F(Text, OfPuzzleScriptIsItsLevelsSection) {
  const std::string game =
      "title A\n\nOBJECTS\n\nWall\nred\n00000\n0...0\n00000\n\nLEGEND\nP = Wall\n\nCOLLISIONLAYERS\nWall\n\n"
      "======\nLEVELS\n======\nmessage Hello :(\n###\n#p#\n\n(\n###\n(nested)\n###\n)\nmessage "
      "Again\n,,,\n,P,\n";
  EXPECT_EQ(text_of("a.txt", game), "###\n#P#\n\n,,,\n,P,\n");
}

TEST_F(Text, OfAnyWidthAndAnyNumberOfSymbolsKeepsItsCells) {
  Random random(1);
  std::string printable(94, '!');
  std::iota(printable.begin(), printable.end(), '!');
  for (const std::string& symbols : {std::string("-"), std::string("---X#"), printable}) {
    for (const int width : {15, 16, 17, 341, 342, 1024, 5000}) {
      const std::string text = to_text(test::random_level(random, width, 3, symbols));
      EXPECT_EQ(text_of("a.txt", text), text) << width;
    }
  }
}

TEST_F(Text, ThatIsNotUtf8IsRefusedWithTheCause) {
  EXPECT_ERROR(get_levels("a.txt", "--\n-\xE9\n"), "a.txt:2: the text is not UTF-8");
  EXPECT_ERROR(get_levels("a.txt", std::string("\xFF\xFE-\0", 4)), "UTF-16");
}

TEST_F(Text, RowsALittleShortArePaddedWithoutANewTile) {
  EXPECT_EQ(text_of("a.txt", "XXXXXo\nXXXXX\n", {.games = {"mario"}}), "XXXXXo\nXXXXX-\n");
  EXPECT_THAT(notes, HasSubstr("padded with '-'"));
  EXPECT_EQ(text_of("a.txt", "XXXXXo\nXXXXX\n"), "XXXXXo\nXXXXXX\n");
  EXPECT_EQ(text_of("a.txt", "X    X\nX\n"), "X    X\nX     \n");
}

TEST_F(Text, ARowFarTooShortOrLongIsRefusedByItsLine) {
  EXPECT_ERROR(get_levels("a.txt", "----------\n---\nXXXXXXXXXX\n"), "a.txt:2: row width is 3, expected 10");
  EXPECT_ERROR(get_levels("a.txt", "---\n----------\nXXX\n"), "a.txt:2: row width is 10, expected 3");
  EXPECT_ERROR(get_levels("a.txt", "----------\n---       \nXXXXXXXXXX\n", {.games = {"mario"}}), "a.txt:2");
}

TEST_F(Text, ABlankLineInsideALevelIsNotTakenForASecondLevel) {
  EXPECT_ERROR(get_levels("a.txt", "--\n--\n--\n\n--\nXX\n"), "a.txt:4: a blank line");
  EXPECT_EQ(get_levels("a.txt", "; 1\n--\n--\n--\n\n; 2\n--\nXX\n").size(), 2);
  EXPECT_EQ(get_levels("a.txt", "--\n--\n--\n\n--\nXX\n\n---\nXXX\n").size(), 3);
}

TEST_F(Sokoban, HasOneSpellingAndUnpacksRunLengths) {
  const std::string board = "  ###\n### #\n#@$.#\n#####\n";
  EXPECT_EQ(text_of("a.sok", "Title\n--3#|3#-#|#pb.#|5#\nrRlL\n"), board);
  EXPECT_EQ(text_of("a.xsb", "__WWW\nWWW_W\nWpb.W\nWWWWW\n"), board);
  EXPECT_EQ(text_of("a.txt", "Author: Someone\n\n; 1\n" + board), board);
  EXPECT_EQ(get_levels("a.sok", "14#|2(3(#-)#)|14#").at(0).width, 14);
}

TEST_F(Sokoban, KeepsAnEmptyRowAndAStraySymbolInsideTheBoard) {
  EXPECT_EQ(text_of("a.sok", "#####\n#@$?#\n-\n#####\n"), "#####\n#@$?#\n     \n#####\n");
}

TEST_F(Sokoban, IsNotMistakenForADungeonWithOtherSymbols) {
  const std::string dungeon = "#######\n#@.$..#\n#..-..#\n#.gggg#\n#..B..#\n#######\n";
  EXPECT_EQ(text_of("a.txt", dungeon), dungeon);
}

TEST_F(Sokoban, WordsBetweenWallsAreATitleOnlyOutsideABoard) {
  const std::string board = "######\n#@$. #\n#    #\n#xyzq#\n######\n";
  EXPECT_EQ(text_of("a.sok", "##########\n# My set #\n##########\n\n" + board), board);
}

TEST_F(Sokoban, ABlankLineInsideABoardIsRefused) {
  EXPECT_ERROR(get_levels("a.sok", "#####\n\n#   #\n#@$.#\n#####\n"), "a.sok:2: a blank line separates");
}

TEST_F(Sokoban, HasTheSameRulesInEveryContainer) {
  const std::string board = "#####\n#@$.#\n#   #\n*****\n";
  for (const char* saved :
       {"5#|#@$.#|#3-#|5*\n", "Tiny\n\n5#\n#@$.#\n#3-#\n5*\n", "#####\n#pb.#\n#---#\nBBBBB\n"}) {
    EXPECT_EQ(text_of("a.sok", saved), board) << saved;
    EXPECT_EQ(text_of("a.txt", saved), board) << saved;
  }
  const std::vector<Level> levels = get_levels("a.slc", R"(<SokobanLevels><LevelCollection><Level Id="Tiny">
      <L>#####</L><L>#@$.#</L><L>#   #</L><L>*****</L></Level></LevelCollection></SokobanLevels>)");
  EXPECT_EQ(to_text(levels.at(0)), board);
  EXPECT_THAT(levels[0].fields, ElementsAre(LevelField{"title", "Tiny"}));
}

TEST_F(Sokoban, RaggedRowsAreNoPaddingButATruncatedRowIs) {
  const std::vector<Level> ragged =
      get_levels("a.json", R"({"completion": " ####\n#-.#\n#--######\n#@$-----#\n#--######\n####. END"})");
  EXPECT_EQ(to_text(ragged.at(0)), "####     \n# .#     \n#  ######\n#@$     #\n#  ######\n####     \n");
  EXPECT_THAT(ragged[0].padded_cells, ElementsAre());
  EXPECT_THAT(get_levels("a.txt", "######\n#@$. #\n#    #\n####").at(0).padded_cells, ElementsAre(22, 23));
  EXPECT_ERROR(get_levels("a.txt", "########\n#@$.   #\n#      #\n##"), "the board is truncated");
}

TEST_F(Sokoban, SpacedCellsAreJoinedUnlessTheyAreHexagonal) {
  EXPECT_EQ(text_of("a.sok", "# # # # #\n# @ $ . #\n#       #\n# # # # #\n"), "#####\n#@$.#\n#   #\n#####\n");
  EXPECT_TRUE(get_levels("a.sok", " # # # #\n# @ $ . #\n #     #\n  # # #\n").at(0).is_staggered);
}

TEST_F(Sokoban, RunLengthsAreLimited) {
  EXPECT_ERROR(get_levels("a.sok", "99999(99999(#))"),
               "a.sok:1: the run lengths unpack to more than the limit");
  EXPECT_ERROR(get_levels("a.sok", std::string(100, '(') + "#" + std::string(100, ')')), "nested deeper");
}

TEST_F(HeadedText, MustBeAsLargeAsItsHeaderSays) {
  EXPECT_EQ(text_of("a.map", "type octile\nheight 2\nwidth 3\nmap\n.@T\n...\n"), ".@T\n...\n");
  EXPECT_ERROR(get_levels("a.map", "type octile\nheight 3\nwidth 3\nmap\n.@T\n...\n"),
               "2 rows where the header says 3");
  EXPECT_EQ(get_levels("a.txt", "HEIGHT=1;WIDTH=2\n[0][Eg]\n").at(0).at(1, 0), "Eg");
  EXPECT_ERROR(get_levels("a.txt", "HEIGHT=1;WIDTH=3\n[0][Eg]\n"), "a.txt:2");
}

TEST_F(JsonLevels, ComeInManyShapes) {
  for (const char* one :
       {"[[1, 2], [3, 4]]", "[[[1.0, 2], [3, 4]]]", R"([["1", "2"], ["3", "4"]])", R"(["12", "34"])",
        R"({"fitness": NaN, "path": [[0, 0], [0, 1]], "Level": [[1, 2], [3, 4]]})", R"({"text": "12\n34"})",
        R"({"width": 2, "height": 2, "tiles": [1, 2, 3, 4]})", "[[[[1, 2], [3, 4]]]]"}) {
    EXPECT_EQ(text_of("a.json", one), "12\n34\n") << one;
  }
  for (const char* two :
       {"[[[1, 2]], [[3, 4]]]", "[[1, 2]]\n\n[[3, 4]]\n", R"([{"scene": [[1, 2]]}, {"scene": [[3, 4]]}])",
        R"({"levels": [{"grid": [[1, 2]]}, {"grid": [[3, 4]]}]})",
        R"({"level1": [[1, 2]], "level2": [[3, 4]]})"}) {
    EXPECT_EQ(text_of("a.json", two), "12\n\n34\n") << two;
  }
  EXPECT_EQ(text_of("a.json", R"([["--o", "XXX"], ["o--", "X-X"]])"), "--o\nXXX\n\no--\nX-X\n");
}

TEST_F(JsonLevels, AreFoundInRecordsAtAnyDepthAndByAnyName) {
  for (const char* two :
       {R"({"samples": [{"level": ["-X-", "XXX", "XXX"]}, {"level": ["o--", "XXX", "XXX"]}]})",
        R"({"run": {"seed": 1, "levels": [["-X-", "XXX", "XXX"], ["o--", "XXX", "XXX"]]}})",
        R"([{"output": ["-X-", "XXX", "XXX"]}, {"output": ["o--", "XXX", "XXX"]}])",
        R"({"cave": ["-X-", "XXX", "XXX"], "sky": {"grid": ["o--", "XXX", "XXX"]}})"}) {
    EXPECT_EQ(text_of("a.json", two), "-X-\nXXX\nXXX\n\no--\nXXX\nXXX\n") << two;
  }
  EXPECT_EQ(text_of("a.json", R"({"tiles": ["X", "-"], "layout": ["-X", "XX"]})"), "-X\nXX\n");
  EXPECT_EQ(text_of("a.json", R"({"width": 2, "height": 2, "tiles": ["-", "X", "X", "X"]})"), "-X\nXX\n");
}

TEST_F(JsonLevels, TellRowsOfLettersFromNamesOfTiles) {
  EXPECT_EQ(text_of("a.json", R"([["wwgww", "w...w"], ["wwwww", "w.A.w"]])"),
            "wwgww\nw...w\n\nwwwww\nw.A.w\n");
  EXPECT_EQ(text_of("a.json", R"([["BESRX", "ESSXJ", "SBSBE"]])"), "BESRX\nESSXJ\nSBSBE\n");
  EXPECT_EQ(get_levels("a.json", R"([["WALL", "WALL", "WALL"], ["WALL", "DOOR", "WALL"]])").at(0).at(1, 1),
            "DOOR");
  EXPECT_EQ(get_levels("a.json", R"([["Wall", "Floor"], ["Door", "Wall"]])").at(0).at(1, 0), "Floor");
  EXPECT_EQ(get_levels("a.json", R"([["#ff000080", "#00000000"]])").at(0).width, 2);
}

TEST_F(JsonLevels, AreNotLegends) {
  for (const char* legend :
       {R"(["X", "-", "o"])", R"({"tiles": ["X", "-"]})", R"({"colors": [[255, 0, 0], [0, 0, 9]]})"})
    EXPECT_ERROR(get_levels("a.json", legend), "not a level");
}

TEST_F(JsonLevels, AFirstRecordWithoutALevelDoesNotHideTheOthers) {
  write("a.txt", "--\nXX\n");
  write("b.jsonl", "{\"level\": null}\n{\"level\": [[1, 2]]}\n");
  EXPECT_ERROR(read({path()}), "b.jsonl:1: b#1: not a level");
}

TEST_F(JsonLevels, SmallBinaryStacksAreNotTakenForOneHot) {
  EXPECT_EQ(get_levels("a.json", "[[[0, 1], [1, 0]], [[1, 0], [0, 1]]]").size(), 2);
  EXPECT_EQ(get_levels("a.json",
                       "[[[1,0,0],[0,1,0],[0,0,1]], [[0,1,0],[0,0,1],[1,0,0]], [[0,0,1],[1,0,0],[0,1,0]]]")
                .size(),
            3);
  EXPECT_EQ(get_levels("a.json", "[[[1,1,0],[0,0,0],[0,0,0]], [[0,0,1],[1,1,1],[1,1,1]]]").size(), 2);
  EXPECT_THAT(notes, HasSubstr("each the other's opposite"));
}

TEST_F(JsonLevels, FaultsAreNamedByLineAndLevel) {
  EXPECT_ERROR(get_levels("a.jsonl", "[[1, 2]]\n[[1, 2], [3]]\n"), "a.jsonl:2: a#2: row 2 has 1 cell");
  EXPECT_ERROR(get_levels("a.json", "[[[1]],\n[[0.5]]]"), "a.json:2: a#2: not a level");
  EXPECT_ERROR(get_levels("a.json", "[[1, null]]"), "the cell null");
  EXPECT_ERROR(get_levels("a.json", std::string(1000, '[')), "nested deeper");
}

TEST_F(CsvLevels, AreTheSameHoweverTheyWereSaved) {
  for (const char* saved :
       {"1,2\n\n3,4\n", "1;2;\r\n3;4;\r\n;;\r\n", "\"1\"\t\"2\"\n3\t4", "Floor,\n1, 2\n3, 4\n",
        ",0,1\n0,1,2\n1,3,4\n", "1.0e+00 2.0e+00\n3.0e+00 4.0e+00\n", "-2147483647,2\n3,1073741828\n"}) {
    EXPECT_EQ(text_of("a.csv", saved), "12\n34\n") << saved;
  }
  EXPECT_EQ(text_of("a.txt", "1 2\n3 4\n"), "12\n34\n");
  EXPECT_THAT(get_levels("a.csv", "-1,0\n0,-1\n").at(0).symbols, ElementsAre("-1", "0"));
  EXPECT_ERROR(get_levels("a.csv", "x,y\n1,2\n3,4\n"), "a table with a header");
  EXPECT_ERROR(get_levels("a.csv", "1,2,1\n3,4\n"), "a.csv:2: row 2 has 2 cells");
}

TEST_F(CsvLevels, LoseTheNumberingOfPandasAndNothingElse) {
  const std::string level = "1111\n1041\n1001\n1111\n";
  EXPECT_EQ(text_of("a.csv", "0,1,2,3\n1,1,1,1\n1,0,4,1\n1,0,0,1\n1,1,1,1\n"), level);
  EXPECT_EQ(text_of("a.csv", "0,1,1,1,1\n1,1,0,4,1\n2,1,0,0,1\n3,1,1,1,1\n"), level);
  EXPECT_EQ(text_of("a.csv", "0,1,2,3\n4,5,6,7\n"), "0123\n4567\n");
  EXPECT_EQ(text_of("a.csv", "#,#,#\n , ,#\n#,., \n"), "###\n  #\n#. \n");
  EXPECT_EQ(get_levels("a.csv", "wall,wall\nroom1,hall\nwall,wall\n").at(0).height, 3);
}

TEST_F(JsonLevels, ASyntaxErrorHasItsOwnLine) {
  EXPECT_ERROR(get_levels("a.json", "{\n\"tiles\": [\n[0, 1],\n[1, 0],\n]\n}"),
               "a.json:4: it is not valid JSON: a comma precedes");
  EXPECT_ERROR(get_levels("a.json", "[\n{\"a\": 1,\n\"tiles\": [[0 1]]}]"), "a.json:3: it is not valid JSON");
}

TEST_F(JsonLevels, MiniGridsChannelsAreNoStack) {
  const std::string row = "[[2,5,0],[1,0,0],[8,1,0],[2,5,0]]";
  EXPECT_ERROR(get_levels("a.json", format_text("[{0},{0},{0},{0}]", row)), "MiniGrid's channels");
  EXPECT_EQ(
      get_levels("a.json", format_text("[{0},{0},{0},{0}]", "[[2,1,0],[1,0,2],[0,2,1],[2,2,2]]")).size(), 4);
}

const std::string kTwoLayers = R"(<map width="2" height="1"><objectgroup name="Things"/>
  <group><layer name="Ground"><data encoding="csv">1,2147483649</data></layer></group>
  <layer name="Items"><data><tile/><tile gid="5"/></data></layer></map>)";

TEST_F(Maps, TheFirstLayerIsReadAndOthersArePickedOrStacked) {
  EXPECT_EQ(text_of("a.tmx", kTwoLayers), "11\n");
  EXPECT_THAT(notes, HasSubstr("read the layer 'Ground'"));
  EXPECT_EQ(text_of("a.tmx", kTwoLayers, {.layers = {"items"}}), "05\n");
  EXPECT_EQ(text_of("a.tmx", kTwoLayers, {.layers = {"all"}}), "15\n");
  EXPECT_EQ(text_of("a.tmx", kTwoLayers, {.layers = {"2", "1"}}), "11\n");
  EXPECT_ERROR(get_levels("a.tmx", kTwoLayers, {.layers = {"Roof"}}),
               "no layer 'Roof', only 'Ground', 'Items', 'Things'");
}

TEST_F(Maps, ChunksMayLieLeftOfTheOrigin) {
  EXPECT_EQ(text_of("a.tmj", R"({"layers": [{"type": "tilelayer", "chunks": [
      {"x": 1, "y": 0, "width": 1, "height": 1, "data": [2]}, {"x": -1, "y": -1, "width": 1, "height": 1, "data": [1]}]}]})"),
            "100\n002\n");
}

TEST_F(Maps, ThatAreHexagonalAreMarked) {
  const std::string layer = R"(width="2" height="1"><layer><data encoding="csv">1,2</data></layer></map>)";
  EXPECT_TRUE(
      get_levels("a.tmx", R"(<map orientation="hexagonal" )" + layer, {.window = "1"}).at(1).is_staggered);
  EXPECT_FALSE(get_levels("a.tmx", R"(<map orientation="isometric" )" + layer).at(0).is_staggered);
}

TEST_F(Maps, EntitiesAreNotExpanded) {
  EXPECT_ERROR(get_levels("a.tmx", R"(<!DOCTYPE map [<!ENTITY cells "1,2">]>
      <map width="2" height="1"><layer><data encoding="csv">&cells;</data></layer></map>)"),
               "tile 1 is no integer");
}

TEST_F(Maps, ATileThatIsNoNumberIsNotTakenForEmpty) {
  EXPECT_ERROR(
      get_levels("a.tmx", R"(<map width="1" height="1"><layer><data><tile gid="x"/></data></layer></map>)"),
      "tile 1 is no integer");
}

const std::string kLdtkLevel = R"({"layerInstances": [
  {"__identifier": "Things", "__type": "Entities", "__cWid": 2, "__cHei": 1,
   "entityInstances": [{"__identifier": "Key", "__grid": [1, 0]}]},
  {"__identifier": "Walls", "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "intGridCsv": [1, 0]}]})";

std::string ldtk_project(const std::string& level_file) {
  return R"({"jsonVersion": "1.5.3", "levels": [{"layerInstances": null, "externalRelPath": ")" + level_file +
         "\"}]}";
}

TEST_F(Maps, LdtkLevelFilesAreReadOnceThroughTheirProject) {
  write("world/one.ldtkl", kLdtkLevel);
  EXPECT_EQ(text_of("world.ldtk", ldtk_project("world/one.ldtkl"), {.layers = {"all"}}), "1Key\n");
  EXPECT_THAT(names_in(read({path()}, {.games = {"generic"}})), ElementsAre("levels/world"));
}

TEST_F(Maps, NoPathIsFollowedOutOfTheirDirectory) {
  const auto outside = directory.write("outside.ldtkl", kLdtkLevel);
  write("keep.txt", "");
  std::filesystem::create_symlink(outside, path("link.ldtkl"));
  for (const std::string& target :
       {std::string("../outside.ldtkl"), outside.string(), std::string("link.ldtkl")}) {
    EXPECT_ERROR(get_levels("a.ldtk", ldtk_project(target)), "leads out of the map's directory");
  }
}

TEST_F(Arrays, InMemoryAreReadInAnyOrder) {
  const std::array<std::int16_t, 6> cells{1, 2, 3, 4, 5, 6};
  const ElementType type{.kind = 'i', .size = 2};
  EXPECT_EQ(to_text(make_levels_from_array({cells.data(), type, {2, 3}}, "a").at(0)), "123\n456\n");
  EXPECT_EQ(to_text(make_levels_from_array({&cells[5], type, {3, 2}, {-2, -6}}, "a").at(0)), "63\n52\n41\n");
  EXPECT_EQ(make_levels_from_array({cells.data(), type, {2, 1, 3}}, "a").at(1).name, "a#2");
  EXPECT_ERROR(make_levels_from_array({cells.data(), type, {6}}, "a"),
               "a: not a level but an array of shape (6)");
}

TEST_F(Arrays, OfNumbersReadBackAsWritten) {
  const std::vector<double> values{0.1, -2, 3e300, 4, 5, 6};
  write_npy(directory.path() / "a.npy", values, {2, 3});
  const NumberArray array = read_arrays(directory.path() / "a.npy").at(0);
  EXPECT_EQ(array.values, values);
  EXPECT_THAT(array.shape, ElementsAre(2, 3));
  EXPECT_ERROR(read_arrays(write("b.npy", make_npy_header({.kind = 'O', .size = 8}, {1}))),
               "no array of numbers");
}

TEST_F(Arrays, HeadersAreNotTrusted) {
  EXPECT_ERROR(get_levels("a.npy", make_npy_header({}, {4000, 4000})), "cut short");
  EXPECT_ERROR(get_levels("a.npy", make_npy_header({}, {100'000, 100'000})), "over the limit");
  EXPECT_ERROR(get_levels("a.npy", make_npy_header({.kind = 'O', .size = 8}, {2, 2})), "a pickle");
}

}  // namespace
}  // namespace levelscope
