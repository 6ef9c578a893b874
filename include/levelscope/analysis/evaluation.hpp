#pragma once

#include <deque>
#include <memory>
#include <span>

#include "levelscope/analysis/compare.hpp"
#include "levelscope/analysis/layout.hpp"
#include "levelscope/analysis/pairs.hpp"
#include "levelscope/analysis/similarity_map.hpp"
#include "levelscope/metrics/measure.hpp"
#include "levelscope/play/cached_result.hpp"
#include "levelscope/stats/summary.hpp"

// The results of one run, each computed once. A row is an index into Evaluation::levels.
namespace levelscope {

struct EvaluationOptions {
  MeasureOptions measure;
  CompareOptions compare;
  PairOptions pairs;  ///< Its `bins` and `grid` are also those of the comparison's grid.
  InputLayout layout;
  /// Every level is counted, but only a sample of this many is mapped and drawn, and fewer if they are large.
  int max_drawn = 10'000;
};

/// What a command needs of each level. One pass computes it all, so that a level is solved at most once.
struct EvaluationScope {
  /// Names and suites; the options' own metrics and joined columns are added.
  std::vector<std::string> metrics;
  bool solves_levels = false;     ///< Fills Evaluation::verdicts.
  bool keeps_results = false;     ///< Fills those, and Evaluation::results.
  bool keeps_play_table = false;  ///< Fills those, and Evaluation::play_table.
  bool solves_reference = true;   ///< If false, all three are left empty for levels of the reference alone.
  /// Those of `metrics` that are left missing for levels of the reference alone.
  std::vector<std::string> corpus_only_metrics;
  /// One of those, which is measured only on a seeded sample of `sample_size` levels of each set.
  std::string sampled_metric;
  std::size_t sample_size = 0;
  /// So many of the first `metrics` are defaults that nobody named. A slow one skips very large levels.
  std::size_t default_metric_count = 0;
};

struct EvaluatedSet {
  const LevelSet* source = nullptr;
  const LevelSet* input = nullptr;  ///< The caller's own object. `source` is a copy if it had to be renamed.
  std::size_t first_row = 0;
  bool is_reference = false;

  [[nodiscard]] const std::string& name() const { return source->name; }
  [[nodiscard]] std::size_t size() const { return source->levels.size(); }
  /// The levels and the malformed samples.
  [[nodiscard]] std::size_t count_samples() const { return size() + source->malformed_samples.size(); }
  [[nodiscard]] std::vector<std::size_t> list_rows() const;
  /// The set's part of something that has an item for each row.
  template <typename Items>
  [[nodiscard]] auto get_part(const Items& items) const {
    return std::span(items).subspan(first_row, size());
  }
};

struct RankingStability {
  int resample_count = 0;
  double default_pair_share = kMissing;  ///< The share of the resamples in which the default pair stays so.
};

struct ComparedSamples;

/// Construction validates the options, and measures and solves the levels. All other results are computed on
/// first use, so it serves one thread at a time. The arguments must outlive it.
class Evaluation {
 public:
  Evaluation(const Corpus& corpus, const Corpus& reference, const EvaluationOptions& options,
             const EvaluationScope& scope, const Context& context);
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  ~Evaluation() = default;

  [[nodiscard]] const EvaluationOptions& get_options() const { return options_; }
  [[nodiscard]] const Context& get_context() const { return context_; }
  [[nodiscard]] const Corpus& get_corpus() const { return corpus_; }
  [[nodiscard]] const Corpus& get_reference() const { return reference_; }
  [[nodiscard]] const Numbers& get_values(const Metric& metric) const {
    return table.column(metric.name).numbers();
  }
  /// Null if the set's game cannot be played.
  [[nodiscard]] const GameModel* find_model(const LevelSet& set) const;
  [[nodiscard]] Summary summarize_metric(const Metric& metric, const EvaluatedSet& set) const;
  /// The bounds of the metric on the grid.
  [[nodiscard]] RangeAxis compute_axis(const std::string& metric) const;
  [[nodiscard]] std::size_t count_verdicts(const EvaluatedSet& set, Verdict verdict) const;
  /// Whether the set's levels were solved. A set of malformed samples alone counts if its game can be played.
  [[nodiscard]] bool is_solved(const EvaluatedSet& set) const;
  /// For each of the rows, a number that only the windows of one level share. They count up from 0.
  [[nodiscard]] std::vector<std::size_t> list_independent_units(std::span<const std::size_t> rows) const;
  /// See IntervalOptions::independent_share.
  [[nodiscard]] double compute_independent_share(std::span<const std::size_t> rows) const;

  /// The following need the scope of make_comparison_scope, to which metrics may be added. Those do not
  /// change their results.
  const PairRanking& get_ranking() const;
  const RankingStability& get_stability() const;
  const GridAxes& get_axes() const;
  /// The axes that other samples of as many levels would get. Empty if the options name the axes.
  const std::vector<GridAxes>& get_resampled_axes() const;
  const ComparedSamples& get_samples() const;
  const Comparison& get_comparison() const;
  /// Of a sample. All its positions are rows.
  const SimilarityMap& get_map() const;

  /// The corpus's sets, then those of the reference that are not among them.
  std::vector<EvaluatedSet> sets;
  std::vector<LevelRef> levels;
  /// The row of each of the reference's levels.
  std::vector<std::size_t> reference_rows;
  std::vector<Metric> metrics;
  /// `set, level` and a column for each of `metrics`.
  Table table;
  /// By row: the first row with the same game and symbols, which was measured in its stead.
  std::vector<std::size_t> measured_rows;
  /// By row. Empty for a level that was not solved.
  std::vector<std::optional<Verdict>> verdicts;
  std::vector<std::optional<CachedResult>> results;
  /// The columns of `play`, by row.
  Table play_table;

 private:
  void gather_sets();
  void measure_levels(const EvaluationScope& scope);
  void compute_columns(const EvaluationScope& scope);
  /// The columns of `table` that list_compared_metrics names.
  [[nodiscard]] Table select_compared_columns() const;
  /// The rows of a seeded sample in which no set outweighs the others.
  [[nodiscard]] std::vector<std::size_t> sample_rows(std::size_t count) const;

  const Corpus& corpus_;
  const Corpus& reference_;
  const EvaluationOptions& options_;
  const Context& context_;
  std::deque<LevelSet> renamed_sets_;
  bool solves_levels_ = false;
  mutable std::optional<GridAxes> axes_;
  mutable std::optional<std::vector<GridAxes>> resampled_axes_;
  mutable std::shared_ptr<const ComparedSamples> samples_;
  mutable std::optional<PairRanking> ranking_;
  mutable std::optional<RankingStability> stability_;
  mutable std::optional<Comparison> comparison_;
  mutable std::optional<SimilarityMap> map_;
};

/// The distinct games of both.
std::vector<GamePtr> list_games(const Corpus& corpus, const Corpus& reference);

/// What `report`, `compare`, `check` and `summarize` all measure, so that they agree: the options' metrics or
/// else the default ones, `playability`, and the axes.
EvaluationScope make_comparison_scope(const EvaluationOptions& options, const std::vector<GamePtr>& games);

/// Whether the name is that of one of the caller's own metrics or joined columns.
bool is_own_metric(const MeasureOptions& options, const std::string& name);

/// The `compare` command. `reference` may have no sets; if it has several, they count as one.
Comparison compare(const Corpus& corpus, const Corpus& reference = {}, const EvaluationOptions& options = {},
                   const Context& context = {});

}  // namespace levelscope
