#include <cmath>
#include <unordered_map>

#include "levelscope/core/file_error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/significance.hpp"
#include "levelscope/study/score.hpp"

namespace levelscope {
namespace {

/// Numbers names in order of first appearance.
struct NameIndex {
  Texts names;
  std::unordered_map<std::string, std::size_t> positions;

  std::size_t operator()(const std::string& name) {
    const auto [entry, is_new] = positions.try_emplace(name, names.size());
    if (is_new) names.push_back(name);
    return entry->second;
  }
};

/// One condition's figures: a list for each metric, in which each participant has the same place.
struct ConditionFigures {
  NameIndex metrics;
  NameIndex participants;
  std::vector<Numbers> values;

  [[nodiscard]] const Numbers* find(const std::string& metric) const {
    const auto found = metrics.positions.find(metric);
    return found == metrics.positions.end() ? nullptr : &values[found->second];
  }
};

struct StudyFigures {
  NameIndex conditions;
  NameIndex metrics;
  std::vector<ConditionFigures> by_condition;

  StudyFigures(const Table& table, const std::string& figure) {
    const Numbers& values = table.column(figure).numbers();
    for (std::size_t row = 0; row < table.rows(); ++row) {
      add(table.column("condition").text(row), table.column("metric").text(row),
          table.column("participant").text(row), values[row]);
    }
    for (ConditionFigures& figures : by_condition) {
      for (Numbers& list : figures.values) list.resize(figures.participants.names.size(), kMissing);
    }
  }

  void add(const std::string& condition, const std::string& metric, const std::string& participant,
           double value) {
    const std::size_t index = conditions(condition);
    by_condition.resize(conditions.names.size());
    ConditionFigures& figures = by_condition[index];
    metrics(metric);
    const std::size_t list = figures.metrics(metric);
    const std::size_t place = figures.participants(participant);
    figures.values.resize(figures.metrics.names.size());
    Numbers& values = figures.values[list];
    values.resize(figures.participants.names.size(), kMissing);
    if (!is_missing(values[place]) || std::isinf(value)) {
      fail("participant {} has {} for {} in condition {}; give one finite value", participant,
           std::isinf(value) ? "an infinite value" : "two rows", metric, condition);
    }
    values[place] = value;
  }
};

struct TestRow {
  std::string test;
  std::string within;
  std::string a;
  std::string b;
  TestResult result;
};

void add_paired_tests(const std::string& condition, const ConditionFigures& figures,
                      std::vector<TestRow>& rows) {
  const Texts& metrics = figures.metrics.names;
  for (std::size_t a = 0; a < metrics.size(); ++a) {
    for (std::size_t b = a + 1; b < metrics.size(); ++b) {
      rows.push_back({"paired_t", condition, metrics[a], metrics[b],
                      run_paired_t_test(figures.values[a], figures.values[b])});
    }
  }
}

void add_independent_tests(const std::string& metric, const StudyFigures& study, std::vector<TestRow>& rows) {
  const Texts& conditions = study.conditions.names;
  const std::size_t first = rows.size();
  Numbers p_values;
  for (std::size_t a = 0; a < conditions.size(); ++a) {
    for (std::size_t b = a + 1; b < conditions.size(); ++b) {
      const Numbers* in_a = study.by_condition[a].find(metric);
      const Numbers* in_b = study.by_condition[b].find(metric);
      if (in_a == nullptr || in_b == nullptr) continue;
      rows.push_back(
          {"independent_t_bh", metric, conditions[a], conditions[b], run_independent_t_test(*in_a, *in_b)});
      p_values.push_back(rows.back().result.p);
    }
  }
  const Numbers adjusted = adjust_benjamini_hochberg(p_values);
  for (std::size_t index = 0; index < adjusted.size(); ++index)
    rows[first + index].result.p = adjusted[index];
}

Table make_tests_table(const std::vector<TestRow>& rows) {
  Table table;
  table.add("test", rows, &TestRow::test);
  table.add("within", rows, &TestRow::within);
  table.add("a", rows, &TestRow::a);
  table.add("b", rows, &TestRow::b);
  table.add("p", rows, [](const TestRow& row) { return row.result.p; });
  table.add("statistic", rows, [](const TestRow& row) { return row.result.statistic; });
  table.add("degrees_of_freedom", rows, [](const TestRow& row) { return row.result.degrees_of_freedom; });
  return table;
}

Table participant_columns(const Table& table, const std::string& condition, const std::string& figure) {
  Table kept;
  for (const std::string name : {"condition", "metric", "participant"}) {
    const Column* column = table.find(name);
    if (column == nullptr && name != "condition") {
      fail("there is no column '{}' among {}; give the table that `study score --participants` writes", name,
           join(table.names()));
    }
    Texts cells(table.rows(), condition);
    for (std::size_t row = 0; column != nullptr && row < cells.size(); ++row) cells[row] = column->text(row);
    kept.add(name, std::move(cells));
  }
  kept.add(figure, table.column(figure).numbers());
  return kept;
}

}  // namespace

Table join_participant_tables(const std::vector<std::pair<std::string, Table>>& named_tables,
                              const std::string& figure) {
  Table joined;
  for (const auto& entry : named_tables) {
    const std::string stem = std::filesystem::path(entry.first).stem().string();
    joined.append(prefix_errors_with_file(entry.first,
                                          [&] { return participant_columns(entry.second, stem, figure); }));
  }
  if (joined.rows() == 0)
    fail("there are no participants to test; score judgements that have a `participant` column");
  return joined;
}

Table run_significance_tests(const Table& participants, const std::string& figure) {
  const StudyFigures study(participants, figure);
  const Texts& conditions = study.conditions.names;
  std::vector<TestRow> rows;
  for (std::size_t index = 0; index < conditions.size(); ++index) {
    add_paired_tests(conditions[index], study.by_condition[index], rows);
  }
  for (const std::string& metric : study.metrics.names) add_independent_tests(metric, study, rows);
  for (std::size_t index = 0; index < conditions.size(); ++index) {
    rows.push_back({"anova", conditions[index], "", "", run_one_way_anova(study.by_condition[index].values)});
  }
  return make_tests_table(rows);
}

}  // namespace levelscope
