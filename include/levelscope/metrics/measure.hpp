#pragma once

#include <functional>
#include <string>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/metrics/registry.hpp"

namespace levelscope {

struct MeasureOptions {
  /// Names and suites. None means every default metric that the games support.
  std::vector<std::string> metrics;
  PlayOptions play;
  /// The caller's own metrics, which need only `name` and `compute`. One without `compute` describes the
  /// column of its name in `joined`.
  std::vector<Metric> own_metrics;
  /// The caller's own results: `set, level`, then columns of numbers, in any order of rows. `set` may be left
  /// out where the names of levels are unique or are written "set/level". A level without a row has empty
  /// cells.
  Table joined;
};

/// `set, level`, then a column per metric. A cell is empty where the set's game does not support the metric.
Table measure(const Corpus& corpus, const MeasureOptions& options = {}, const Context& context = {});

/// Sees a level's facts once its metrics are known, so that its run need not be played again.
/// Called from several threads at once, once for each row.
using MetricObserver = std::function<void(std::size_t row, MetricContext& metric_context)>;

/// The same for metrics that are already selected, which may be the caller's own.
Table measure(const Corpus& corpus, const std::vector<Metric>& metrics, const PlayOptions& play,
              const Context& context, const MetricObserver& observe = {});

/// Appends those of the caller's metrics that have `compute`. Throws Error if a name is taken.
void append_own_metrics(std::vector<Metric>& metrics, const std::vector<Metric>& own_metrics);

/// One value for each metric.
Numbers measure(MetricContext& metric_context, const std::vector<Metric>& metrics);

}  // namespace levelscope
