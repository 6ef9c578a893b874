#pragma once

#include <cstddef>
#include <functional>

#include "levelscope/io/read_levels.hpp"

namespace levelscope::io {

/// Transposes levels and cuts them into rooms or sliding windows, as the options ask.
class LevelSplitter {
 public:
  /// Throws Error if the options make no sense.
  explicit LevelSplitter(const ReadOptions& options);

  /// Passes on the level or its pieces, row by row and named `level#1`... Returns how many were void and left
  /// out. Throws Error if the size does not suit the level.
  std::size_t cut(Level level, const Game& game, const std::function<void(Level&&)>& use) const;

 private:
  void check_fit(const Level& level) const;

  bool transpose_;
  bool into_rooms_;
  int rows_ = 0;     ///< 0 for the level's whole height.
  int columns_ = 0;  ///< 0 if nothing is cut.
  int stride_;
};

}  // namespace levelscope::io
