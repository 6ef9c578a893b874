#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "analysis/compare/reference_model.hpp"

namespace levelscope {

struct EnergyScales {
  std::optional<std::vector<MetricScale>> scales;  ///< Nothing if every metric is incomplete.
  std::vector<std::string> incomplete_metrics;     ///< Left out, since only some levels have them.
};

/// One scale serves all sets, so that their distances compare. It comes from the levels of `samples`.
EnergyScales compute_energy_scales(const Evaluation& evaluation, const SamplingPlan& plan,
                                   std::span<const LevelSample* const> samples);

/// Scores set after set against one reference, which it prepares once. `compare` and the Evaluator share it.
class Comparer {
 public:
  struct Setup {
    GridAxes axes;
    const LevelSample* reference_sample = nullptr;
    std::optional<std::vector<MetricScale>> scales;
    /// Like those that will be scored, and in `compare` all of them.
    std::span<const LevelRef> typical_levels;
    bool has_intervals = true;
  };

  struct Result {
    SetComparison set;
    Duplicates duplicates;              ///< Its indices count the set's levels.
    std::vector<LevelCopying> copying;  ///< For each of them, if the set was compared with the reference.
  };

  /// The reference is that of `evaluation`, and may be empty. Both it and the sample must outlive the
  /// comparer.
  Comparer(const Evaluation& evaluation, Setup setup);

  /// The set may belong to another evaluation with the same options.
  Result score_set(const Evaluation& evaluation, const EvaluatedSet& set, const LevelSample& sample,
                   std::size_t sample_size, bool uses_reference);

  /// How many reference levels the search for the nearest one covers.
  [[nodiscard]] std::size_t count_searched_levels() const { return searched_indices_.size(); }

 private:
  void reset_scorer(const Context& context);
  [[nodiscard]] bool scores_windows(const LevelSample& sample) const {
    return sample.windows && scorer_->reads_tiles_only();
  }
  void compare_with_reference(const ScoredSet& scored, LevelIdSpan level_ids, Result& result);

  const CompareOptions& options_;
  SimilarityOptions similarity_;
  Setup setup_;
  std::vector<LevelRef> reference_;
  Rows sample_indices_;             ///< Of the reference sample's items, in `reference_`.
  Rows searched_indices_;           ///< In `reference_`.
  std::unique_ptr<Scorer> scorer_;  ///< Its first ids are those of `reference_`.
  LevelIds sample_ids_;
  std::optional<ReferenceModel> model_;
  std::optional<CopyFinder> copy_finder_;
};

/// Evaluation::get_comparison.
Comparison compare_sets(const Evaluation& evaluation);

}  // namespace levelscope
