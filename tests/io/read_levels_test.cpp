#include "io_support.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Sets = test::CorpusLoader;
using Inference = test::CorpusLoader;
using Cutting = test::CorpusLoader;

const std::string kMario = "--Q-------\n-----g----\nXXXXXXXXXX\n";

std::string repeated(const std::string& text, int times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST_F(Sets, AreDirectoriesInByteOrder) {
  for (const char* name : {"b/2.txt", "b/10.txt", "b/a-b.txt", "b/a.txt", "a/deep/x.txt", "B/x.txt"})
    write(name, kMario);
  EXPECT_THAT(names_in(read({path()})), ElementsAre("B/x", "b/10", "b/2", "b/a", "b/a-b", "deep/x"));
}

TEST_F(Sets, ThatWouldClashAreNamedByLongerPaths) {
  for (const char* name : {"old/ga/x.txt", "new/ga/x.txt", "new/gan/x.txt"}) write(name, kMario);
  EXPECT_THAT(names_in(read({path()})), ElementsAre("gan/x", "new/ga/x", "old/ga/x"));
  const CorpusAndReference both = read_with_reference({path("new/ga")}, {path("old/ga"), path("new/ga/")});
  EXPECT_THAT(names_in(both.corpus), ElementsAre("new/ga/x"));
  EXPECT_THAT(names_in(both.reference), ElementsAre("new/ga/x", "old/ga/x"));
}

TEST_F(Sets, AFileIsASetAndLevelsOfOneStemKeepTheirExtensions) {
  EXPECT_THAT(names_in(read({write("a.txt", kMario + "\n" + kMario)})), ElementsAre("a/a#1", "a/a#2"));
  write("a.lvl", kMario);
  EXPECT_THAT(names_in(read({path()})), ElementsAre("levels/a.lvl", "levels/a.txt#1", "levels/a.txt#2"));
}

TEST_F(Sets, ADirectoryReachedTwiceOrByALoopIsReadOnce) {
  write("a/x.txt", kMario);
  std::filesystem::create_directory_symlink(path(), path("a/loop"));
  EXPECT_THAT(names_in(read({path(), path("a")})), ElementsAre("a/x"));
}

TEST_F(Sets, LeaveOutWhatIsNoLevelInOneNote) {
  write("x.txt", kMario);
  write("README.txt", "A level looks like this:\n\n" + kMario);
  write("scores.txt", "0.25\n0.75\n");
  write("generator", std::string("ELF\0", 4));
  write("ideas.txt", "Try a higher mutation rate\nand more generations\n");
  write("legend.json", R"({"tiles": {"X": ["solid", "ground"]}})");
  write("latent.json", "[[0.25, -1.5], [0.5, 0.75]]");
  write("metrics.csv", "set,level,width\nlevels,level,10\n");
  write("report.html", "<html>");
  write("shot.png", "never opened");
  write("DONE", "");
  write("settings.txt", "seed=1\nn=100\nw=200\n");
  write("key.txt", "X: wall\n-: void\no: coin\n");
  write("ratings.txt", "Level 1: easy\nLevel 2: hard\n");
  write("palette.csv", "0,0,0\n255,0,0\n");
  write(".hidden.txt", "?");
  EXPECT_THAT(names_in(read({path()})), ElementsAre("levels/x"));
  EXPECT_THAT(notes, HasSubstr("skipped 14 files"));
  EXPECT_ERROR(read({path("latent.json")}), "latent.json: not a level but lists of fractions");
}

TEST_F(Sets, ContentDecidesWhetherAFileIsALevel) {
  for (const char* name : {"a/log.txt", "a/palette.txt", "a/x.old", "b/1.stage", "b/2.stage"})
    write(name, kMario);
  write("b/model.bin", std::string("\0\1", 2));
  write("b/run.out", "--------\n-\n--------\n");
  write("design.md", "For example:\n\n" + kMario);
  EXPECT_THAT(names_in(read({path()})), ElementsAre("a/log", "a/palette", "b/1", "b/2"));
}

TEST_F(Sets, KeepTheirMalformedSamples) {
  write("a.jsonl", R"({"seed": 1, "level": "---\nXXX"})"
                   "\n"
                   R"({"seed": 2, "level": "No."})");
  write("b.txt", kMario + "\n----------\n--\nXXXXXXXXXX\n");
  write("c.txt", "");
  const Corpus corpus = read({path()}, {.skip_bad = true});
  EXPECT_THAT(names_in(corpus), ElementsAre("levels/a#1", "levels/b#1"));
  const std::vector<MalformedSample>& samples = corpus.sets[0].malformed_samples;
  ASSERT_EQ(samples.size(), 3);
  EXPECT_THAT((Texts{samples[0].name, samples[1].name, samples[2].name}), ElementsAre("a#2", "b#2", "c"));
  EXPECT_THAT(samples[0].fields, ElementsAre(LevelField{"seed", 2.0}));
  EXPECT_THAT(samples[1].reason, HasSubstr("b.txt:6: b#2: row width is 2, expected 10"));
}

TEST_F(Sets, HaveNamesInUtf8) {
  write("caf\xE9/\xFF.txt", kMario);
  EXPECT_THAT(names_in(read({path()})), ElementsAre("caf%E9/%FF"));
}

TEST_F(Sets, AnEmptyDirectoryOrAMissingPathIsNamed) {
  std::filesystem::create_directories(path("empty"));
  EXPECT_ERROR(read({path("empty")}), "empty: there are no levels");
  EXPECT_ERROR(read({path("absent")}), "absent: there is no such file");
  write("x.txt", kMario);
  read({path()});
  EXPECT_THAT(notes, HasSubstr("empty/: the directory is empty"));
}

TEST_F(Sets, EveryBadFileIsNamedAndCanBeSkipped) {
  write("good.txt", kMario);
  write("empty.txt", "");
  write("cut.json", "[[[1, 2], [3, 4]], [[1, 2], [3");
  EXPECT_ERROR(read({path()}), "cut.json:1");
  EXPECT_ERROR(read({path()}), "empty.txt: the file is empty");
  const Corpus corpus = read({path()}, {.skip_bad = true});
  EXPECT_THAT(names_in(corpus), ElementsAre("levels/good"));
  EXPECT_EQ(corpus.sets[0].game->name, "mario") << "the good half of a bad file must not count";
}

TEST_F(Sets, InMemoryKeepTheirOrderAndShareTheInference) {
  write("x.txt", kMario);
  const MemorySet second{"a", {LevelText{"text", "--\r\nXX"}}};
  const MemorySet first{"z", {make_level_from_rows({"-X"}, "2"), make_level_from_rows({"X-"}, "1")}};
  const CorpusAndReference both = read_sources({first, second}, {path()}, {}, context);
  EXPECT_THAT(names_in(both.corpus), ElementsAre("z/2", "z/1", "a/text"));
  EXPECT_EQ(notes, "inferred the game mario\n");
}

TEST_F(Sets, AreStreamedInBatchesInTheSameOrder) {
  write("a.txt", kMario);
  write("b.jsonl", repeated("[\"X\"]\n", 32'999) + R"({"seed": 1, "rows": ["X"]})");
  std::vector<std::size_t> sizes;
  std::string last;
  stream_levels({path()}, {}, context, [&](const Corpus& batch, const std::vector<GamePtr>& games) {
    sizes.push_back(batch.size());
    EXPECT_THAT(make_field_table(batch).names(), ElementsAre("seed"));
    last = batch.sets.back().levels.back().name;
    EXPECT_THAT(games, ElementsAre(get_builtin_game("mario")));
  });
  EXPECT_THAT(sizes, ElementsAre(32'768, 233));
  EXPECT_EQ(last, "b#33000");
}

TEST_F(Sets, AnOutputMayReplaceAnEarlierOutputButNoLevel) {
  const auto level = write("a/x.txt", kMario);
  const auto table = write("a/out.csv", "set,level,width\na,x,10\n");
  EXPECT_ERROR(refuse_to_replace_input(level, {path()}), "would replace an input");
  EXPECT_ERROR(refuse_to_replace_input(table, {table}), "would replace an input");
  EXPECT_NO_THROW(refuse_to_replace_input(table, {path()}));
  EXPECT_NO_THROW(refuse_to_replace_input(path("new.txt"), {path()}));
}

TEST_F(Inference, StopsWhereCandidatesReadASymbolDifferently) {
  EXPECT_EQ(read({write("plain.txt", "--E-\nXXXX\n")}).sets[0].game->name, "mario");
  EXPECT_ERROR(read({write("brick.txt", "--S-\nXXXX\n")}), "brick in mario, spiky in mario-schaa");
  EXPECT_ERROR(read({write("ids.json", "[[0, 2], [8, 5]]")}), "mario-diffusion, mario-gan");
}

TEST_F(Inference, TakesTheGameOfAFormatWhereTheSymbolsLeaveItOpen) {
  EXPECT_EQ(read({write("a.map", "type octile\nheight 1\nwidth 3\nmap\n.@.\n")}).sets[0].game->name,
            "movingai");
  EXPECT_ERROR(read({write("a.txt", ".@.\n...\n")}), "movingai, sokoban");
}

TEST_F(Inference, ToleratesOnePercentAndNamesTheSymbol) {
  const Corpus corpus = read({write("a.txt", repeated(kMario, 4) + "--é-------\n")});
  EXPECT_EQ(corpus.sets[0].game->name, "mario");
  EXPECT_EQ(corpus.sets[0].levels[0].at(2, 12), "é");
  EXPECT_THAT(notes, HasSubstr("no symbol 'é': 1 cell, first at " + path("a.txt").string() + ":13:3"));
}

TEST_F(Inference, FallsBackOnGenericAndSaysWhy) {
  EXPECT_EQ(read({write("a.txt", kMario + "--éé------\n")}).sets[0].game->name, "generic");
  EXPECT_THAT(notes, HasSubstr("the nearest, mario, lacks the symbols of 5.0% of the cells, such as 'é'"));
}

TEST_F(Inference, NeedsLevelsThatFitTheGame) {
  EXPECT_EQ(read({write("tall.txt", repeated(kMario, 10))}).sets[0].game->name, "generic");
  EXPECT_THAT(notes, HasSubstr("most levels are too tall"));
  const auto marked =
      write("marked.lvl", "{" + std::string(98, '-') + "}\n" + repeated(std::string(99, 'X') + "Q\n", 3));
  EXPECT_EQ(read({marked}).sets[0].game->name, "generic");
  EXPECT_THAT(notes, HasSubstr("Sturgeon's start and goal"));
  EXPECT_EQ(text_of("a.lvl", "{.}\n###\n", {.games = {"maze"}}), "S.G\n###\n");
}

TEST_F(Inference, GivesEachPathItsAlphabetOfOneFamily) {
  const Corpus corpus = read({write("a.txt", kMario), write("b.txt", "m-Mf\nXXXX\n")});
  EXPECT_EQ(corpus.sets[0].game->name, "mario");
  EXPECT_EQ(corpus.sets[1].game->name, "mario-p5");
}

TEST_F(Inference, GamesAreGivenByPositionOrByName) {
  const Paths paths{write("b.txt", kMario), write("a.txt", kMario)};
  EXPECT_EQ(read(paths, {.games = {"zelda", "mario"}}).sets[0].game->name, "mario");
  const Corpus named = read(paths, {.games = {"a=generic"}});
  EXPECT_EQ(named.sets[0].game->name, "generic");
  EXPECT_EQ(named.sets[1].game->name, "mario");
  EXPECT_ERROR(read(paths, {.games = {"mario", "mario", "mario"}}), "3 games for 2 paths");
  EXPECT_ERROR(read(paths, {.games = {"c=mario"}}), "'c'");
}

TEST_F(Inference, IgnoresSpacesAtTheEndsOfRows) {
  const Corpus corpus = read({write("a.txt", "--Q-  \nXXXX \n")});
  EXPECT_EQ(to_text(corpus.sets[0].levels[0]), "--Q-\nXXXX\n");
  EXPECT_THAT(notes, Not(HasSubstr("padded")));
}

TEST_F(Cutting, IntoRoomsLeavesOutTheVoid) {
  const std::string map = "WF--\nFW--\nDDWW\nFFWW\n";
  EXPECT_EQ(text_of("a.txt", map, {.games = {"zelda"}, .rooms = "2x2"}), "WF\nFW\n\nDD\nFF\n\nWW\nWW\n");
  EXPECT_EQ(get_levels("a.txt", map, {.rooms = "2x2"}).back().name, "a#2");
}

TEST_F(Cutting, SuggestsTransposingWhereThatWouldFit) {
  EXPECT_ERROR(get_levels("a.txt", "ab\ncd\nef\n", {.rooms = "2x3"}), "add `transpose=`");
  EXPECT_EQ(text_of("a.txt", "ab\ncd\nef\n", {.transpose = true, .rooms = "2x3"}), "ace\nbdf\n");
}

TEST_F(Cutting, IntoWindowsStepsByTheStride) {
  EXPECT_EQ(text_of("a.txt", "12345\n67890\n", {.window = "3", .stride = 2}), "123\n678\n\n345\n890\n");
  EXPECT_EQ(get_levels("a.txt", "12345\n67890\n", {.window = "1x4"}).size(), 4);
  EXPECT_ERROR(get_levels("a.txt", "12\n34\n", {.window = "3"}), "does not hold a window of 2x3");
  EXPECT_ERROR(get_levels("a.txt", "12\n34\n", {.window = "2by2"}), "is no size");
}

}  // namespace
}  // namespace levelscope
