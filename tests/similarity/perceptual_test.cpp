#include "levelscope/similarity/perceptual.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "levelscope/similarity/level_images.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

Matrix perceptual_matrix(const Corpus& corpus, const PerceptualOptions& options = {}) {
  const auto scorer = make_perceptual_scorer(options);
  const LevelIds ids = scorer->add(corpus.levels());
  return score_matrix(*scorer, ids, ids);
}

std::vector<Level> levels_of_many_shapes(const std::string& symbols) {
  Random random(3);
  std::vector<Level> levels;
  for (const int width : {1, 2, 5, 33, 3, 4, 6, 7, 8, 9, 10, 11}) {  // More levels than one panel holds.
    for (const int height : {1, 3, 16}) levels.push_back(test::random_level(random, width, height, symbols));
  }
  return levels;
}

/// The distance of two levels on each term, by the term's name.
std::map<std::string, double> term_gaps(const Texts& a, const Texts& b) {
  const Corpus corpus = test::corpus_of({make_level_from_rows(a), make_level_from_rows(b)}, "generic");
  const Table table = explain_difference(corpus.levels()[0], corpus.levels()[1]);
  std::map<std::string, double> gaps;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    gaps[table.column("term").text(row)] = table.column("distance").numbers()[row];
  }
  return gaps;
}

TEST(Perceptual, IsSymmetricBoundedAndOneForTheSameLevel) {
  const Matrix matrix =
      perceptual_matrix(test::corpus_of(levels_of_many_shapes("aaabcdefghijkl"), "generic"));
  for (std::size_t a = 0; a < matrix.rows; ++a) {
    EXPECT_EQ(matrix.at(a, a), 1);
    for (std::size_t b = 0; b < a; ++b) {
      EXPECT_EQ(matrix.at(a, b), matrix.at(b, a));
      EXPECT_THAT(matrix.at(a, b), ::testing::AllOf(::testing::Ge(0), ::testing::Le(1)));
    }
  }
}

TEST(Perceptual, KnowsNothingOfSymbolsOrOfOtherLevels) {
  const std::vector<Level> levels = levels_of_many_shapes("aaabcd");
  const Matrix matrix = perceptual_matrix(test::corpus_of(levels, "generic"));
  EXPECT_EQ(matrix.values,
            perceptual_matrix(test::corpus_of(levels_of_many_shapes("zzz#.A"), "generic")).values);
  EXPECT_EQ(matrix.at(7, 34),
            perceptual_matrix(test::corpus_of({levels[34], levels[7]}, "generic")).at(0, 1));
}

TEST(Perceptual, ReadsTwoSpellingsOfAKindAsOne) {
  const Corpus corpus = test::corpus_of(
      {make_level_from_rows({"-?-?", "XXXX"}), make_level_from_rows({"-?-@", "XXXX"})}, "mario");
  EXPECT_EQ(perceptual_matrix(corpus).at(0, 1), 1);
}

TEST(Perceptual, EachTermSeesWhatItIsNamedFor) {
  const auto recoloured = term_gaps({"aab", "abb"}, {"ccd", "cdd"});
  for (const auto& [term, gap] : recoloured)
    EXPECT_NEAR(gap, term == "make_up" || term == "outlines" ? 1 : 0, 1e-5) << term;
  EXPECT_EQ(term_gaps({"abab", "abab"}, {"aaaa", "bbbb"})["direction"], 1);
  EXPECT_EQ(term_gaps({"abab", "baba"}, {"aaaa", "aaaa"})["complexity"], 1);
  EXPECT_EQ(term_gaps({"abab", "baba"}, {"aabb", "aabb"})["squareness"], 1);
  EXPECT_NEAR(term_gaps({"abba"}, {"aabb"})["symmetry"], std::sqrt(0.5), 1e-5);
  EXPECT_NEAR(term_gaps({"baaaaaaa"}, {"aaaaaaab"})["layout"], 1, 1e-5);
}

TEST(Perceptual, ContributionsAddUpToTheDifference) {
  const Corpus corpus = test::corpus_of(levels_of_many_shapes("aaabc"), "generic");
  const Numbers parts =
      explain_difference(corpus.levels()[8], corpus.levels()[10]).column("contribution").numbers();
  EXPECT_TRUE(std::ranges::is_sorted(parts, std::greater()));
  EXPECT_NEAR(std::accumulate(parts.begin(), parts.end(), 0.0), 1 - perceptual_matrix(corpus).at(8, 10),
              1e-12);
}

TEST(Perceptual, SeesColoursOnlyInImages) {
  const test::TemporaryDirectory directory;
  directory.write("red.png", encode_png({1, 1, {255, 0, 0}}));
  directory.write("large.png", encode_png({2, 1, {255, 0, 0, 255, 0, 0}}));
  directory.write("set/blue.png", encode_png({1, 1, {0, 0, 255}}));
  const Corpus corpus =
      test::corpus_of({make_level_from_rows({"a"}, "red"), make_level_from_rows({"a"}, "large"),
                       make_level_from_rows({"a"}, "blue")},
                      "generic");
  EXPECT_EQ(perceptual_matrix(corpus).at(0, 2), 1);
  const Matrix seen = perceptual_matrix(corpus, {.images = directory.path()});
  EXPECT_EQ(seen.at(0, 1), 1);
  EXPECT_LT(seen.at(0, 2), 0.95);
}

TEST(ImageDirectory, NeverGivesOneImageToTwoSets) {
  const test::TemporaryDirectory directory;
  directory.write("level.png", "");
  const Corpus first = test::corpus_of({make_level_from_rows({"a"})}, "generic");
  Corpus second = first;
  second.sets[0].name = "other";
  ImageDirectory images(directory.path());
  EXPECT_EQ(images.find(first.levels()).size(), 1);
  EXPECT_ERROR(images.find(second.levels()), "could show set/level or other/level");
  second.sets[0].levels[0].name = "absent";
  EXPECT_ERROR(images.find(second.levels()), "no image of other/absent");
}

TEST(PerceptualWeights, ReadBackAndAreChecked) {
  const PerceptualWeights weights{.tiles = {1, 2, 3, 4, 5, 6, 7, 0}};
  const Table table = make_weights_table(weights);
  EXPECT_EQ(make_weights_from_table(table).tiles, weights.tiles);
  EXPECT_TRUE(make_weights_from_table(table).images.empty());
  EXPECT_ERROR(make_weights_from_table(table.select_rows({0, 1})), "variety needs a weight");
  EXPECT_ERROR(make_weights_from_table(make_weights_table({.tiles = Numbers(8, -1)})), "0 or more");
  EXPECT_ERROR(make_perceptual_scorer({weights, "images"}), "fitted without images");
  EXPECT_ERROR(make_perceptual_scorer({{.tiles = Numbers(8)}}), "not all 0");
}

}  // namespace
}  // namespace levelscope
