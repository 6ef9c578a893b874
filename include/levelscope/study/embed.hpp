#pragma once

#include "levelscope/stats/matrix.hpp"
#include "levelscope/study/judgements.hpp"

// Perceptual spaces: points for the levels, nearer the more alike people judged them.
// With several conditions, every table here starts with a `condition` column.
namespace levelscope {

inline constexpr int kMaxEmbeddingDimensions = 64;

struct EmbedOptions {
  int dimensions = 4;
  int starts = 10;
};

struct Embedding {
  /// `level, d1, d2...` from the start with the least loss, on principal axes.
  Table points;
  /// `start, loss, iterations, violated, correlation`, the best first. `violated` is the share of judgements
  /// that the distances contradict, and `correlation` Pearson's between its distances and those of the best.
  Table stability;
};

/// By t-STE. If there is a corpus, the levels must be in it, and indices are replaced by their names.
Embedding embed(const Judgements& judgements, const Corpus& corpus = {}, const EmbedOptions& options = {},
                const Context& context = {});

struct ElbowOptions {
  int max_dimensions = 8;
  int folds = 5;
  int starts = 2;
};

/// `dimensions, loss, violated, held_out_loss, held_out_violated`, all per judgement, by cross-validation.
Table compute_elbow_curve(const Judgements& judgements, const ElbowOptions& options = {},
                          const Context& context = {});

/// The columns of a table such as Embedding::points, other than those that name its rows.
Texts list_dimension_names(const Table& embedding);

/// The points of the condition's levels in such a table. `levels` are those of get_levels; the rows give
/// their names, or else the judgements' indices.
Matrix get_points(const Table& embedding, const Condition& condition, const std::vector<LevelRef>& levels);

inline constexpr std::size_t kExplanations = 3;

/// `dimension, metric, correlation`: for each dimension, the `count` default metrics of `measure` that follow
/// it best by Spearman's correlation, the best first.
Table explain_dimensions(const Judgements& judgements, const Table& embedding, const Corpus& corpus,
                         std::size_t count = kExplanations, const Context& context = {});

}  // namespace levelscope
