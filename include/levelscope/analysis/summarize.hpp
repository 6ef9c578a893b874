#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "levelscope/analysis/evaluation.hpp"
#include "levelscope/stats/two_sample.hpp"

// The `summarize` command: methods by metrics, over runs.
namespace levelscope {

inline constexpr double kSummarySignificanceLevel = 0.05;

/// One metric of one method.
struct MethodScore {
  /// The mean over runs, with Student's interval across them; of a single run, its interval across levels.
  Estimate estimate;
  std::size_t run_count = 0;    ///< That have a value.
  std::size_t level_count = 0;  ///< That the value rests on, in all runs.

  /// The standard error that tests use. Across runs it is at least what sampling their levels causes.
  double test_error = kMissing;
  /// Of a single run of independent levels: each level's value, if the metric has one.
  Numbers level_values;
  bool is_share = false;
};

/// `metric` is a column of Evaluation::table, or one of list_summary_metrics.
MethodScore score_method(const Evaluation& evaluation, const Method& method, const std::string& metric);

struct ScoreTest {
  double effect = kMissing;  ///< Hedges' g of a minus b, over runs; over levels if both have one run.
  TailProbabilities p;
};
ScoreTest test_scores(const MethodScore& a, const MethodScore& b, std::uint64_t seed);

/// The metrics of whole runs.
Texts list_summary_metrics();
/// 1 if higher values of a metric or column are better, -1 if lower ones are, and 0 if that is a matter of
/// taste.
int get_preferred_sign(std::string_view metric);

struct MethodSummary {
  struct PairTest {
    std::size_t metric = 0;
    std::size_t a = 0;  ///< Indices of methods.
    std::size_t b = 0;
    double effect = kMissing;
    double p = kMissing;
    double p_adjusted = kMissing;  ///< By Holm's method, over all tests of the summary.
  };

  Texts methods;
  std::vector<std::size_t> run_counts;  ///< By method.
  Texts metrics;
  std::vector<std::vector<MethodScore>> scores;  ///< By metric, then by method.
  std::vector<PairTest> tests;
  Texts notes;  ///< What a caption should say besides.

  /// The method that is significantly better than every other, if there is one.
  [[nodiscard]] std::optional<std::size_t> find_best_method(std::size_t metric) const;
  /// `method, metric, mean, low, high, run_count, level_count`.
  [[nodiscard]] Table table() const;
  /// `metric, a, b, effect, p, p_adjusted`.
  [[nodiscard]] Table make_tests_table() const;
};

/// What a paper's evaluation needs, as far as the evaluation has it.
Texts list_default_summary_metrics(const Evaluation& evaluation);
/// Without the tests.
MethodSummary score_methods(const Evaluation& evaluation, const std::vector<Method>& methods,
                            const Texts& metrics);

struct SummarizeOptions {
  /// Those of list_summary_metrics, metrics and suites of `measure`, and "default". The caller's own metrics
  /// and joined columns are added.
  std::vector<std::string> metrics;
  EvaluationOptions evaluation;
};

/// The sets in one directory are the runs of one method; see InputLayout.
MethodSummary summarize(Corpus corpus, const Corpus& reference = {}, SummarizeOptions options = {},
                        const Context& context = {});

}  // namespace levelscope
