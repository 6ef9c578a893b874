#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "levelscope/core/corpus.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/system/temporary_directory.hpp"

namespace levelscope::test {

/// A path inside the checkout.
std::filesystem::path source_path(const std::filesystem::path& relative);
/// A path inside ../shared, the reference data that is kept beside the checkout.
std::filesystem::path shared_path(const std::filesystem::path& relative);
bool running_in_ci();

/// Skips the test if the reference data is absent, or fails it under CI=true.
#define REQUIRE_SHARED_DATA()                                                     \
  if (!std::filesystem::exists(::levelscope::test::shared_path("data"))) {        \
    ASSERT_FALSE(::levelscope::test::running_in_ci()) << "../shared is missing";  \
    GTEST_SKIP() << "needs the reference data in ../shared, beside the checkout"; \
  }

/// Expects an Error whose message contains `text`.
#define EXPECT_ERROR(statement, text)                \
  EXPECT_THAT([&] { static_cast<void>(statement); }, \
              ::testing::ThrowsMessage<::levelscope::Error>(::testing::HasSubstr(text)))

/// A directory that is removed with its contents at the end of the test.
class TemporaryDirectory : public levelscope::TemporaryDirectory {
 public:
  /// Writes a file, and the directories on the way to it.
  std::filesystem::path write(const std::filesystem::path& relative, const std::string& bytes) const;
};

/// Each cell is drawn evenly from `symbols`, so repeat a symbol to make it more common.
Level random_level(Random& random, int width, int height, const std::string& symbols);

/// A small level that may well be winnable: mostly the game's first empty tile, with solid borders, and one
/// start.
Level make_plausible_level(Random& random, const Game& game);

/// One set, named "set", in a built-in game.
Corpus corpus_of(std::vector<Level> levels, const std::string& game);

}  // namespace levelscope::test
