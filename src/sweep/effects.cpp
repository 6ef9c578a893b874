#include "sweep/effects.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "levelscope/analysis/evaluation.hpp"
#include "levelscope/analysis/sample_records.hpp"
#include "levelscope/analysis/table_rows.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/ranks.hpp"
#include "levelscope/stats/summary.hpp"
#include "sweep/groups.hpp"

namespace levelscope {
namespace {

/// Two metrics that correlate more than this make a line, not a range.
constexpr double kLikeMetrics = 0.8;
constexpr double kLargestExactInteger = 0x1p53;
/// `set` and `level`.
constexpr std::size_t kNameColumns = 2;

/// A parameter that takes more than one value.
struct VariedParameter {
  const Column* column;
  std::vector<SweepGroup> groups;
};

bool is_control_target(const SweepTarget& target, const Table& settings) {
  const Column* column = settings.find(target.value);
  return column != nullptr ? !column->is_meant_as_numbers() : target.value.contains(':');
}

/// Those asked for, and those that the targets and the axes name.
Texts list_sweep_metrics(const SweepOptions& options, const std::vector<GamePtr>& games) {
  Texts names;
  for (const Metric& metric : select_metrics(options.measure.metrics, games, options.measure.play))
    names.push_back(metric.name);
  std::vector<std::string> named{options.x, options.y};
  for (const SweepTarget& target : options.targets) named.push_back(target.metric);
  for (const std::string& name : named) {
    if (!name.empty()) names.push_back(get_target_metric(name, games).name);
  }
  return names;
}

/// For each level, the number of its combination of the other parameters. All 0 for a joined table whose
/// combinations are too sparse to be a grid.
std::vector<std::size_t> list_strata(const std::vector<VariedParameter>& parameters,
                                     const VariedParameter& own, Spans spans) {
  const std::size_t row_count = own.column->size();
  const auto number_combinations = [&](const VariedParameter* omitted) {
    std::vector<std::size_t> numbers(row_count);
    for (const VariedParameter& parameter : parameters) {
      if (&parameter == omitted) continue;
      std::map<std::pair<std::size_t, const SweepGroup*>, std::size_t> known;
      std::vector<std::size_t> refined(row_count);
      for (const SweepGroup& group : parameter.groups) {
        for (const std::size_t row : group.rows)
          refined[row] = known.try_emplace({numbers[row], &group}, known.size() + 1).first->second;
      }
      numbers = std::move(refined);
    }
    return numbers;
  };
  std::vector<std::size_t> strata = number_combinations(&own);
  const std::size_t stratum_count = std::ranges::max(strata);
  const std::size_t cell_count = std::ranges::max(number_combinations(nullptr));
  const bool is_grid = cell_count > stratum_count && 2 * cell_count > stratum_count * own.groups.size();
  return spans == Spans::never || is_grid ? strata : std::vector<std::size_t>(row_count);
}

/// What each level aimed at.
Numbers list_target_values(const SweepTarget& target, const Table& settings) {
  if (const auto number = parse_number(target.value)) return Numbers(settings.rows(), *number);
  if (settings.find(target.value) == nullptr) {
    fail("the target for {} is `{}`, which is no number and none of the parameters ({})", target.metric,
         target.value, join(settings.names()));
  }
  return settings.column(target.value).numbers();
}

Table make_values_table(const std::vector<VariedParameter>& parameters, std::span<const Column> metrics) {
  TableRows table({{"parameter", Texts()},
                   {"value", Texts()},
                   {"metric", Texts()},
                   {"levels"},
                   {"missing"},
                   {"mean"},
                   {"deviation"},
                   {"min"},
                   {"lower_quartile"},
                   {"median"},
                   {"upper_quartile"},
                   {"max"}});
  for (const VariedParameter& parameter : parameters) {
    for (const Column& metric : metrics) {
      for (const SweepGroup& group : parameter.groups) {
        const Numbers values = select_values(metric.numbers(), group.rows);
        const Summary s = summarize(values);
        table.add(group.parameter, group.value, metric.name, s.count, s.missing, s.mean,
                  compute_standard_deviation(values), s.min, s.lower_quartile, s.median, s.upper_quartile,
                  s.max);
      }
    }
  }
  return std::move(table).finish();
}

Table make_effects_table(const std::vector<VariedParameter>& parameters, std::span<const Column> metrics,
                         Spans spans) {
  TableRows rows({{"parameter", Texts()},
                  {"metric", Texts()},
                  {"explained"},
                  {"correlation"},
                  {"lowest_at", Texts()},
                  {"lowest_mean"},
                  {"highest_at", Texts()},
                  {"highest_mean"}});
  Numbers weakness;
  for (const VariedParameter& parameter : parameters) {
    const auto& [column, groups] = parameter;
    const std::vector<std::size_t> strata = list_strata(parameters, parameter, spans);
    for (const Column& metric : metrics) {
      const Numbers adjusted = remove_stratum_effects(metric.numbers(), groups, strata);
      Numbers means;
      for (const SweepGroup& group : groups) means.push_back(mean(select_values(adjusted, group.rows)));
      const std::vector<std::uint32_t> order = sort_rows(means);
      if (order.empty()) continue;
      const double explained = compute_explained_share(metric.numbers(), adjusted, groups);
      const double correlation = column->is_numeric() ? spearman(column->numbers(), adjusted) : kMissing;
      rows.add(column->name, metric.name, explained, correlation, groups[order.front()].value,
               means[order.front()], groups[order.back()].value, means[order.back()]);
      weakness.push_back(is_missing(explained) ? 1 : -explained);
    }
  }
  const std::vector<std::uint32_t> order = sort_rows(weakness);
  return std::move(rows).finish().select_rows({order.begin(), order.end()});
}

Table make_nearness_table(const SweepOptions& options, const Table& settings, const Table& measured,
                          Spans spans) {
  TableRows table(
      {{"metric", Texts()}, {"target"}, {"levels"}, {"mean"}, {"mean_error"}, {"mean_absolute_error"}});
  for (const SweepTarget& target : options.targets) {
    const Column& metric = measured.column(target.metric);
    const Column aims{target.metric, list_target_values(target, settings)};
    for (const SweepGroup& group : group_rows(aims, spans)) {
      Numbers errors;
      Numbers distances;
      for (const std::size_t row : group.rows) {
        errors.push_back(metric.numbers()[row] - aims.numbers()[row]);
        distances.push_back(std::abs(errors.back()));
      }
      table.add(metric.name, quantile(select_values(aims.numbers(), group.rows), 0.5),
                summarize(errors).count, mean(select_values(metric.numbers(), group.rows)), mean(errors),
                mean(distances));
    }
  }
  return std::move(table).finish();
}

/// The metric that is moved most, among those with enough values for an axis and unlike `other`; else one
/// that varies at all; else null.
const Column* choose_axis(const Table& effects, const Table& measured, const Column* other) {
  const Column* fallback = nullptr;
  for (std::size_t row = 0; row < effects.rows(); ++row) {
    const Column* column = measured.find(effects.column("metric").text(row));
    if (column == nullptr) continue;
    const Column& metric = *column;
    const std::size_t values = group_rows(metric, Spans::never).size();
    if (&metric == other || values < 2) continue;
    const bool is_alike =
        other != nullptr && std::abs(spearman(metric.numbers(), other->numbers())) > kLikeMetrics;
    if (!is_alike && values >= kDefaultBins / 2) return &metric;
    if (fallback == nullptr) fallback = &metric;
  }
  return fallback;
}

void add_ranges(Sweep& result, const Table& measured, const SweepOptions& options) {
  const Column* y = options.y.empty() ? nullptr : &measured.column(options.y);
  const Column* x =
      options.x.empty() ? choose_axis(result.effects, measured, y) : &measured.column(options.x);
  if (y == nullptr) y = choose_axis(result.effects, measured, x);
  TableRows table(
      {{"parameter", Texts()}, {"value", Texts()}, {"x", Texts()}, {"y", Texts()}, {"levels"}, {"coverage"}});
  if (x != nullptr && y != nullptr) {
    const RangeAxis x_axis = compute_range_axis(x->numbers());
    const RangeAxis y_axis = compute_range_axis(y->numbers());
    for (SweepGroup& group : result.groups) {
      group.range = compute_range_grid(select_values(x->numbers(), group.rows),
                                       select_values(y->numbers(), group.rows), {}, x_axis, y_axis);
      const std::vector<std::size_t>& counts = group.range.counts;
      table.add(group.parameter, group.value, x->name, y->name, std::reduce(counts.begin(), counts.end()),
                group.range.coverage());
    }
  }
  result.ranges = std::move(table).finish();
}

/// The metrics by sample. Malformed samples have values only in the two shares that this adds for them.
std::vector<Column> list_sample_metrics(const Evaluation& evaluation, bool is_solved) {
  const std::size_t sample_count = count_samples(evaluation.get_corpus());
  std::vector<Column> columns;
  const auto add_column = [&](const std::string& name, Numbers values, double malformed_value) {
    values.resize(sample_count, malformed_value);
    columns.push_back({name, std::move(values)});
  };
  for (const Metric& metric : evaluation.metrics)
    add_column(metric.name, evaluation.get_values(metric), kMissing);
  if (sample_count == evaluation.levels.size()) return columns;
  add_column("well_formed", Numbers(evaluation.levels.size(), 1), 0);
  Numbers won;
  for (const std::optional<Verdict>& verdict : evaluation.verdicts)
    won.push_back(verdict == Verdict::won ? 1 : 0);
  if (is_solved) add_column("won", std::move(won), 0);
  return columns;
}

Table make_malformed_table(const Corpus& corpus, const Table& settings) {
  TableRows rows({{"set", Texts()}, {"level", Texts()}, {"reason", Texts()}});
  for (const LevelSet& set : corpus.sets) {
    for (const MalformedSample& sample : set.malformed_samples)
      rows.add(set.name, sample.name, sample.reason);
  }
  const std::vector<std::size_t> setting_rows(std::from_range,
                                              std::views::iota(corpus.size(), settings.rows()));
  return insert_parameters(std::move(rows).finish(), kNameColumns, settings.select_rows(setting_rows));
}

void note_target_misses(const Table& nearness, const Context& context) {
  for (std::size_t row = 0; row < nearness.rows(); ++row) {
    const auto cell = [&](std::string_view name) { return nearness.column(name).numbers()[row]; };
    if (cell("levels") == 0) continue;
    context.log_message(format_text("{}: target {:g}, mean {:.4g}, off by {:.3g} on average",
                                    nearness.column("metric").text(row), cell("target"), cell("mean"),
                                    cell("mean_absolute_error")));
  }
}

}  // namespace

Column make_parameter_column(std::string name, Texts values) {
  Numbers numbers;
  for (const std::string& value : values) {
    const std::optional<double> number = parse_number(value);
    if (!number || !(std::abs(*number) < kLargestExactInteger)) return {std::move(name), std::move(values)};
    numbers.push_back(*number);
  }
  if (std::set(numbers.begin(), numbers.end()).size() < std::set(values.begin(), values.end()).size()) {
    return {std::move(name), std::move(values)};
  }
  return {std::move(name), std::move(numbers)};
}

Table insert_parameters(const Table& table, std::size_t columns_before, const Table& parameters) {
  Table joined;
  const std::span<const Column> columns = table.columns();
  for (const Column& column : columns.first(columns_before)) joined.add(column);
  for (Column parameter : parameters.columns()) {
    if (table.find(parameter.name) != nullptr) parameter.name.insert(0, "parameter.");
    joined.add(std::move(parameter));
  }
  for (const Column& column : columns.subspan(columns_before)) joined.add(column);
  return joined;
}

void check_sweep_options(const SweepOptions& options, const std::vector<SweepParameter>& parameters,
                         const std::vector<GamePtr>& games) {
  SweepOptions numeric = options;
  numeric.targets.clear();
  for (const SweepTarget& target : options.targets) {
    // Parameters differ in length, so the table has only the one in question, or else a row of names.
    Table settings;
    const auto named =
        std::ranges::find(parameters, target.value.substr(0, target.value.find(':')), &SweepParameter::name);
    if (named != parameters.end()) {
      settings.add(make_parameter_column(named->name, named->values));
    } else {
      for (const SweepParameter& parameter : parameters) settings.add(parameter.name, Numbers());
    }
    if (is_control_target(target, settings)) {
      validate_control_target(parse_control_target(target.metric + "=" + target.value), settings, games,
                              options.measure);
    } else {
      list_target_values(numeric.targets.emplace_back(target), settings);
    }
  }
  list_sweep_metrics(numeric, games);
}

Sweep analyze_sweep(Corpus corpus, const Table& settings, Spans spans, SweepOptions options,
                    const Context& context) {
  ControlOptions control_options{.measure = options.measure, .pools_sets = true};
  std::erase_if(options.targets, [&](const SweepTarget& target) {
    if (!is_control_target(target, settings)) return false;
    control_options.targets.push_back(parse_control_target(target.metric + "=" + target.value));
    return true;
  });
  for (const SweepTarget& target : options.targets) list_target_values(target, settings);
  std::vector<VariedParameter> parameters;
  for (const Column& column : settings.columns()) {
    VariedParameter parameter{&column, group_rows(column, spans)};
    if (to_lower_case(column.name) != "seed" && parameter.groups.size() > 1)
      parameters.push_back(std::move(parameter));
  }
  if (parameters.empty())
    context.log_message("no parameter has two values among these levels, so there are no effects");

  const ControlResult controlled =
      control_options.targets.empty() ? ControlResult{} : control(corpus, settings, control_options, context);
  const std::vector<GamePtr> games = list_games(corpus);
  const Corpus no_reference;
  const EvaluationOptions evaluation_options{.measure = options.measure};
  const bool is_playable =
      std::ranges::any_of(games, [&](const GamePtr& game) { return can_play(*game, options.measure.play); });
  Evaluation evaluation(corpus, no_reference, evaluation_options,
                        {.metrics = list_sweep_metrics(options, games), .keeps_results = is_playable},
                        context);
  const Table measured = evaluation.table;
  const std::vector<Column> metrics = list_sample_metrics(evaluation, is_playable);
  const std::size_t level_count = corpus.size();
  const Table level_settings =
      settings.select_rows(std::vector<std::size_t>(std::from_range, std::views::iota(0UZ, level_count)));
  Table malformed = make_malformed_table(corpus, settings);
  if (is_playable) {
    evaluation.table.add("verdict", evaluation.results,
                         [](const auto& result) { return result ? to_string(result->verdict) : ""; });
    evaluation.table.add("reason", evaluation.results,
                         [](const auto& result) { return result ? result->reason : ""; });
  }
  Sweep result{.corpus = std::move(corpus),
               .levels = insert_parameters(evaluation.table, kNameColumns, level_settings),
               .malformed = std::move(malformed),
               .effects = make_effects_table(parameters, metrics, spans),
               .values = make_values_table(parameters, metrics),
               .nearness = make_nearness_table(options, level_settings, measured, spans),
               .accuracy = controlled.accuracy,
               .confusion = controlled.confusion};
  for (VariedParameter& parameter : parameters)
    std::ranges::move(parameter.groups, std::back_inserter(result.groups));
  for (SweepGroup& group : result.groups)
    std::erase_if(group.rows, [&](std::size_t row) { return row >= level_count; });
  std::erase_if(result.groups, [](const SweepGroup& group) { return group.rows.empty(); });
  add_ranges(result, measured, options);
  note_target_misses(result.nearness, context);
  for (std::size_t row = 0; row < result.accuracy.rows(); ++row) {
    context.log_message(format_text("{}: {:.0f}% of the levels are in the requested band",
                                    result.accuracy.column("metric").text(row),
                                    100 * result.accuracy.column("accuracy").numbers()[row]));
  }
  return result;
}

std::vector<std::pair<std::string, const Table*>> Sweep::tables() const {
  std::vector<std::pair<std::string, const Table*>> named{{"effects", &effects},   {"levels", &levels},
                                                          {"nearness", &nearness}, {"ranges", &ranges},
                                                          {"runs", &runs},         {"values", &values}};
  if (malformed.rows() > 0) named.emplace_back("malformed", &malformed);
  if (accuracy.rows() > 0) named.insert(named.end(), {{"accuracy", &accuracy}, {"confusion", &confusion}});
  return named;
}

}  // namespace levelscope
