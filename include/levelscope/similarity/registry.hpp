#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "levelscope/core/table.hpp"
#include "levelscope/similarity/scorer.hpp"

namespace levelscope {

/// What `similar`, `compare` and the report use unless told otherwise.
inline constexpr std::string_view kDefaultSimilarity = "perceptual";

/// Makes a scorer that holds no levels yet.
using ScorerFactory = std::function<std::unique_ptr<Scorer>()>;

struct SimilarityOptions {
  /// A name from make_similarities_table(), in any letter case.
  std::string metric{kDefaultSimilarity};
  /// If set, this makes the scorer and `metric` only names it. It brings what a name cannot: embeddings,
  /// fitted weights, an image encoder, or a metric of the caller's own.
  ScorerFactory scorer;
};

/// Throws an Error that lists the choices if there is no such metric.
std::unique_ptr<Scorer> make_scorer(const SimilarityOptions& options);

/// Throws Error for the published `berns.*` forms, which are not 1 for identical levels, so that 1 minus them
/// is no distance.
void require_distance(const SimilarityOptions& options);

/// The table of `list similarities`: `name, meaning, source`.
Table make_similarities_table();

}  // namespace levelscope
