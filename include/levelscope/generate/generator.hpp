#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/games/play.hpp"

namespace levelscope {

inline constexpr int kMaxGeneratedSide = 100'000;
/// In all the levels of one call.
inline constexpr std::size_t kMaxGeneratedCells = 2'000'000'000;

/// An endless, numbered series of levels of one size. Level i follows from the seed and i alone.
class Generator {
 public:
  struct Shape {
    int width = 0;
    int height = 0;
  };

  virtual ~Generator() = default;
  /// The name of the sets that it makes.
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual GamePtr game() const = 0;
  [[nodiscard]] virtual Shape shape() const = 0;
  /// The levels numbered from `first`, without names.
  [[nodiscard]] virtual std::vector<Level> make(std::size_t first, std::size_t count,
                                                const Context& context) const = 0;
  /// How many levels in a row may be lost before it is taken to make no playable ones.
  [[nodiscard]] virtual int max_consecutive_rejections() const { return 200; }
};

struct GenerateOptions {
  int count = 100;
  /// Keeps only levels that the agent has won.
  bool playable = false;
  /// With `playable`, gives up once this many levels in a row were not won. By default the generator's.
  std::optional<int> max_consecutive_rejections;
  PlayOptions play;
};

struct Generated {
  LevelSet set;
  /// Levels that were made on the way and dropped because they were not won.
  std::size_t rejected = 0;

  [[nodiscard]] double rejected_share() const {
    return static_cast<double>(rejected) / static_cast<double>(rejected + set.levels.size());
  }
};

/// Names them level-0, level-1..., with leading zeros so that the names sort in that order.
void number_levels(std::vector<Level>& levels);

/// Throws the Errors that `generate` would before it makes a level.
void check_request(const Generator& generator, const GenerateOptions& options);

/// The first `count` levels of the series, or the first that are won; notes the share rejected.
/// Throws Error after max_consecutive_rejections.
Generated generate(const Generator& generator, const GenerateOptions& options = {},
                   const Context& context = {});

}  // namespace levelscope
