#include "levelscope/io/write_levels.hpp"

#include "io_support.hpp"
#include "levelscope/io/draft.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope {
namespace {

using Writing = test::CorpusLoader;

TEST_F(Writing, EveryFormatReadsBackAsTheSameSymbols) {
  Random random(1);
  for (const std::string symbols : {"---XXoE<\"&", "0123", "--- e#"}) {
    for (const std::string format : {"txt", "json", "npy", "tmx"}) {
      Level level = test::random_level(random, 9, 4, symbols);
      std::ranges::replace(level.symbols, Symbol("e"), Symbol("é"));
      const auto file = directory.path() / ("a." + format);
      write_corpus(test::corpus_of({level}, "generic"), file);
      EXPECT_EQ(to_text(read({file}, {.games = {"generic"}}).sets.at(0).levels.at(0)), to_text(level))
          << format;
    }
  }
}

TEST_F(Writing, ThereAndBackKeepsEveryKindThatBothAlphabetsHave) {
  for (const GamePtr& from : list_builtin_games()) {
    for (const GamePtr& to : list_builtin_games()) {
      if (from->family != "mario" || to->family != "mario") continue;
      Level level{.name = "all", .height = 2};
      for (std::size_t kind = 0; kind < from->kinds.size(); ++kind) {
        if (from->kinds[kind].symbols.empty() || to->kinds[kind].symbols.empty()) continue;
        level.symbols.push_back(from->kinds[kind].symbols.front());
      }
      level.width = static_cast<int>(level.symbols.size());
      for (int cell = 0; cell < 2 * level.width; ++cell) level.cells.push_back(cell / 2);
      const auto output = directory.path() / from->name / to->name;
      write_corpus(translate(Corpus{{{"set", from, {level}}}}, to), output);
      const Corpus back = translate(read({output}, {.games = {to->name}}), from);
      EXPECT_EQ(to_text(back.sets.at(0).levels.at(0)), to_text(level)) << from->name << " to " << to->name;
    }
  }
}

TEST_F(Writing, NotesTheTilesThatAnAlphabetLacks) {
  translate(test::corpus_of({make_level_from_rows({"kk-", "XXX"})}, "mario"), get_builtin_game("mario-p5"),
            context);
  EXPECT_EQ(notes, "mario-p5 lacks some tiles, so it has green_koopa as goomba (2 cells)\n");
}

TEST_F(Writing, NeverReplacesAnInputAndFailsBeforeTheFirstFile) {
  write("a.txt", "--g\nXXX\n");
  EXPECT_ERROR(write_corpus(read({path()}), path(), {.inputs = {path()}}), "would replace an input");
  const Corpus ids =
      translate(test::corpus_of({make_level_from_rows({"-o"})}, "mario"), get_builtin_game("mario-gan"));
  EXPECT_ERROR(write_corpus(ids, path("out"), {.format = LevelFormat::text}), "text cannot hold");
  EXPECT_FALSE(std::filesystem::exists(path("out")));
}

TEST_F(Writing, ADirectoryIsLeftAsItWasIfWritingStopsHalfWay) {
  const auto old_level = write("out/a.txt", "--g\nXXX\n");
  Corpus corpus = test::corpus_of({make_level_from_rows({"-o"}), make_level_from_rows({"o-"})}, "mario");
  corpus.sets[0].levels[0].name = "a";
  corpus.sets[0].levels[1].name = std::string(300, 'b');
  EXPECT_ERROR(write_levels(corpus.sets[0], path("out"), {}, {old_level}), "out/bbb");
  EXPECT_ERROR(write_corpus(corpus, path("out/new/deep")), "out/new/deep/bbb");
  EXPECT_EQ(read_file(old_level), "--g\nXXX\n");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path("out")), {}), 1);
}

TEST_F(Writing, AFileInTheDirectoryChangesOnlyIfAskedTo) {
  const Corpus corpus = read({write("in/a.txt", "--g\nXXX\n")});
  write_corpus(corpus, path("out"));
  write_corpus(corpus, path("out/"));
  write("out/a.txt", "edited");
  write("out/b.txt", "earlier");
  EXPECT_ERROR(write_corpus(corpus, path("out")), "`replace=`");
  EXPECT_EQ(read_file(path("out/a.txt")), "edited");
  write_corpus(corpus, path("out"), {.replace = true}, context);
  EXPECT_EQ(read_file(path("out/a.txt")), "--g\nXXX\n");
  EXPECT_THAT(notes, ::testing::HasSubstr("also holds 1 .txt file"));
}

TEST_F(Writing, AnEmojiOfSeveralCodePointsIsOneCell) {
  // A heart, a runner with a skin tone, a wizard, a key cap, and two flags side by side.
  const std::string text =
      "\u2764\uFE0F\U0001F3C3\U0001F3FD\U0001F9D9\u200D\u2642\uFE0F\n"
      "1\uFE0F\u20E3\U0001F1F3\U0001F1F4\U0001F1F8\U0001F1EA\n";
  const Corpus corpus = read({write("a.txt", text)}, {.games = {"generic"}});
  EXPECT_EQ(corpus.sets.at(0).levels.at(0).width, 3);
  for (const char* name : {"b.txt", "b.json", "b.npy"}) {
    write_corpus(corpus, path(name));
    EXPECT_EQ(to_text(read({path(name)}, {.games = {"generic"}}).sets.at(0).levels.at(0)), text) << name;
  }
}

TEST_F(Writing, AGameKnowsItsEmojiWithOrWithoutAVariationSelector) {
  const auto level = write("a.txt", "\u2B1B\u2764\uFE0F\n\u2B1B\u2B1B\n");
  const GamePtr game = load_game(write("game.toml", draft_game({level}, "hearts")).string());
  EXPECT_EQ(game->find_kind("\u2B1B\uFE0F"), game->find_kind("\u2B1B").value());
  EXPECT_EQ(game->find_kind("\u2764"), game->find_kind("\u2764\uFE0F").value());
}

TEST_F(Writing, ADraftIsAGameThatKnowsEverySymbol) {
  const Corpus corpus =
      read({write("a.json", R"([["\"", "12", "12"], ["\\", " ", "#ff0000ff"]])")}, {.games = {"generic"}});
  const GamePtr game = parse_game(draft_game({path("a.json")}, "cave"), "cave.toml");
  for (const Symbol& symbol : corpus.sets[0].levels[0].symbols)
    EXPECT_TRUE(game->find_kind(symbol)) << symbol;
  EXPECT_EQ(game->find_kind("12"), 0);
}

}  // namespace
}  // namespace levelscope
