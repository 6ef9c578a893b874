#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "levelscope/similarity/registry.hpp"

// The `embedding` metric: the cosine of vectors that come from elsewhere.
namespace levelscope {

/// Gives a row for each level. Every call must give the same number of columns.
using Embedder = std::function<Matrix(std::span<const LevelRef> levels, const Context& context)>;

/// For SimilarityOptions::scorer. Adding a level whose vector is zero or not finite throws Error.
ScorerFactory make_cosine_scorer(Embedder embedder);

/// Looks levels up in a table that has a `level` column, optionally a `set` column, and the vector in its
/// other numeric columns. Without `set`, a level is named alone or as "set/level".
Embedder embed_by_name(const Table& table);

/// Deals out the rows in the order of the levels, those of `against` (the reference, in `compare`) last.
/// Throws Error unless there is one for each.
Embedder embed_in_order(Matrix vectors, const Corpus& corpus, const Corpus& against = {});

/// Reads a .npy or .npz file as embed_in_order, and any other as a table for embed_by_name.
Embedder read_vectors(const std::filesystem::path& file, const Corpus& corpus, const Corpus& against = {},
                      const Context& context = {});

}  // namespace levelscope
