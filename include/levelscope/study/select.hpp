#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "levelscope/similarity/registry.hpp"
#include "levelscope/stats/tsne.hpp"

namespace levelscope {

inline constexpr std::size_t kMaxStimuli = 1000;

struct SelectOptions {
  std::size_t count = 17;
  SimilarityOptions similarity;
};

/// `set, level, x, y`: distinct levels that stand for the corpus, and their places on its t-SNE map.
Table select_stimuli(const Corpus& corpus, const SelectOptions& options = {}, const Context& context = {});

/// Conditioned Latin hypercube sampling (Minasny and McBratney 2006): the ascending positions of `count`
/// points that fall, as nearly as can be found, one into each of `count` equally full strata of either axis,
/// and whose axes correlate as those of all points do. There must be `count` points or more.
std::vector<std::size_t> draw_latin_hypercube(std::span<const MapPoint> points, std::size_t count,
                                              std::uint64_t seed);

}  // namespace levelscope
