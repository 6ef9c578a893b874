#include "levelscope/sweep/sweep.hpp"

#include "support/support.hpp"
#include "sweep/groups.hpp"

namespace levelscope {
namespace {

using ::testing::ElementsAre;

const SweepOptions kWidthOnly{.measure = {.metrics = {"width"}}};

Texts texts_of(const Table& table, std::string_view name) {
  return std::get<Texts>(table.column(name).values);
}

/// Levels a, b, c and d, of widths 1 to 4.
Corpus widening_levels() {
  return test::corpus_of({make_level_from_rows({"X"}, "a"), make_level_from_rows({"XX"}, "b"),
                          make_level_from_rows({"XXX"}, "c"), make_level_from_rows({"XXXX"}, "d")},
                         "generic");
}

TEST(Sweep, ReadsListsOfValues) {
  EXPECT_THAT(parse_sweep_parameter(R"(prompt=many pipes\, few enemies, x=1)").values,
              ElementsAre("many pipes, few enemies", "x=1"));
  EXPECT_ERROR(parse_sweep_parameter("gaps"), "NAME=A,B,C");
  EXPECT_ERROR(parse_sweep_parameter("gaps=1,,2"), "empty value");
}

TEST(Sweep, ExplainedShareIsEpsilonSquared) {
  const std::vector<SweepGroup> groups = group_rows({"p", Numbers{0, 0, 1, 1, 1}}, Spans::never);
  const auto compute_share = [&](const Numbers& values) {
    return compute_explained_share(values, values, groups);
  };
  EXPECT_DOUBLE_EQ(compute_share({1, 2, 3, 4, kMissing}), 1 - 0.5 / (5.0 / 3));
  EXPECT_EQ(compute_share({1, 3, 1, 3, 2}), 0);
  EXPECT_TRUE(is_missing(compute_share({2, 2, 2, 2, 2})));
}

TEST(Sweep, RunsEveryCombinationAndOutlivesAFailedRun) {
  const GeneratorConfig config{.output = {.count = 2}, .ga = {.population = 4, .generations = 1}};
  const SweepGrid grid{{{"width", {"20", "3", "30"}}, {"entropy", {"0", "1"}}}, 2};
  const Sweep result = sweep(config, grid, kWidthOnly, {.seed = 7});
  EXPECT_EQ(result.runs.rows(), 12);
  EXPECT_EQ(result.failed_runs, 4);
  EXPECT_THAT(result.runs.column("message").text(4), ::testing::HasSubstr("width"));
  EXPECT_EQ(result.runs.column("seed").numbers()[1], 8);
  EXPECT_EQ(result.levels.column("parameter.width").numbers(), result.levels.column("width").numbers());
  EXPECT_THAT(texts_of(result.effects, "parameter"), ElementsAre("width", "entropy"));
  EXPECT_THAT(result.effects.column("explained").numbers(), ElementsAre(1, 0));
}

TEST(Sweep, EachRunMakesTheLevelsOfItsOwnValuesAndSeed) {
  Random random(1);
  GeneratorConfig config{.generator = "markov",
                         .output = {.count = 1},
                         .training = test::corpus_of({test::random_level(random, 60, 2, "--X")}, "mario")};
  const Sweep result = sweep(config, {{{"order", {"0", "2"}}}, 2}, kWidthOnly, {.seed = 7});
  config.markov.order = 2;
  EXPECT_EQ(to_text(result.corpus.sets[3].levels[0]), to_text(generate(config, {.seed = 8}).set.levels[0]));
}

TEST(Sweep, RefusesSlipsBeforeAnyRun) {
  EXPECT_ERROR(sweep(GeneratorConfig(), {{{"entropy", {"0", "much"}}}}), "must be a number");
  EXPECT_ERROR(sweep(GeneratorConfig(), {{{"entropy", {"0"}}}}, {.targets = {{"width", "requested"}}}),
               "none of the parameters");
  EXPECT_ERROR(sweep(ExternalCommand{{"true"}}, {{{"gaps", {"0"}}}}), "never uses the parameter gaps");
}

TEST(Sweep, JoinsByAnySpellingOfALevel) {
  Table table;
  table.add("File", Texts{"d.txt", "out\\set\\c.txt", "set/b", "a", "absent"});
  table.add("requested", Numbers{4, 4, 1, 1, 9});
  SweepOptions options = kWidthOnly;
  options.targets = {{"width", "requested"}};
  const Sweep result = sweep(widening_levels(), table, options);
  EXPECT_THAT(result.levels.column("requested").numbers(), ElementsAre(1, 1, 4, 4));
  EXPECT_THAT(result.nearness.column("target").numbers(), ElementsAre(1, 4));
  EXPECT_THAT(result.nearness.column("mean_error").numbers(), ElementsAre(0.5, -0.5));
}

TEST(Sweep, JoinsAPathOnlyToTheSetThatItNames) {
  Corpus corpus = widening_levels();
  for (const char* name : {"new/levels", "old/levels"}) {
    corpus.sets.push_back({name, corpus.sets[0].game, corpus.sets[0].levels});
  }
  Table table;
  table.add("file", Texts{"runs/new/levels/a.txt", "runs/old/levels/b.txt"});
  table.add("requested", Numbers{1, 2});
  const Sweep result = sweep(corpus, table, kWidthOnly);
  EXPECT_THAT(texts_of(result.levels, "set"), ElementsAre("new/levels", "old/levels"));
  EXPECT_THAT(texts_of(result.levels, "level"), ElementsAre("a", "b"));
}

TEST(Sweep, JoinsNamesThatHoldADot) {
  const Corpus corpus =
      test::corpus_of({make_level_from_rows({"X"}, "t0"), make_level_from_rows({"XX"}, "t0.5")}, "generic");
  const auto joined = [&](Texts names) {
    Table table;
    table.add("level", std::move(names));
    table.add("requested", Numbers{1, 2});
    return sweep(corpus, table, kWidthOnly).levels;
  };
  EXPECT_THAT(joined({"t0.5", "t0"}).column("requested").numbers(), ElementsAre(2, 1));
  EXPECT_THAT(texts_of(joined({"t0.5", "t1.5"}), "level"), ElementsAre("t0.5"));
}

TEST(Sweep, JoinsALevelWithoutARowToThatOfItsSet) {
  Table table;
  table.add("set", Texts{"set", "set"});
  table.add("level", Texts{"", "c"});
  table.add("requested", Numbers{1, 2});
  EXPECT_THAT(sweep(widening_levels(), table, kWidthOnly).levels.column("requested").numbers(),
              ElementsAre(1, 1, 2, 1));
}

TEST(Sweep, KeepsApartValuesThatSpellOneNumber) {
  const ExternalCommand command{.arguments = {"echo", "v{v}"}, .read = {.games = {"generic"}}};
  const Sweep result = sweep(command, {{{"v", {"3.1", "3.10", "3.9"}}}}, kWidthOnly);
  EXPECT_THAT(texts_of(result.runs, "v"), ElementsAre("3.1", "3.10", "3.9"));
  EXPECT_THAT(result.values.column("mean").numbers(), ElementsAre(4, 5, 4));
}

TEST(Sweep, RefusesAJoinThatIsAmbiguousOrEmpty) {
  const auto join_to = [](Texts names) {
    Table table;
    table.add("level", std::move(names));
    table.add("prompt", Texts{"x", "y"});
    return sweep(widening_levels(), table, kWidthOnly);
  };
  EXPECT_ERROR(join_to({"a", "a.txt"}), "set/a twice");
  EXPECT_ERROR(join_to({"p", "q"}), "no row of the table");
}

}  // namespace
}  // namespace levelscope
