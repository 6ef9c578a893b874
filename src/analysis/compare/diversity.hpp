#pragma once

#include "analysis/compare/samples.hpp"
#include "levelscope/similarity/scorer.hpp"

// The scores of one set that need no reference.
namespace levelscope {

/// One set as the scores see it.
struct ScoredSet {
  const Evaluation& evaluation;
  const EvaluatedSet& set;
  const LevelSample& sample;
  LevelIds ids;                 ///< Of the sample's items.
  std::size_t sample_size = 0;  ///< For the scores that depend on size.
  bool has_intervals = true;    ///< If false, intervals, tests and the Vendi score are skipped.

  /// estimate_by_subsampling over the sample's items. It fills in the items and the size of `plan`.
  [[nodiscard]] Estimate estimate_score(const SampleScore& score, Subsampling plan) const;
};

/// Fills in `well_formed_share`, `won_share` and `defect_share`.
void estimate_shares(const ScoredSet& scored, SetComparison& result);

/// Fills in `vendi`, `mean_distance`, `won_mean_distance` and `nearest_distance`.
void estimate_distances(const ScoredSet& scored, const Scorer& scorer, SetComparison& result);

/// Fills in the duplicates, their groups, `effective_level_count` and `distinct_share`. The indices of
/// `duplicates` count the set's levels.
void count_duplicates(const ScoredSet& scored, const Duplicates& duplicates, SetComparison& result);

Estimate estimate_range_coverage(const ScoredSet& scored, const GridAxes& axes);

}  // namespace levelscope
