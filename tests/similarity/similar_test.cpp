#include "levelscope/similarity/similar.hpp"

#include <algorithm>
#include <cmath>

#include "levelscope/similarity/embedding.hpp"
#include "levelscope/similarity/pattern_model.hpp"
#include "levelscope/similarity/recent.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using testing::ElementsAre;

/// The metrics that promise to be similarities and need only tiles.
Texts own_tile_metrics() {
  Texts names = std::get<Texts>(make_similarities_table().column("name").values);
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with("berns.") || name == "embedding" || name == "clip" || name == "dreamsim" ||
           name == "gameplay";
  });
  return names;
}

Corpus random_corpus(std::size_t count, int width, int height, const std::string& symbols) {
  Random random(3);
  std::vector<Level> levels;
  for (std::size_t index = 0; index < count; ++index) {
    levels.push_back(test::random_level(random, width + static_cast<int>(index % 3), height, symbols));
    levels.back().name = std::to_string(index);
  }
  return test::corpus_of(std::move(levels), "generic");
}

TEST(EverySimilarity, IsSymmetricAtMostOneAndOneForIdenticalLevels) {
  Corpus corpus = random_corpus(20, 7, 6, "---XXo");
  corpus.sets[0].levels.push_back(corpus.sets[0].levels[0]);
  for (const std::string& metric : own_tile_metrics()) {
    // Held against a copy, so that both halves are really computed.
    const Matrix matrix = compute_similarity_matrix(corpus, corpus, {.metric = metric});
    EXPECT_EQ(matrix.at(0, 20), 1) << metric;
    for (std::size_t a = 0; a < matrix.rows; ++a) {
      EXPECT_EQ(matrix.at(a, a), 1) << metric;
      for (std::size_t b = 0; b < a; ++b) {
        EXPECT_EQ(matrix.at(a, b), matrix.at(b, a)) << metric;
        EXPECT_THAT(matrix.at(a, b), testing::AllOf(testing::Ge(0), testing::Le(1))) << metric;
      }
    }
  }
}

TEST(EverySimilarity, DependsOnItsTwoLevelsAlone) {
  const Corpus corpus = random_corpus(9, 8, 5, "--Xo?");
  const LevelSet& set = corpus.sets[0];
  for (const std::string& metric : own_tile_metrics()) {
    EXPECT_EQ(compute_similarity_matrix(corpus, {}, {.metric = metric}).at(4, 8),
              similarity(set.levels[8], set.levels[4], set.game, {.metric = metric}))
        << metric;
  }
}

TEST(EverySimilarity, ComparesKindsAcrossSymbolsAndAlphabets) {
  const Corpus framework = test::corpus_of({make_level_from_rows({"-S-o-", "g-x-E", "XXXXX"})}, "mario");
  const Corpus schaa = test::corpus_of({make_level_from_rows({"-B-C-", "E---E", "XXXXX"})}, "mario-schaa");
  for (const std::string& metric : own_tile_metrics()) {
    EXPECT_EQ(compute_similarity_matrix(framework, schaa, {.metric = metric}).at(0, 0), 1) << metric;
  }
}

TEST(Similar, FindsTheSameNearestAsTheWholeMatrixAtAnyThreadCount) {
  // More levels than a block holds, and so small that most are tied.
  const Corpus corpus = random_corpus(300, 2, 2, "-X");
  for (const char* metric : {"hamming", "tile_frequencies"}) {
    const auto scorer = make_scorer({.metric = metric});
    const LevelIds ids = scorer->add(corpus.levels());
    const Matrix matrix = score_matrix(*scorer, ids, ids);
    const auto nearest = find_nearest_neighbours(*scorer, ids, ids, 4, {.threads = 1});
    EXPECT_EQ(nearest, find_nearest_neighbours(*scorer, ids, ids, 4, {.threads = 7}));
    for (const std::size_t row : {0, 100, 255, 256, 299}) {
      std::vector<Neighbour> all;
      for (const std::uint32_t id : ids) {
        if (id != row) all.push_back({id, matrix.at(row, id)});
      }
      std::ranges::stable_sort(all, std::greater(), &Neighbour::similarity);
      all.resize(4);
      EXPECT_EQ(nearest[row], all) << metric << " " << row;
    }
  }
}

TEST(Similar, ListsOrderedPairsOrTheNearestOthers) {
  const Corpus corpus =
      test::corpus_of({make_level_from_rows({"XX"}, "p"), make_level_from_rows({"X-"}, "q")}, "generic");
  const Table all = similar(corpus, {}, {.similarity = {.metric = "Hamming"}});
  EXPECT_THAT(std::get<Texts>(all.column("b").values), ElementsAre("set/p", "set/q", "set/p", "set/q"));
  EXPECT_THAT(all.column("similarity").numbers(), ElementsAre(1, 0.5, 0.5, 1));
  const Table top = similar(corpus, {}, {.similarity = {.metric = "hamming"}, .top = 9});
  EXPECT_THAT(std::get<Texts>(top.column("b").values), ElementsAre("set/q", "set/p"));
}

TEST(Similar, NamesTheCauseOfWhatItRefuses) {
  const Corpus corpus = random_corpus(2, 4, 2, "-X");
  EXPECT_ERROR(similar(corpus, {}, {.similarity = {.metric = "haming"}}), "hamming");
  EXPECT_ERROR(similar(corpus, {}, {.similarity = {.metric = "tile_patterns_0x2"}}), "no size of pattern");
  EXPECT_ERROR(similar(corpus, {}, {.similarity = {.metric = "tile_patterns_3x3"}}), "set/0: a level of 2x4");
  EXPECT_ERROR(similar(corpus, {}, {.similarity = {.metric = "embedding"}}), "`embeddings=`");
  EXPECT_ERROR(
      similar(random_corpus(1, 2, 5, "X"), {}, {.similarity = {.metric = "berns.symmetry_diagonal_forward"}}),
      "taller than wide");
  EXPECT_ERROR(require_room_for_pairs(100'000, 100'000), "`top=` K");
}

TEST(Embedding, FindsRowsByNameAndRefusesGaps) {
  Corpus corpus = random_corpus(2, 1, 1, "X");
  const auto cosine_with = [&](Texts names, Numbers first) {
    Table table;
    table.add("level", std::move(names));
    table.add("d1", std::move(first));
    table.add("d2", Numbers{0, 4});
    return compute_similarity_matrix(corpus, {}, {.scorer = make_cosine_scorer(embed_by_name(table))})
        .at(0, 1);
  };
  EXPECT_NEAR(cosine_with({"1", "set/0"}, {-2, 3}), -0.6, 1e-15);
  EXPECT_ERROR(cosine_with({"0", "7"}, {1, 1}), "set/1: the embeddings have no row");
  EXPECT_ERROR(cosine_with({"0", "0"}, {1, 1}), "twice");
  EXPECT_ERROR(cosine_with({"0", "1"}, {0, 1}), "all zeros");
  EXPECT_ERROR(cosine_with({"0", "1"}, {kMissing, 1}), "empty or infinite");
  EXPECT_ERROR(embed_in_order(Matrix::zeros(3, 2), corpus), "3 embeddings for 2 levels");
  corpus.sets.push_back(corpus.sets[0]);
  corpus.sets[1].name = "other";
  EXPECT_ERROR(cosine_with({"0", "1"}, {1, 1}), "a column `set`");
}

TEST(RecentLevels, FindsTheNearestByAgeAndForgetsTheOldest) {
  const Corpus corpus = random_corpus(60, 9, 9, "-X");
  const std::vector<Level>& levels = corpus.sets[0].levels;
  RecentLevels recent(get_builtin_game("generic"), 3, {.metric = "hamming"});
  EXPECT_FALSE(recent.nearest(levels[0]));
  for (std::size_t index = 0; index < levels.size(); ++index) {
    recent.add(levels[index]);
    if (index < 3) continue;
    EXPECT_EQ(recent.nearest(levels[index - 2]), (Neighbour{2, 1}));
    EXPECT_LT(recent.nearest(levels[index - 3])->similarity, 1);
  }
  EXPECT_EQ(recent.size(), 3);
}

TEST(RecentLevels, OutlivesARefusedLevel) {
  const Level level = make_level_from_rows({"X-", "XX"});
  RecentLevels recent(get_builtin_game("generic"), 2, {.metric = "tile_patterns_2x2"});
  recent.add(level);
  EXPECT_ERROR(recent.add(make_level_from_rows({"X"})), "holds no pattern");
  EXPECT_EQ(recent.nearest(level), (Neighbour{0, 1}));
}

PatternDivergence compute_divergence(const PatternModel& model, const Corpus& level) {
  return model.compute_divergence(model.count_patterns(level.levels(), {}), std::array{0UZ});
}

TEST(PatternModel, ExcludesVoidCells) {
  const Corpus room = test::corpus_of({make_level_from_rows({"WWW", "WFW"})}, "zelda");
  const Corpus padded = test::corpus_of({make_level_from_rows({"-WWW-", "-WFW-"})}, "zelda");
  EXPECT_EQ(compute_divergence(PatternModel(room.levels(), {2, 2}), padded).total(), 0);
}

TEST(NearestNeighbours, AreTheSameWithAndWithoutTheIndex) {
  // Small levels give many equal and nearly equal distances.
  for (const int side : {2, 6}) {
    const Corpus corpus = random_corpus(540, side, side, "----XXo");
    const std::unique_ptr<Scorer> scorer = make_scorer({});
    const LevelIds ids = scorer->add(corpus.levels(), {});
    for (const LevelIdSpan rows : {LevelIdSpan(ids), LevelIdSpan(ids).last(520)}) {
      const auto indexed = find_nearest_neighbours(*scorer, rows, ids, 5, {});
      const auto scanned = find_nearest_neighbours(*scorer, rows.first(100), ids, 5, {});
      EXPECT_TRUE(std::ranges::equal(std::span(indexed).first(100), scanned)) << side;
    }
  }
}

TEST(PatternModel, ChargesMissingAndInventedPatternsApart) {
  const Corpus plain = test::corpus_of({make_level_from_rows({"aaaa"})}, "generic");
  const Corpus mixed = test::corpus_of({make_level_from_rows({"aabb"})}, "generic");
  const PatternModel model(mixed.levels(), {1, 1});
  EXPECT_EQ(compute_divergence(model, mixed).total(), 0);

  const PatternDivergence lacking = compute_divergence(model, plain);
  EXPECT_NEAR(lacking.missing, 0.5 * std::log(0.5) + 0.5 * std::log(0.5 / (1e-5 / 4)), 1e-3);
  EXPECT_NEAR(lacking.invented, std::log(2), 1e-3);
  const PatternDivergence inventing = compute_divergence(PatternModel(plain.levels(), {1, 1}), mixed);
  EXPECT_DOUBLE_EQ(inventing.invented, lacking.missing);
  EXPECT_TRUE(is_missing(compute_divergence(PatternModel(plain.levels(), {2, 2}), mixed).total()));
}

}  // namespace
}  // namespace levelscope
