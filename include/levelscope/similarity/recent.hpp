#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>

#include "levelscope/similarity/registry.hpp"

namespace levelscope {

/// The last few levels that a game dealt, to ask whether a new one is too like them. It keeps their features,
/// so a question costs one level's features and one row of pairs. For one thread at a time.
class RecentLevels {
 public:
  RecentLevels(GamePtr game, std::size_t capacity, SimilarityOptions options = {});

  /// Remembers a level, and forgets the oldest if `capacity` are held already.
  void add(Level level);
  /// The most similar level held, the newest among equals, or nothing if none is held. Its index is its age:
  /// 0 is the level added last.
  std::optional<Neighbour> nearest(const Level& level);
  [[nodiscard]] std::size_t size() const { return levels_.size(); }

 private:
  std::uint32_t enter(const Level& level);

  LevelSet set_;
  std::size_t capacity_;
  SimilarityOptions options_;
  std::deque<Level> levels_;  ///< Newest first, like `ids_`.
  LevelIds ids_;
  std::unique_ptr<Scorer> scorer_;  ///< Null after a level was refused.
};

}  // namespace levelscope
