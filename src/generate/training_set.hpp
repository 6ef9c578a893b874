#pragma once

#include <vector>

#include "levelscope/core/corpus.hpp"
#include "levelscope/generate/generator.hpp"

namespace levelscope {

/// Levels to learn from, in one alphabet and with one palette, so that equal cells mean equal tiles.
struct TrainingSet {
  GamePtr game;
  /// Those that occur, in order of their bytes. The levels' own palettes are empty.
  std::vector<Symbol> symbols;
  std::vector<Level> levels;
  Generator::Shape median;
  /// The tile to fill a space with: the commonest that is empty, else the commonest.
  std::uint16_t background = 0;

  /// Whether a tile is Mario's start or finish. A level does without these, and one in mid-level would cut it
  /// short.
  [[nodiscard]] bool is_marker(std::uint16_t tile) const;
};

/// The median width and the median height. Throws Error if there is no level.
Generator::Shape compute_median_shape(const Corpus& corpus);

/// Uses the alphabet of the first set. Throws Error if there is no level, or levels of several games.
TrainingSet make_training_set(const Corpus& corpus);

}  // namespace levelscope
