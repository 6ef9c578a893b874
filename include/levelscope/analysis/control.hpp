#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "levelscope/metrics/measure.hpp"

// The `control` command: how often a conditional generator made what it was asked for.
namespace levelscope {

/// A category of a metric's values, from `min` to `max` inclusive. Both are missing if only its order is
/// known.
struct Band {
  std::string label;
  double min = kMissing;
  double max = kMissing;
};

struct ControlTarget {
  /// A metric, or a role or kind of tile whose objects are counted, such as "pipes".
  std::string metric;
  std::string column;  ///< Holds what each level was asked for: a label, a range, or a prompt with a label.
  std::vector<Band> bands;  ///< Ascending. If empty, they follow from the column.
};

/// Reads "METRIC=COLUMN", "METRIC=COLUMN:LABEL,LABEL..." or "METRIC=COLUMN:LABEL=RANGE,LABEL=RANGE...".
ControlTarget parse_control_target(std::string_view text);

struct ControlOptions {
  std::vector<ControlTarget> targets;
  MeasureOptions measure;   ///< Its `metrics` are not used.
  bool pools_sets = false;  ///< If true, the results are only those of all sets together.
};

/// With several sets, the first two tables end with rows for all of them together, whose `set` is "(all)".
struct ControlResult {
  /// `set, metric, levels, malformed_samples, accuracy, accuracy_low, accuracy_high, chance, within_one,
  /// correlation, bands`.
  Table accuracy;
  /// `set, metric, requested, achieved, levels, share`, with a row for every pair of labels.
  Table confusion;
  Table levels;  ///< `set, level, metric, requested, achieved, value`.
};

/// `requests` is a table by sample (see sample_records.hpp), or has no columns. A column that it lacks is
/// taken from the samples' fields. A malformed sample counts as a miss.
ControlResult control(const Corpus& corpus, const Table& requests, const ControlOptions& options,
                      const Context& context = {});

/// Throws the Errors that `control` would for this target and these requests.
void validate_control_target(ControlTarget target, const Table& requests, const std::vector<GamePtr>& games,
                             MeasureOptions options);

}  // namespace levelscope
