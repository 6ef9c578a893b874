#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/sampling.hpp"
#include "levelscope/analysis/evaluation.hpp"

// The levels on which sets are compared. A larger level has more of everything that is counted, and more
// extreme maxima, so where the sets differ in size the larger levels are replaced by windows cut from them.
namespace levelscope {

/// Scores that need a matrix take a sample of at most this many levels, unless `sample_size=` is larger.
inline constexpr std::size_t kPoolSize = 2000;

struct ComparedMetric {
  std::string name;
  bool is_measured_on_windows = false;
  /// False for the size itself, and for a count that cannot be measured at equal size.
  bool is_comparable = true;
  bool is_in_energy_distance = false;
};

struct SamplingPlan {
  std::vector<ComparedMetric> metrics;
  std::optional<LevelSize> window_size;
  std::size_t pool_size = kPoolSize;
};

/// A seeded sample of some levels. All vectors and `values` have an entry for each item.
struct LevelSample {
  Rows source_rows;  ///< Of the whole population, which the sample may be only a part of.
  Rows rows;         ///< The level that the item is, or was cut from.
  std::vector<LevelRef> levels;
  Rows units;    ///< Items that overlap have the same number. The numbers count up from 0.
  Table values;  ///< A column for each of SamplingPlan::metrics.
  std::shared_ptr<const Corpus> windows;

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] std::size_t count_units() const { return units.empty() ? 0 : std::ranges::max(units) + 1; }
  [[nodiscard]] double get_independent_share() const {
    return rows.empty() ? 1 : 1.0 * count_units() / size();
  }
  /// One item of each unit, of at most `max_count` units.
  [[nodiscard]] Rows select_independent_items(std::size_t max_count, std::uint64_t seed) const;
};

struct ComparedSamples {
  SamplingPlan plan;
  std::vector<LevelSample> sets;  ///< As Evaluation::sets.
  LevelSample reference;          ///< Of all its sets, with several windows of each level if it has few.
};

/// The metrics of make_comparison_scope, and the caller's own.
std::vector<std::string> list_compared_metrics(const Evaluation& evaluation);

/// Nothing if the medians of the populations' sizes agree, or the options ask for whole levels.
std::optional<LevelSize> choose_window_size(std::span<const std::span<const LevelRef>> populations,
                                            const EvaluationOptions& options);
SamplingPlan make_sampling_plan(const Evaluation& evaluation, std::optional<LevelSize> window_size);

enum class WindowsPerLevel { one, many };
LevelSample draw_level_sample(const Evaluation& evaluation, Rows rows, const SamplingPlan& plan,
                              WindowsPerLevel windows_per_level);

ComparedSamples draw_compared_samples(const Evaluation& evaluation);

}  // namespace levelscope
