#include "levelscope/metrics/measure.hpp"

#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/metrics/join.hpp"

namespace levelscope {

Numbers measure(MetricContext& metric_context, const std::vector<Metric>& metrics) {
  Numbers values;
  values.reserve(metrics.size());
  for (const Metric& metric : metrics) {
    values.push_back(metric.requirements.are_met_by(metric_context.game(), metric_context.get_model())
                         ? metric.compute(metric_context)
                         : kMissing);
  }
  return values;
}

Table measure(const Corpus& corpus, const std::vector<Metric>& metrics, const PlayOptions& play,
              const Context& context, const MetricObserver& observe) {
  const std::vector<LevelRef> levels = corpus.levels();
  std::vector<Numbers> columns(metrics.size(), Numbers(levels.size()));
  const auto measure_row = [&](std::size_t row) {
    MetricContext metric_context(*levels[row].level, levels[row].game(), play,
                                 {context.seed, levels[row].set->name});
    const Numbers values = measure(metric_context, metrics);
    for (std::size_t column = 0; column < values.size(); ++column) columns[column][row] = values[column];
    if (observe) observe(row, metric_context);
  };
  parallel_for(context, levels.size(), measure_row, "Measuring");

  Table table = make_level_table(corpus);
  for (std::size_t column = 0; column < metrics.size(); ++column) {
    table.add(metrics[column].name, std::move(columns[column]));
  }
  return table;
}

void append_own_metrics(std::vector<Metric>& metrics, const std::vector<Metric>& own_metrics) {
  for (const Metric& own : own_metrics) {
    if (!own.compute) continue;
    if (std::ranges::contains(metrics, own.name, &Metric::name))
      fail("there is already a metric called '{}'; give yours another name", own.name);
    metrics.push_back(own);
  }
}

Table measure(const Corpus& corpus, const MeasureOptions& options, const Context& context) {
  std::vector<Metric> metrics = select_metrics(options.metrics, list_games(corpus), options.play);
  append_own_metrics(metrics, options.own_metrics);
  std::vector<Column> joined = join_columns(options.joined, corpus.levels(), metrics, context);
  Table table = measure(corpus, metrics, options.play, context);
  for (Column& column : joined) table.add(std::move(column));
  return table;
}

}  // namespace levelscope
