#include "levelscope/analysis/control.hpp"

#include <algorithm>

#include "analysis/control/bands.hpp"
#include "analysis/control/objects.hpp"
#include "analysis/sampling.hpp"
#include "levelscope/analysis/evaluation.hpp"
#include "levelscope/analysis/sample_records.hpp"
#include "levelscope/analysis/table_rows.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/ranks.hpp"

namespace levelscope {
namespace {

constexpr const char* kAllSets = "(all)";
/// What a level achieved if its value is missing or in no band.
constexpr const char* kNoBand = "(other)";
constexpr const char* kMalformed = "(malformed)";

/// Makes `name` a column of an evaluation with these options and this scope.
void request_metric(const std::string& name, const std::vector<GamePtr>& games, MeasureOptions& options,
                    EvaluationScope& scope) {
  if (is_own_metric(options, name)) return;
  const bool is_registered =
      std::ranges::contains(list_all_metrics(games), to_lower_case(name), &Metric::name);
  if (const auto objects = is_registered ? std::nullopt : make_object_metric(name, games)) {
    options.own_metrics.push_back(*objects);
    return;
  }
  const std::vector<Metric> selected = select_metrics({name}, games, options.play);
  if (to_lower_case(selected.front().name) != to_lower_case(name))
    fail("'{}' is a suite; a target needs one metric", name);
  scope.metrics.push_back(name);
}

const Column& find_request_column(const std::string& name, const Table& requests, const Table& fields) {
  for (const Table* table : {&requests, &fields}) {
    if (const Column* column = table->find(name)) return *column;
  }
  Texts names = requests.names();
  names.append_range(fields.names());
  if (names.empty()) fail("the levels have no field '{}'; give the requests with `table=`", name);
  fail_unknown("column or field", name, names);
}

/// One target's results for each sample. The bands are followed by kNoBand and kMalformed.
struct TargetOutcomes {
  ControlTarget target;
  BandIndices requested;
  Numbers values;
  std::size_t level_count = 0;

  [[nodiscard]] std::size_t get_achieved(std::size_t row) const {
    if (row >= level_count) return target.bands.size() + 1;
    return find_band(target.bands, values[row]).value_or(target.bands.size());
  }
  [[nodiscard]] std::string get_label(std::size_t band) const {
    if (band > target.bands.size()) return kMalformed;
    return band < target.bands.size() ? target.bands[band].label : kNoBand;
  }
};

void add_set_rows(const std::string& set, const Rows& rows, const TargetOutcomes& outcomes,
                  TableRows& accuracy, TableRows& confusion) {
  const std::size_t band_count = outcomes.target.bands.size();
  Matrix counts = Matrix::zeros(band_count, band_count + 2);
  Numbers requested;
  Numbers values;
  for (const std::size_t row : rows) {
    if (!outcomes.requested[row]) continue;
    ++counts.at(*outcomes.requested[row], outcomes.get_achieved(row));
    requested.push_back(*outcomes.requested[row]);
    values.push_back(outcomes.values[row]);
  }
  if (requested.empty()) return;
  const auto total = static_cast<double>(requested.size());
  Numbers achieved_counts(counts.columns);
  for (std::size_t cell = 0; cell < counts.values.size(); ++cell)
    achieved_counts[cell % counts.columns] += counts.values[cell];
  double hit_count = 0;
  double near_count = 0;
  double chance = 0;
  for (std::size_t band = 0; band < band_count; ++band) {
    const double requested_count = std::ranges::fold_left(counts.row(band), 0.0, std::plus());
    hit_count += counts.at(band, band);
    chance += requested_count * achieved_counts[band] / (total * total);
    for (std::size_t achieved = 0; achieved < counts.columns; ++achieved) {
      if (achieved >= band_count && achieved_counts[achieved] == 0) continue;
      const double count = counts.at(band, achieved);
      if (achieved < band_count && achieved + 1 >= band && achieved <= band + 1) near_count += count;
      confusion.add(set, outcomes.target.metric, outcomes.get_label(band), outcomes.get_label(achieved),
                    count, count / requested_count);
    }
  }
  const Estimate share = estimate_share(hit_count / total, total);
  accuracy.add(set, outcomes.target.metric, total - achieved_counts.back(), achieved_counts.back(),
               share.value, share.low, share.high, chance, near_count / total, spearman(requested, values),
               format_bands(outcomes.target.bands));
}

}  // namespace

void validate_control_target(ControlTarget target, const Table& requests, const std::vector<GamePtr>& games,
                             MeasureOptions options) {
  EvaluationScope scope;
  request_metric(target.metric, games, options, scope);
  read_requests(requests.column(target.column), target, {});
}

ControlResult control(const Corpus& corpus, const Table& requests, const ControlOptions& options,
                      const Context& context) {
  assert_precondition(requests.columns().empty() || requests.rows() == count_samples(corpus),
                      "the requests have a row for each sample");
  if (options.targets.empty()) fail("there is no target; give one with `target=`, such as pipes=prompt");
  const Corpus records = list_sample_records(corpus);
  const std::vector<LevelRef> samples = records.levels();
  const Table fields = make_field_table(records);
  EvaluationOptions evaluation_options{.measure = options.measure};
  EvaluationScope scope;
  std::vector<TargetOutcomes> targets;
  for (const ControlTarget& target : options.targets) {
    request_metric(target.metric, list_games(corpus), evaluation_options.measure, scope);
    TargetOutcomes& outcomes = targets.emplace_back(target);
    outcomes.requested =
        read_requests(find_request_column(target.column, requests, fields), outcomes.target, context);
  }
  const Corpus no_reference;
  const Evaluation evaluation(corpus, no_reference, evaluation_options, scope, context);

  TableRows accuracy({{"set", Texts()},
                      {"metric", Texts()},
                      {"levels"},
                      {"malformed_samples"},
                      {"accuracy"},
                      {"accuracy_low"},
                      {"accuracy_high"},
                      {"chance"},
                      {"within_one"},
                      {"correlation"},
                      {"bands", Texts()}});
  TableRows confusion({{"set", Texts()},
                       {"metric", Texts()},
                       {"requested", Texts()},
                       {"achieved", Texts()},
                       {"levels"},
                       {"share"}});
  TableRows levels({{"set", Texts()},
                    {"level", Texts()},
                    {"metric", Texts()},
                    {"requested", Texts()},
                    {"achieved", Texts()},
                    {"value"}});
  for (TargetOutcomes& outcomes : targets) {
    outcomes.values = evaluation.table.column(outcomes.target.metric).numbers();
    outcomes.level_count = outcomes.values.size();
    outcomes.values.resize(samples.size(), kMissing);
    if (is_missing(outcomes.target.bands.front().min)) {
      fit_band_bounds(outcomes.target.bands, outcomes.requested, outcomes.values);
      context.log_message(
          format_text("the bands of {} have no bounds, so these were fitted to the levels: {}",
                      outcomes.target.metric, format_bands(outcomes.target.bands)));
    }
    for (std::size_t row = 0; row < samples.size(); ++row) {
      if (!outcomes.requested[row]) continue;
      levels.add(samples[row].set->name, samples[row].level->name, outcomes.target.metric,
                 outcomes.get_label(*outcomes.requested[row]), outcomes.get_label(outcomes.get_achieved(row)),
                 outcomes.values[row]);
    }
  }
  std::size_t first_malformed_row = corpus.size();
  for (const EvaluatedSet& set :
       std::span(evaluation.sets).first(options.pools_sets ? 0 : evaluation.sets.size())) {
    Rows rows = set.list_rows();
    rows.append_range(list_row_range(first_malformed_row, set.source->malformed_samples.size()));
    first_malformed_row += set.source->malformed_samples.size();
    for (const TargetOutcomes& outcomes : targets)
      add_set_rows(set.name(), rows, outcomes, accuracy, confusion);
  }
  if (options.pools_sets || evaluation.sets.size() > 1) {
    for (const TargetOutcomes& outcomes : targets)
      add_set_rows(kAllSets, list_row_range(0, samples.size()), outcomes, accuracy, confusion);
  }
  return {std::move(accuracy).finish(), std::move(confusion).finish(), std::move(levels).finish()};
}

}  // namespace levelscope
