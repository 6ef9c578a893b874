#include "levelscope/analysis/copying.hpp"

#include <numeric>
#include <set>

#include "levelscope/analysis/duplicates.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using testing::ElementsAre;

/// Levels of one row each, in which a letter is a column.
Corpus make_strips(const std::vector<std::string>& rows) {
  std::vector<Level> levels;
  levels.reserve(rows.size());
  for (const std::string& row : rows) levels.push_back(make_level_from_rows({row}));
  return test::corpus_of(std::move(levels), "generic");
}

LevelCopy find_copy(const Corpus& level, const Corpus& reference) {
  return CopyFinder(reference.levels(), level.levels()).find_copies(level.levels()).at(0);
}

CommonSubstring find_longest_copy(const Corpus& level, const Corpus& reference) {
  return find_copy(level, reference).substring;
}

int search_longest_copy(const std::string& level, const std::vector<std::string>& reference) {
  int longest = 0;
  for (const std::string& source : reference) {
    for (std::size_t start = 0; start < level.size(); ++start) {
      int runs = 0;
      for (std::size_t end = start; end < level.size(); ++end) {
        if (!source.contains(level.substr(start, end + 1 - start))) break;
        if (end == start || level[end] != level[end - 1]) ++runs;
        longest = std::max(longest, runs);
      }
    }
  }
  return longest > 1 ? longest : 0;
}

TEST(Copying, GivesBothPositions) {
  EXPECT_EQ(find_longest_copy(make_strips({"zzz--abc-y"}), make_strips({"ab", "q---abc--"})),
            (CommonSubstring{.length = 5, .span = 6, .start = 3, .reference = 1, .reference_start = 2}));
}

TEST(Copying, DoesNotCountFlatGround) {
  EXPECT_EQ(find_longest_copy(make_strips({"x--------------y"}), make_strips({"a-----------------b"})).length,
            0);
  EXPECT_EQ(
      find_longest_copy(make_strips({"------a------zbcde"}), make_strips({"------a------", "bcde"})).start,
      14);
}

TEST(Copying, NeverRunsFromOneReferenceLevelIntoTheNext) {
  EXPECT_EQ(find_longest_copy(make_strips({"abcdef"}), make_strips({"abc", "def"})).length, 3);
}

TEST(Copying, MatchesAPlainSearch) {
  Random random(6);
  const auto random_row = [&] {
    std::string row = to_text(test::random_level(random, 2 + static_cast<int>(random.below(30)), 1, "---ab"));
    row.pop_back();
    return row;
  };
  for (int trial = 0; trial < 200; ++trial) {
    const std::string level = random_row();
    const std::vector<std::string> reference{random_row(), random_row(), random_row()};
    const auto [source, is_exact, substring] = find_copy(make_strips({level}), make_strips(reference));
    const std::vector<std::string> searched = source ? std::vector{reference[*source]} : reference;
    const std::string mirrored(level.rbegin(), level.rend());
    ASSERT_EQ(substring.length,
              std::max(search_longest_copy(level, searched), search_longest_copy(mirrored, searched)))
        << level;
    std::string shared = level.substr(substring.start, substring.span);
    if (!substring.symmetry.empty()) std::ranges::reverse(shared);
    EXPECT_EQ(shared, reference[substring.reference].substr(substring.reference_start, substring.span));
  }
}

TEST(Copying, SeesThroughAlphabetsAndSkyOfAnotherHeight) {
  const Corpus level =
      test::corpus_of({make_level_from_rows({"-----", "-----", "-B-E-", "XXX-X"})}, "mario-schaa");
  const Corpus reference = test::corpus_of({make_level_from_rows({"S-g-o", "XX-XX"})}, "mario");
  EXPECT_EQ(find_longest_copy(level, reference), (CommonSubstring{.length = 4, .span = 4, .start = 1}));
}

TEST(Copying, FindsEditedAndSmallCopiesButNotSharedGround) {
  const Corpus reference = make_strips({"abcdefghijkl", "-----p------q-------", "mnop"});
  const auto is_near_copy = [&](const std::string& level) {
    return find_copy(make_strips({level}), reference).source.has_value();
  };
  EXPECT_TRUE(is_near_copy("abc?efg?ijk?"));
  EXPECT_TRUE(is_near_copy("defghi"));
  EXPECT_FALSE(is_near_copy("ab?de?gh?jk?"));
  EXPECT_FALSE(is_near_copy("-----p------q------"));
  EXPECT_FALSE(is_near_copy("-----p---r------s---"));
  EXPECT_FALSE(is_near_copy("hijkl?-----p"));
}

TEST(Copying, FollowsRowsInTallLevels) {
  const Corpus level = test::corpus_of({make_level_from_rows({"zz", "ab", "cd", "ef"})}, "generic");
  const Corpus reference = test::corpus_of({make_level_from_rows({"ab", "cd", "ef", "yy"})}, "generic");
  EXPECT_EQ(
      find_longest_copy(level, reference),
      (CommonSubstring{.length = 3, .span = 3, .start = 1, .of_rows = true, .of_reference_rows = true}));
}

TEST(Duplicates, AreExactByKindAndShape) {
  const Corpus corpus =
      test::corpus_of({make_level_from_rows({"E-", "XX"}), make_level_from_rows({"E-XX"}),
                       make_level_from_rows({"gx", "XX"}), make_level_from_rows({"k-", "XX"})},
                      "mario");
  EXPECT_THAT(find_first_identical(corpus.levels()), ElementsAre(0, 1, 0, 3));
}

TEST(Duplicates, AreNearByContentAndNotBySky) {
  const std::string sky(300, '-');
  const Corpus corpus =
      make_strips({"abcdefghij" + sky, "ABCDEFGHIJ" + sky, "abcdefghi?" + sky, "abcdefgh??" + sky});
  EXPECT_THAT(find_duplicates(corpus.levels(), 0.1).near, ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(find_duplicates(corpus.levels(), 0.09).near, ElementsAre(0, 1, 2, 3));
}

TEST(Duplicates, AreFoundAcrossBlocks) {
  Random random(7);
  std::vector<Level> levels;
  levels.reserve(600);
  for (int index = 0; index < 300; ++index) levels.push_back(test::random_level(random, 10, 10, "--abc"));
  for (int index = 0; index < 300; ++index) {
    Level changed = levels[index];
    for (const int cell : {5, 50}) changed.cells[cell] = (changed.cells[cell] + 1) % changed.symbols.size();
    levels.push_back(std::move(changed));
  }
  const Corpus corpus = test::corpus_of(std::move(levels), "generic");
  const Duplicates found = find_duplicates(corpus.levels());
  for (std::size_t row = 0; row < found.near.size(); ++row) EXPECT_EQ(found.near[row], row % 300);
}

/// The definition, cell by cell.
bool are_near(const Level& a, const Level& b, double tolerance) {
  const auto content = [](const Level& level) {
    return level.cells.size() - std::ranges::max(count_symbols(level));
  };
  const auto at = [](const Level& level, int column, int rise) {
    return column < level.width && rise < level.height ? level.at(column, level.height - 1 - rise) : "";
  };
  int differing = 0;
  for (int rise = 0; rise < std::max(a.height, b.height); ++rise) {
    for (int column = 0; column < std::max(a.width, b.width); ++column)
      differing += at(a, column, rise) != at(b, column, rise);
  }
  return differing <= tolerance * std::min(content(a), content(b)) + 1e-9;
}

TEST(Duplicates, IncludeThoseOfAPlainSearchOnBothSidesOfTheTolerance) {
  Random random(3);
  const Level model = test::random_level(random, 21, 11, "--abc");
  std::vector<Level> levels;
  for (int index = 0; index < 80; ++index) {
    Level level = model;
    for (std::size_t changes = 8 + random.below(25); changes > 0; --changes) {
      level.cells[random.below(level.cells.size())] = random.below(level.symbols.size());
    }
    const int cut_rows = random.chance(0.2) ? 1 : 0;
    levels.push_back(crop(level, {0, cut_rows}, random.chance(0.2) ? 20 : 21, 11 - cut_rows));
  }
  const Corpus corpus = test::corpus_of(levels, "generic");

  for (const double tolerance : {0.1, 0.15}) {
    std::vector<std::size_t> expected(levels.size());
    std::iota(expected.begin(), expected.end(), 0);
    for (std::size_t a = 0; a < levels.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        if (expected[a] == expected[b] || !are_near(levels[a], levels[b], tolerance)) continue;
        const auto [kept, merged] = std::minmax({expected[a], expected[b]});
        std::ranges::replace(expected, merged, kept);
      }
    }
    EXPECT_THAT(std::set(expected.begin(), expected.end()).size(),
                testing::AllOf(testing::Gt(1), testing::Lt(80)));
    // A cropped level may also match as a shifted one, so groups may be larger.
    const std::vector<std::size_t> found = find_duplicates(corpus.levels(), tolerance).near;
    for (std::size_t row = 0; row < found.size(); ++row) EXPECT_EQ(found[row], found[expected[row]]);
    EXPECT_GT(std::set(found.begin(), found.end()).size(), 1);
  }
}

}  // namespace
}  // namespace levelscope
