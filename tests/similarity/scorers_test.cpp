// Each metric against the plain loop of its definition.

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "levelscope/core/text.hpp"
#include "levelscope/similarity/embedding.hpp"
#include "levelscope/similarity/similar.hpp"
#include "similarity/dispatch.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using PlainMetric = std::function<double(const Level&, const Level&)>;

double plain_hamming(const Level& a, const Level& b) {
  double equal = 0;
  double cells = 0;
  for (int rise = 1; rise <= std::max(a.height, b.height); ++rise) {
    for (int column = 0; column < std::max(a.width, b.width); ++column) {
      const bool in_a = rise <= a.height && column < a.width;
      const bool in_b = rise <= b.height && column < b.width;
      if (in_a || in_b) ++cells;
      if (in_a && in_b && a.at(column, a.height - rise) == b.at(column, b.height - rise)) ++equal;
    }
  }
  return equal / cells;
}

std::map<std::string, double> plain_shares(const Level& level, int rows, int columns) {
  std::map<std::string, double> shares;
  const double windows = (level.height - rows + 1) * (level.width - columns + 1);
  for (int top = 0; top + rows <= level.height; ++top) {
    for (int left = 0; left + columns <= level.width; ++left) {
      std::string pattern;
      for (int at = 0; at < rows * columns; ++at)
        pattern += level.at(left + at % columns, top + at / columns) + " ";
      shares[pattern] += 1 / windows;
    }
  }
  return shares;
}

PlainMetric plain_patterns(int rows, int columns) {
  return [=](const Level& a, const Level& b) {
    const auto half = [](const auto& own, const auto& other) {
      double bits = 0;
      for (const auto& [pattern, p] : own) {
        const double q = other.contains(pattern) ? other.at(pattern) : 0;
        bits += p * std::log2(2 * p / (p + q)) / 2;
      }
      return bits;
    };
    const auto p = plain_shares(a, rows, columns);
    const auto q = plain_shares(b, rows, columns);
    return 1 - std::sqrt(half(p, q) + half(q, p));
  };
}

/// The Lempel-Ziv phrases of `text`, which may also copy from `known`.
double plain_phrases(const std::string& known, const std::string& text) {
  double phrases = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto is_copy = [&](std::size_t length) {
      const std::string part = text.substr(at, length);
      return known.contains(part) || text.find(part) < at;
    };
    std::size_t length = 0;
    while (at + length < text.size() && is_copy(length + 1)) ++length;
    at += length;
    if (at < text.size()) ++phrases;
  }
  return phrases;
}

double plain_ncd(const Level& first, const Level& second) {
  std::string a = to_text(first);
  std::string b = to_text(second);
  std::erase(a, '\n');
  std::erase(b, '\n');
  const double size_a = plain_phrases("", a);
  const double size_b = plain_phrases("", b);
  const double both = (size_a + plain_phrases(a, b) + size_b + plain_phrases(b, a)) / 2;
  return std::clamp(1 - (both - std::min(size_a, size_b)) / std::max(size_a, size_b), 0.0, 1.0);
}

void on_every_instruction_set(const std::function<void()>& check) {
  for (int index = 0; index <= std::to_underlying(detect_instruction_set()); ++index) {
    selected_instruction_set = static_cast<InstructionSet>(index);
    SCOPED_TRACE(index);
    check();
  }
}

void expect_as_plain(const std::vector<Level>& levels, const std::string& metric, const PlainMetric& plain) {
  Numbers expected;
  for (const Level& a : levels) {
    for (const Level& b : levels) expected.push_back(plain(a, b));
  }
  const Corpus corpus = test::corpus_of(levels, "generic");
  on_every_instruction_set([&] {
    EXPECT_THAT(compute_similarity_matrix(corpus, {}, {.metric = metric}).values,
                testing::Pointwise(testing::DoubleNear(1e-11), expected))
        << metric;
  });
}

std::vector<Level> levels_of_sizes(const std::vector<std::pair<int, int>>& sizes,
                                   const std::string& symbols) {
  Random random(1);
  std::vector<Level> levels;
  levels.reserve(sizes.size());
  for (const auto& [width, height] : sizes)
    levels.push_back(test::random_level(random, width, height, symbols));
  return levels;
}

/// Tile ids from `first` on, each `repeats` times in a row.
Level level_of_ids(int width, int height, int first, int repeats) {
  Level level{.name = "ids", .width = width, .height = height};
  for (int cell = 0; cell < width * height; ++cell) {
    if (cell % repeats == 0) level.symbols.push_back(std::to_string(first + cell / repeats));
    level.cells.push_back(cell / repeats);
  }
  return level;
}

TEST(Hamming, MatchesAPlainLoopOnBothSidesOfEveryVectorAndBand) {
  expect_as_plain(
      levels_of_sizes({{1, 1}, {2, 15}, {3, 16}, {4, 17}, {5, 33}, {5, 33}, {8, 32}, {70, 2}, {1, 70}}, "-X"),
      "hamming", plain_hamming);
}

TEST(Hamming, CountsPastWhatALaneHolds) {
  expect_as_plain(levels_of_sizes({{1100, 16}, {1100, 16}}, "-------X"), "hamming", plain_hamming);
}

TEST(Patterns, MatchAPlainLoopForAnyWindow) {
  const auto levels = levels_of_sizes({{5, 5}, {9, 6}, {17, 5}, {6, 11}, {12, 8}}, "-----Xo");
  expect_as_plain(levels, "tile_frequencies", plain_patterns(1, 1));
  for (const auto& [rows, columns] : {std::pair(2, 2), {3, 3}, {1, 4}, {4, 1}, {2, 5}, {5, 5}}) {
    expect_as_plain(levels, format_text("tile_patterns_{}x{}", rows, columns), plain_patterns(rows, columns));
  }
}

TEST(Ncd, MatchesAPlainParse) {
  std::vector<Level> levels =
      levels_of_sizes({{1, 1}, {2, 1}, {9, 9}, {9, 9}, {30, 4}, {16, 11}}, "-------XXo");
  levels.push_back(make_level_from_rows({"--------", "--------"}));
  levels.push_back(make_level_from_rows({"-X-X-X-X", "-X-X-X-o"}));
  expect_as_plain(levels, "ncd", plain_ncd);
}

TEST(Similarity, TakesAlphabetsBeyondAByte) {
  const std::vector<Level> levels{level_of_ids(20, 15, 0, 1), level_of_ids(20, 15, 256, 1),
                                  level_of_ids(20, 14, 0, 1), level_of_ids(20, 15, 0, 2)};
  expect_as_plain(levels, "hamming", plain_hamming);
  expect_as_plain(levels, "tile_patterns_2x2", plain_patterns(2, 2));
}

TEST(Similarity, TakesAlphabetsBeyondTwoBytes) {
  const Level low = level_of_ids(256, 256, 0, 1);
  const Level high = level_of_ids(256, 256, 65'536, 1);
  for (const char* metric : {"hamming", "tile_frequencies", "ncd"}) {
    EXPECT_EQ(similarity(low, high, get_builtin_game("generic"), {.metric = metric}), 0) << metric;
  }
}

TEST(Hamming, KeepsEarlierLevelsWhenTheAlphabetOutgrowsAByte) {
  const Corpus corpus = test::corpus_of({level_of_ids(9, 9, 0, 1), level_of_ids(30, 9, 0, 1)}, "generic");
  const std::vector<LevelRef> levels = corpus.levels();
  const auto scorer = make_scorer({.metric = "hamming"});
  const LevelIds first = scorer->add(std::span(levels).first(1));
  const LevelIds later = scorer->add(levels);
  EXPECT_THAT(score_matrix(*scorer, first, later).values,
              testing::ElementsAre(1, plain_hamming(*levels[0].level, *levels[1].level)));
}

TEST(Embedding, IsTheCosineOnBothSidesOfAPanel) {
  const Corpus corpus = test::corpus_of(levels_of_sizes(std::vector(35, std::pair(1, 1)), "-"), "generic");
  Random random(2);
  Matrix vectors = Matrix::zeros(35, 7);
  for (double& value : vectors.values) value = random.normal();
  const auto dot = [&](std::size_t a, std::size_t b) {
    return std::inner_product(vectors.row(a).begin(), vectors.row(a).end(), vectors.row(b).begin(), 0.0);
  };
  on_every_instruction_set([&] {
    const Matrix cosines = compute_similarity_matrix(
        corpus, {}, {.scorer = make_cosine_scorer(embed_in_order(vectors, corpus))});
    for (std::size_t a = 0; a < vectors.rows; ++a) {
      EXPECT_EQ(cosines.at(a, a), 1);
      for (std::size_t b = 0; b < a; ++b) {
        EXPECT_NEAR(cosines.at(a, b), dot(a, b) / std::sqrt(dot(a, a) * dot(b, b)), 1e-14);
        EXPECT_EQ(cosines.at(a, b), cosines.at(b, a));
      }
    }
  });
}

}  // namespace
}  // namespace levelscope
