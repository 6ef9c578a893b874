#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "levelscope/similarity/registry.hpp"

// The `similar` command. Where `against` has no sets, the levels are held against each other.
namespace levelscope {

struct SimilarOptions {
  SimilarityOptions similarity;
  /// Only each level's nearest others, best first.
  std::optional<std::size_t> top;
};

/// `a, b, similarity` for every ordered pair, with levels named "set/level".
Table similar(const Corpus& corpus, const Corpus& against = {}, const SimilarOptions& options = {},
              const Context& context = {});

/// The same rows a batch at a time, for a table too long to hold. There is at least one batch.
void stream_similar(const Corpus& corpus, const Corpus& against, const SimilarOptions& options,
                    const Context& context, const std::function<void(const Table&)>& use);

/// A row for each level of `corpus`, in the order of `measure`. Refuses at once a matrix that cannot fit.
Matrix compute_similarity_matrix(const Corpus& corpus, const Corpus& against = {},
                                 const SimilarityOptions& options = {}, const Context& context = {});

/// The similarity of two levels of one game.
double similarity(const Level& a, const Level& b, const GamePtr& game, const SimilarityOptions& options = {});

}  // namespace levelscope
