#pragma once

#include <functional>
#include <span>

#include "levelscope/play/cached_result.hpp"
#include "levelscope/play/game_model.hpp"
#include "levelscope/similarity/registry.hpp"

// The similarity `gameplay`: how alike the solver's routes through two levels are.
namespace levelscope {

/// Returns null for a level that has not been solved. Called from many threads.
using ResultLookup = std::function<const CachedResult*(const Level&)>;

/// It solves each level for which `find_result` has no result.
std::unique_ptr<Scorer> make_gameplay_scorer(PlayOptions options = {}, ResultLookup find_result = {});

bool is_gameplay(const SimilarityOptions& metric);

/// For a command that solves levels only for this similarity. Throws Error if `options` has a value and none
/// of `metrics` is `gameplay`.
void attach_play_options(std::span<SimilarityOptions> metrics, const PlayOptions& options);

}  // namespace levelscope
