#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/similarity/registry.hpp"
#include "levelscope/stats/tsne.hpp"

namespace levelscope {

struct MapOptions {
  SimilarityOptions similarity;
  /// The levels to map, as ascending positions in Corpus::levels(). By default all, or `max_levels` of them:
  /// a seeded sample in which small sets stay whole.
  std::vector<std::size_t> rows;
  std::size_t max_levels = 10'000;
  std::size_t neighbours = 5;
  std::size_t examples = 3;  ///< Typical levels for each set, and as many extreme ones.
  TsneOptions tsne;
};

/// Positions in Corpus::levels(), the most telling first. No level is both.
struct SetExamples {
  std::vector<std::size_t> typical;  ///< The most similar to their set on average.
  std::vector<std::size_t> extreme;  ///< The least.
};

struct SimilarityMap {
  std::vector<std::size_t> rows;  ///< The mapped levels, as ascending positions in Corpus::levels().
  std::vector<MapPoint> points;   ///< One for each of `rows`. Only nearness means anything.
  /// For each of `rows`, its nearest mapped levels of any set. Their indices are positions in
  /// Corpus::levels().
  std::vector<std::vector<Neighbour>> neighbours;
  std::vector<SetExamples> examples;  ///< One for each set, from its mapped levels.
};

/// Ascending positions of `count` levels from sets of these sizes, or all if there are no more. Small sets
/// stay whole, and the others give equally many.
std::vector<std::size_t> draw_balanced_sample(std::span<const std::size_t> set_sizes, std::size_t count,
                                              std::uint64_t seed);

/// Lays the levels out by t-SNE on 1 - similarity.
SimilarityMap map_levels(const Corpus& corpus, const MapOptions& options = {}, const Context& context = {});
/// The same for levels that are selected already, set by set. `options.rows` gives the row of each.
SimilarityMap map_levels(std::span<const LevelRef> levels, std::span<const std::size_t> set_sizes,
                         const MapOptions& options, const Context& context = {});

}  // namespace levelscope
