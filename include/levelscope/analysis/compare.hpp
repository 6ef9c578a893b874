#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "levelscope/analysis/copying.hpp"
#include "levelscope/analysis/duplicates.hpp"
#include "levelscope/analysis/range.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/similarity/pattern_model.hpp"
#include "levelscope/similarity/registry.hpp"
#include "levelscope/stats/estimate.hpp"

// The options and results of `compare`: how varied each set is, how far from a reference, and what it copies.
// A distance is 1 - similarity. A row is an index into Evaluation::levels, which starts with the corpus's.
namespace levelscope {

inline constexpr std::size_t kDefaultMaxSampleSize = 1000;
inline constexpr std::size_t kMaxSampleSize = 4000;

/// The adjusted p-value up to which a shift has a direction. A report makes other tests too, and all of them
/// together must stay below 5%.
inline constexpr double kShiftSignificanceLevel = 0.02;

/// Which levels choose the grid's axes and bounds, and the scales of the energy distance.
enum class BoundsSource { all, reference };

struct AxisBounds {
  double min = 0;
  double max = 0;
};

struct CompareOptions {
  SimilarityOptions similarity;
  /// The axes of the expressive-range grid, both or neither. By default PairRanking::default_pair.
  std::string x;
  std::string y;
  std::optional<AxisBounds> x_range;
  std::optional<AxisBounds> y_range;
  BoundsSource bounds = BoundsSource::all;
  /// How many levels the scores that depend on size are taken at. By default those of the smallest set that
  /// has two, up to kDefaultMaxSampleSize. A smaller set lacks these scores.
  std::optional<int> sample_size;
  double near_duplicate = kDefaultNearDuplicate;  ///< The tolerance of find_duplicates.
  Window window;                                  ///< Of the patterns in `pattern_kl`.
  int neighbours = 5;                             ///< The k of precision and coverage.
  int permutations = 999;
  int min_copy = 20;          ///< The CommonSubstring::length from which a level counts as copying.
  bool whole_levels = false;  ///< If true, levels of unequal size are not cut to equal size.
  bool no_play = false;       ///< If true, levels are solved only for metrics that are named.
};

/// All but the similarity, which each front end has its own options for.
Parameters list_parameters(CompareOptions& options);
void validate_compare_options(CompareOptions options);

/// The grid of the expressive range. The names are empty if fewer than two metrics vary.
struct GridAxes {
  std::string x;
  std::string y;
  RangeAxis x_axis;
  RangeAxis y_axis;
};

/// How one metric differs between a set and the levels that it is compared with.
struct MetricShift {
  std::string metric;
  double mean = kMissing;
  double reference_mean = kMissing;
  /// Cliff's delta: 1 if every level of the set is above every reference level, -1 if below.
  Estimate effect;
  std::size_t missing = 0;  ///< The set's levels without a value.
  /// Adjusted for all sets and metrics. Missing for a metric that only reflects the size of the levels.
  double p_adjusted = kMissing;

  [[nodiscard]] bool is_significant() const { return p_adjusted <= kShiftSignificanceLevel; }
  /// "higher" or "lower" if it is significant, else "unclear".
  [[nodiscard]] std::string get_direction() const;
};

/// Levels of one set that repeat each other.
struct DuplicateGroup {
  std::vector<std::size_t> rows;  ///< Two or more, ascending.
  bool is_exact = false;          ///< All are identical. Identical levels may also lie inside a near group.
};

/// The members marked "equal size" are taken at `sample_size` levels.
struct SetComparison {
  std::string name;
  bool is_reference = false;
  std::size_t levels = 0;
  std::size_t malformed_count = 0;
  std::size_t sample_size = 0;

  Estimate well_formed_share;  ///< Of the levels and the malformed samples.
  Estimate won_share;          ///< Of the same. Missing if the levels were not solved.
  Estimate defect_share;       ///< Of the levels. Missing if defects were not measured.

  Estimate effective_level_count;  ///< The groups of Duplicates::variants.
  Estimate distinct_share;         ///< The same per level. Equal size.
  Estimate vendi;                  ///< Friedman and Dieng 2023. Equal size.
  Estimate mean_distance;
  Estimate won_mean_distance;          ///< Among the levels that are won.
  Estimate nearest_distance;           ///< The mean distance to the nearest other level. Equal size.
  Estimate range_coverage;             ///< The share of the grid's cells that hold a level. Equal size.
  std::size_t duplicates = 0;          ///< Levels identical to an earlier one.
  std::size_t near_duplicates = 0;     ///< Levels beyond the first of each group, so `duplicates` included.
  std::vector<DuplicateGroup> groups;  ///< Largest first.

  /// The rest is set only if this is true: there is a reference, and the set is one of the corpus's.
  bool is_compared = false;
  Estimate energy_distance;  ///< Over the standardised metrics. Equal size.
  /// A baseline is the expected score of `sample_size` levels from the reference's own distribution.
  double energy_distance_baseline = kMissing;
  double energy_p = kMissing;
  Estimate pattern_kl;  ///< The mean of the two directions below. Equal size.
  double pattern_kl_baseline = kMissing;
  double pattern_kl_missing = kMissing;  ///< See PatternDivergence.
  double pattern_kl_invented = kMissing;
  Estimate precision;              ///< The share of levels within the neighbourhood of a reference level.
  Estimate coverage;               ///< The share of those neighbourhoods that hold a level. Equal size.
  Estimate reference_distance;     ///< The mean distance to LevelCopying::nearest.
  std::size_t exact_copies = 0;    ///< Levels identical to a reference level.
  std::size_t copying_levels = 0;  ///< Those, near copies, and levels with a stretch of `min_copy` or more.
  std::optional<std::size_t> longest_copy_row;  ///< The level with the longest stretch, if any has one.
  std::vector<MetricShift> shifts;              ///< Largest effect first.
};

/// What one level takes from the reference. Its indices count the reference's levels().
struct LevelCopying : LevelCopy {
  Neighbour nearest;        ///< The source of a copy, else the most similar level.
  bool is_copying = false;  ///< Counts towards SetComparison::copying_levels.
};

struct LevelSize {
  int width = 0;
  int height = 0;
  bool operator==(const LevelSize&) const = default;
};

struct Comparison {
  std::vector<SetComparison> sets;    ///< As Evaluation::sets.
  Duplicates duplicates;              ///< By row. Groups never cross sets.
  std::vector<LevelCopying> copying;  ///< By row of the corpus. Empty without a reference.

  bool has_reference = false;
  std::string similarity;  ///< The metric's name.
  std::size_t sample_size = 0;
  GridAxes axes;
  std::optional<LevelSize> window_size;  ///< To which larger levels were cut, if the sets differ in size.
  std::vector<std::string> energy_metrics;
  /// What was sampled or left out, in sentences. The context gets them as notes too.
  std::vector<std::string> notes;
  std::size_t reference_only_set_count = 0;

  /// The `compare` command's table: a row per set. Those of the reference alone come last, on request.
  [[nodiscard]] Table table(bool includes_reference = false) const;
  /// A row per set and metric: `set, metric, mean, reference_mean, difference, effect, effect_low,
  /// effect_high, direction, missing, p_adjusted`.
  [[nodiscard]] Table make_shifts_table() const;
  /// A row per level of the corpus: `set, level, duplicate_of, near_duplicate_of, variant_of`, and with a
  /// reference `nearest_reference, reference_similarity, copy_length, copy_span, copy_start, copy_source,
  /// copy_source_start, copy_symmetry, near_copy`.
  [[nodiscard]] Table make_levels_table(const Corpus& corpus, const Corpus& reference = {}) const;
};

}  // namespace levelscope
