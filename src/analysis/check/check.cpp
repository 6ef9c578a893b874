#include "levelscope/analysis/check.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/check/rule.hpp"
#include "analysis/check/rule_columns.hpp"
#include "analysis/sampling.hpp"
#include "levelscope/analysis/summarize.hpp"
#include "levelscope/analysis/table_rows.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace checking {
namespace {

/// Absorbs the rounding of a percentage such as 99.9, which no double holds exactly.
constexpr double kPercentTolerance = 1e-9;

/// The name in `summarize` of a column of `compare` that can be tested, or else nothing.
std::string get_tested_set_metric(const std::string& column) {
  if (column == "mean_distance") return "diversity";
  return column == "distinct_share" ? column : "";
}

/// Replaces `worse` by the direction that it means for the rule's column.
void resolve_deviation(Rule& rule, const std::vector<GamePtr>& games) {
  if (rule.deviation != Deviation::worse) return;
  int sign = get_preferred_sign(rule.column == "mean_distance" ? "diversity" : rule.column);
  for (const Metric& metric : list_all_metrics(games))
    sign = metric.name == rule.column && metric.suite == "defects" ? -1 : sign;
  if (sign == 0)
    rule.reject(format_text(
        R"(no direction of {} is worse in itself; write "lower", "higher" or "different")", rule.column));
  rule.deviation = sign > 0 ? Deviation::lower : Deviation::higher;
}

/// Refuses a rule that reads well but cannot be asked of its column.
void validate(const Rule& rule, const ColumnCatalogue& catalogue, bool has_reference,
              const PlayOptions& play) {
  if (!has_reference && (rule.reference || rule.deviation || catalogue.needs_reference(rule.column))) {
    rule.reject("it needs levels to compare with; name them with `reference=`");
  }
  const Source source = catalogue.source(rule.column);
  if (rule.deviation) {
    const bool is_testable = source == Source::compare_sets
                                 ? !get_tested_set_metric(rule.column).empty()
                                 : source != Source::compare_levels && catalogue.is_numeric(rule.column);
    if (!is_testable || rule.column == "regressions")
      rule.reject(format_text(
          "{} cannot be tested; name a number of each level, mean_distance or distinct_share", rule.column));
    return;
  }
  if (source == Source::compare_sets && (rule.statistic || rule.names_share)) {
    rule.reject(format_text("{} is one number for a whole set; compare it directly", rule.column));
  }
  if (source == Source::compare_levels && rule.reference) {
    rule.reject(format_text("the reference has no {} of its own; give a number", rule.column));
  }
  if (catalogue.is_numeric(rule.column)) {
    if (!rule.limit && !rule.reference) rule.reject(format_text("'{}' is no number", rule.word));
    return;
  }
  const bool compares_for_equality = rule.relation == Relation::equal || rule.relation == Relation::unequal;
  if (rule.statistic || rule.word.empty() || !compares_for_equality) {
    rule.reject(format_text("{} holds text, so compare it with a word by = or !=", rule.column));
  }
  if (rule.column == "verdict" && rule.word != "malformed" &&
      !std::ranges::contains(kVerdictColumns, rule.word)) {
    rule.reject("a verdict is won, unwinnable or undecided, or else malformed");
  }
  if (rule.column == "obstacle" && !std::ranges::contains(list_obstacles(play), rule.word))
    rule.reject("an obstacle is one of " + join(list_obstacles(play)));
}

double get_statistic(std::span<const double> values, Statistic statistic) {
  const Summary summary = summarize(values);
  if (summary.count == 0) return kMissing;
  switch (statistic) {
    case Statistic::mean:
      return summary.mean;
    case Statistic::median:
      return summary.median;
    case Statistic::min:
      return summary.min;
    case Statistic::max:
      return summary.max;
    case Statistic::sd:
      return compute_standard_deviation(values);
    case Statistic::sum:
      break;
  }
  return std::accumulate(values.begin(), values.end(), 0.0,
                         [](double sum, double value) { return is_missing(value) ? sum : sum + value; });
}

/// What one rule found in one set.
struct RuleResult {
  struct Fault {
    std::size_t row;
    std::string detail;
  };
  bool passed = false;
  double value = kMissing;
  std::string detail;
  std::vector<Fault> faults;
  double p = kMissing;  ///< Of a test, before it is adjusted.
};

MethodScore score_levels(Numbers values, double independent_share) {
  std::erase_if(values, is_missing);
  if (values.empty()) return {};
  const bool is_share = std::ranges::all_of(values, [](double value) { return value == 0 || value == 1; });
  const IntervalOptions options{.independent_share = independent_share};
  const Estimate estimate =
      is_share ? estimate_share(mean(values), values.size(), options) : estimate_mean(values, options);
  return {estimate, 1, values.size(), estimate.standard_error, independent_share == 1 ? values : Numbers(),
          is_share};
}

class RuleEvaluator {
 public:
  RuleEvaluator(const Rule& rule, const ColumnValues& values)
      : rule_(rule),
        values_(values),
        column_(values.column(rule.column)),
        limit_(rule.limit.value_or(kMissing)) {
    if (!rule.reference) return;
    const double base = get_statistic(values.get_reference_values(rule.column), *rule.statistic);
    limit_ = base + rule.reference->amount + rule.reference->share * std::abs(base);
  }

  [[nodiscard]] RuleResult evaluate_levels(const Rows& rows) const {
    const std::vector<std::size_t> failing = list_failing_rows(rows);
    const auto levels = static_cast<double>(rows.size());
    const double good = levels - static_cast<double>(failing.size());
    const double surplus = 100 * good / levels - rule_.percent;
    RuleResult result{
        .passed = rule_.strictly_more ? surplus > kPercentTolerance : surplus >= -kPercentTolerance,
        .value = (rule_.negated ? levels - good : good) / levels,
        .detail = format_text("{} of {} at fault", failing.size(), format_count(rows.size(), "level"))};
    if (const auto missing = count_missing(rows); missing > 0) {
      result.detail += format_text(", {} for lack of a value", missing);
    }
    if (!result.passed) blame(failing, result);
    return result;
  }

  [[nodiscard]] RuleResult evaluate_statistic(const Rows& rows) const {
    RuleResult result =
        evaluate_number(get_statistic(select_items(column_.numbers(), rows), *rule_.statistic));
    if (const auto missing = count_missing(rows); missing > 0) {
      result.detail += format_text(", leaving out {} without a value", format_count(missing, "level"));
    }
    // A sum or a spread is on another scale than one level's value, so no level is on its wrong side.
    if (!result.passed && rule_.statistic != Statistic::sum && rule_.statistic != Statistic::sd) {
      blame(list_failing_rows(rows), result);
    }
    return result;
  }

  [[nodiscard]] RuleResult evaluate_set(std::size_t set, const Rows& rows) const {
    if (!column_.is_numeric()) return {.passed = meets(set), .detail = "it is " + column_.text(set)};
    RuleResult result = evaluate_number(column_.numbers()[set]);
    for (const std::size_t row : result.passed ? Rows() : rows) {
      if (auto detail = values_.describe_contribution(rule_.column, row))
        result.faults.push_back({row, *std::move(detail)});
    }
    return result;
  }

  /// Whether it passes is decided once the p-values of all tests are known.
  [[nodiscard]] RuleResult evaluate_test(std::size_t set, const Rows& rows, bool is_of_set) const {
    const Evaluation& evaluation = values_.get_evaluation();
    MethodScore own;
    MethodScore reference;
    if (is_of_set) {
      Method reference_sets;
      for (std::size_t index = 0; index < evaluation.sets.size(); ++index) {
        if (evaluation.sets[index].is_reference) reference_sets.sets.push_back(index);
      }
      own = score_method(evaluation, {.sets = {set}}, get_tested_set_metric(rule_.column));
      reference = score_method(evaluation, reference_sets, get_tested_set_metric(rule_.column));
    } else {
      own = score_levels(select_items(column_.numbers(), rows),
                         evaluation.compute_independent_share(evaluation.sets[set].list_rows()));
      reference = score_levels(values_.get_reference_values(rule_.column),
                               evaluation.compute_independent_share(evaluation.reference_rows));
    }
    const TailProbabilities p = test_scores(own, reference, evaluation.get_context().seed).p;
    return {.value = own.estimate.value,
            .detail = is_missing(p.lower) ? "there are too few values for a test"
                                          : format_text("it is {:.6g} against {:.6g}", own.estimate.value,
                                                        reference.estimate.value),
            .p = rule_.deviation == Deviation::lower    ? p.lower
                 : rule_.deviation == Deviation::higher ? p.higher
                                                        : p.get_two_sided()};
  }

  /// For a failed test of a verdict or a defect: the levels that have the worse value.
  void blame_worse_levels(const Rows& rows, RuleResult& result) const {
    const bool is_indicator = rule_.column == "won" || rule_.column == "well_formed";
    if (rule_.deviation != (is_indicator ? Deviation::lower : Deviation::higher)) return;
    if (!is_indicator && get_preferred_sign(rule_.column) >= 0) return;
    Rows worse = rows;
    std::erase_if(worse, [&](std::size_t row) { return (column_.numbers()[row] > 0) == is_indicator; });
    blame(worse, result);
  }

 private:
  [[nodiscard]] bool meets(double value) const {
    return !is_missing(value) && !is_missing(limit_) && holds(value, rule_.relation, limit_) != rule_.negated;
  }

  [[nodiscard]] bool meets(std::size_t row) const {
    if (column_.is_numeric()) return meets(column_.numbers()[row]);
    const bool is_equal = to_lower_case(column_.text(row)) == rule_.word;
    return (is_equal == (rule_.relation == Relation::equal)) != rule_.negated;
  }

  [[nodiscard]] bool lacks_value(std::size_t row) const {
    return column_.is_numeric() && is_missing(column_.numbers()[row]);
  }

  [[nodiscard]] std::size_t count_missing(const Rows& rows) const {
    std::size_t missing = 0;
    for (const std::size_t row : rows) missing += lacks_value(row) ? 1 : 0;
    return missing;
  }

  [[nodiscard]] std::vector<std::size_t> list_failing_rows(const Rows& rows) const {
    std::vector<std::size_t> failing;
    for (const std::size_t row : rows) {
      if (!meets(row)) failing.push_back(row);
    }
    return failing;
  }

  [[nodiscard]] RuleResult evaluate_number(double value) const {
    RuleResult result{.passed = meets(value), .value = value};
    result.detail = is_missing(value) ? "there is no value" : format_text("it is {:.6g}", value);
    if (rule_.reference) {
      result.detail +=
          is_missing(limit_) ? ", and the reference has none" : format_text(" against {:.6g}", limit_);
    }
    return result;
  }

  void blame(const std::vector<std::size_t>& rows, RuleResult& result) const {
    for (const std::size_t row : rows) {
      std::string detail = values_.explain(rule_.column, row);
      if (lacks_value(row)) detail.insert(0, detail.empty() ? "no value" : "no value; ");
      result.faults.push_back({row, std::move(detail)});
    }
  }

  const Rule& rule_;
  const ColumnValues& values_;
  const Column& column_;
  double limit_;
};

CheckResult evaluate_rules(const Corpus& corpus, const std::vector<Rule>& rules,
                           const ColumnCatalogue& catalogue, const ColumnValues& values, double alpha) {
  const auto is_of_set = [&](const Rule& rule) {
    return catalogue.source(rule.column) == Source::compare_sets;
  };
  std::vector<RuleResult> results;
  Numbers p_values;
  for (std::size_t set = 0; set < corpus.sets.size(); ++set) {
    for (const Rule& rule : rules) {
      const RuleEvaluator evaluator(rule, values);
      const Rows rows = values.list_rows(rule.column, set);
      results.push_back(rule.deviation    ? evaluator.evaluate_test(set, rows, is_of_set(rule))
                        : is_of_set(rule) ? evaluator.evaluate_set(set, rows)
                        : rule.statistic  ? evaluator.evaluate_statistic(rows)
                                          : evaluator.evaluate_levels(rows));
      p_values.push_back(results.back().p);
    }
  }
  const Numbers adjusted = adjust_holm(p_values);

  bool passed = true;
  TableRows summary(
      {{"set", Texts()}, {"rule", Texts()}, {"result", Texts()}, {"value"}, {"detail", Texts()}});
  TableRows faults({{"set", Texts()}, {"level", Texts()}, {"rule", Texts()}, {"value"}, {"detail", Texts()}});
  for (std::size_t index = 0; index < results.size(); ++index) {
    const std::size_t set = index / rules.size();
    const std::string& name = corpus.sets[set].name;
    const Rule& rule = rules[index % rules.size()];
    RuleResult& result = results[index];
    if (!is_missing(adjusted[index])) {
      result.passed = adjusted[index] > alpha;
      result.detail += format_text(", p = {:.2g}", adjusted[index]);
      if (!result.passed && !is_of_set(rule))
        RuleEvaluator(rule, values).blame_worse_levels(values.list_rows(rule.column, set), result);
    }
    summary.add(name, rule.text, std::string(result.passed ? "pass" : "fail"), result.value, result.detail);
    if (result.passed) continue;
    passed = false;
    if (result.faults.empty()) faults.add(name, std::string(), rule.text, result.value, result.detail);
    const Column& column = values.column(rule.column);
    for (const auto& [row, detail] : result.faults) {
      const double value = is_of_set(rule) || !column.is_numeric() ? kMissing : column.numbers()[row];
      faults.add(name, values.get_level_name(row), rule.text, value, detail);
    }
  }
  return {passed, std::move(summary).finish(), std::move(faults).finish()};
}

}  // namespace
}  // namespace checking

Parameters list_parameters(CheckOptions& options) {
  return {{"alpha", "How often the \"not significantly\" rules together may fail an unchanged generator",
           &options.alpha, "P", 0.001, 0.5}};
}

CheckResult check(const Corpus& corpus, const Corpus& reference, const CheckOptions& options,
                  const Context& context) {
  using namespace checking;
  if (corpus.size() == 0) fail("there is no level to check");
  const ColumnCatalogue catalogue(list_games(corpus), options.evaluation.measure);
  require_within("`alpha=`", options.alpha, 0.001, 0.5);
  std::vector<Rule> rules = parse_rules(options.require, catalogue.names());
  std::vector<std::string> columns;
  std::vector<std::string> reference_columns;
  for (Rule& rule : rules) {
    if (rule.deviation && rule.column == "won_share") rule.column = "won";
    checking::validate(rule, catalogue, reference.size() > 0, options.evaluation.measure.play);
    resolve_deviation(rule, list_games(corpus));
    columns.push_back(rule.column);
    if (rule.reference || rule.deviation) reference_columns.push_back(rule.column);
  }
  const ColumnValues values(columns, reference_columns, catalogue, corpus, reference, options.evaluation,
                            context);
  return evaluate_rules(corpus, rules, catalogue, values, options.alpha);
}

}  // namespace levelscope
