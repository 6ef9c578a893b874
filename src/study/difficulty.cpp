#include "levelscope/study/difficulty.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "levelscope/core/error.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/io/level_names.hpp"
#include "levelscope/metrics/measure.hpp"
#include "levelscope/stats/ranks.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

using Rows = std::vector<std::size_t>;

constexpr std::size_t kMinRatedLevelCount = 10;

Numbers read_outcomes(const Column& column) {
  if (column.is_numeric()) return column.numbers();
  Numbers outcomes;
  for (std::size_t row = 0; row < column.size(); ++row) {
    const std::string word = to_lower_case(trim(column.text(row)));
    const bool is_won = word == "true" || word == "yes";
    if (!is_won && word != "false" && word != "no" && !word.empty())
      fail("the column '{}' has {:?} in data row {}, expected 1, 0, true or false", column.name, word,
           row + 1);
    outcomes.push_back(word.empty() ? kMissing : is_won ? 1 : 0);
  }
  return outcomes;
}

/// By row of the ratings; higher is harder.
Numbers read_observations(const Table& ratings, const std::string& name, const Context& context) {
  if (!name.empty()) return ratings.column(name).numbers();
  for (const char* candidate : {"difficulty", "rating", "failure_rate"}) {
    if (ratings.find(candidate) == nullptr) continue;
    context.log_message(format_text("predicting the column '{}', taking higher as harder", candidate));
    return ratings.column(candidate).numbers();
  }
  const Column* successes = ratings.find("solves");
  const Column* plays = successes != nullptr ? ratings.find("plays") : nullptr;
  if (plays == nullptr)
    successes = ratings.find("won") != nullptr ? ratings.find("won") : ratings.find("completion_rate");
  if (successes == nullptr) {
    fail(
        "the ratings have no column difficulty, rating, failure_rate, won, completion_rate, or solves and "
        "plays; "
        "name one of {} with `column=`",
        join(ratings.names()));
  }
  context.log_message(
      format_text("predicting the share of plays that fail, from the column '{}'", successes->name));
  Numbers shares = read_outcomes(*successes);
  for (std::size_t row = 0; row < shares.size(); ++row) {
    shares[row] = 1 - (shares[row] / (plays != nullptr ? plays->numbers()[row] : 1));
    if (!is_missing(shares[row]))
      require_within(format_text("the share of failures in data row {}", row + 1), shares[row], 0, 1);
  }
  return shares;
}

/// For each level, its rows of the ratings.
std::vector<Rows> match_ratings(const Table& ratings, const Corpus& corpus, const Context& context) {
  std::map<std::string, Rows> rows_by_name;
  for (const auto [row, name] : list_level_names(ratings) | std::views::enumerate)
    rows_by_name[name].push_back(row);
  const auto names = rows_by_name | std::views::keys | std::ranges::to<Texts>();
  std::vector<Rows> rows;
  std::size_t matched_count = 0;
  for (const std::optional<std::size_t> name : find_own_rows_of_levels(names, corpus.levels())) {
    rows.push_back(name ? rows_by_name[names[*name]] : Rows());
    matched_count += rows.back().size();
  }
  if (matched_count < ratings.rows())
    context.log_message(format_text("left out {} of the ratings for naming no level here",
                                    format_count(ratings.rows() - matched_count, "row")));
  return rows;
}

Numbers select_values(const Numbers& values, const Rows& rows) {
  return rows | std::views::transform([&](std::size_t row) { return values[row]; }) |
         std::ranges::to<Numbers>();
}

Numbers average_by_level(const Numbers& values, const std::vector<Rows>& rows_of_levels) {
  return rows_of_levels |
         std::views::transform([&](const Rows& rows) { return mean(select_values(values, rows)); }) |
         std::ranges::to<Numbers>();
}

/// A column for each term. Measured ones are missing unless the level is won.
std::vector<Column> measure_terms(const Corpus& corpus, const Table& ratings,
                                  const std::vector<Rows>& rows_of_levels,
                                  const DifficultyStudyOptions& options, const Context& context) {
  const std::vector<GamePtr> games = list_games(corpus);
  const std::vector<Metric> known = list_all_metrics(games);
  std::vector<Metric> metrics;
  std::vector<Column> joined;
  for (const std::string& term :
       options.terms.empty() ? Texts{"difficulty", "steps", "search_effort"} : options.terms) {
    if (term == "steps") {
      metrics.push_back({.name = term, .compute = [](MetricContext& metric_context) {
                           return metric_context.get_solve_result().step_count;
                         }});
    } else if (ratings.find(term) != nullptr && !std::ranges::contains(known, term, &Metric::name)) {
      joined.push_back({term, average_by_level(ratings.column(term).numbers(), rows_of_levels)});
    } else {
      metrics.append_range(select_metrics({term}, games, options.play));
    }
  }
  for (Metric& metric : metrics) {
    metric.compute = [compute = metric.compute](MetricContext& metric_context) {
      const bool is_lost =
          metric_context.get_model() != nullptr && metric_context.get_solve_result().verdict != Verdict::won;
      return is_lost ? kMissing : compute(metric_context);
    };
  }
  std::vector<Column> terms = measure(corpus, metrics, options.play, context).columns() |
                              std::views::drop(2) | std::ranges::to<std::vector>();
  terms.append_range(joined);
  return terms;
}

/// A column for each term, standardised over `rows`. Terms that are positive and exceed 1, such as counts,
/// are logarithms.
Eigen::MatrixXd make_design_matrix(const std::vector<Column>& terms, const Rows& rows) {
  Eigen::MatrixXd design(terms.front().size(), terms.size());
  for (const auto [index, term] : terms | std::views::enumerate) {
    Numbers values = term.numbers();
    const Summary range = summarize(values);
    if (range.min >= 0 && range.max > 1) {
      for (double& value : values) value = std::log(value + (range.min > 0 ? 0 : 1));
    }
    const Numbers fitted = select_values(values, rows);
    const double center = mean(fitted);
    const double spread = compute_standard_deviation(fitted);
    for (const auto [row, value] : values | std::views::enumerate)
      design(row, index) = (value - center) / (spread > 0 ? spread : 1);
  }
  return design;
}

/// Least squares on `rows`, with a slight ridge so that correlated terms stay solvable.
Eigen::VectorXd fit_weights(const Eigen::MatrixXd& design, const Numbers& observed, const Rows& rows) {
  Eigen::MatrixXd terms = design(rows, Eigen::all);
  terms.rowwise() -= terms.colwise().mean().eval();
  const Numbers targets = select_values(observed, rows);
  const Eigen::MatrixXd normal =
      (terms.transpose() * terms) + Eigen::MatrixXd::Identity(terms.cols(), terms.cols());
  return normal.ldlt().solve(terms.transpose() *
                             Eigen::Map<const Eigen::VectorXd>(targets.data(), std::ssize(targets)));
}

/// Each fold's index of the terms has mean 0 and variance 1 over all levels. A fitted offset and scale would
/// rank the held-out group against the others by what the rest of the data lacks.
Numbers cross_validate(const Eigen::MatrixXd& design, const Numbers& observed, const Rows& rows,
                       const Texts& folds) {
  std::map<std::string, Rows> rows_by_fold;
  for (const std::size_t row : rows) rows_by_fold[folds[row]].push_back(row);
  if (rows_by_fold.size() < 2)
    fail("`group=` has one value, so no group can be held out; name another column");
  Numbers predictions(observed.size(), kMissing);
  for (const Rows& held_out : rows_by_fold | std::views::values) {
    Rows training;
    std::ranges::set_difference(rows, held_out, std::back_inserter(training));
    const Eigen::VectorXd index = design * fit_weights(design, observed, training);
    const double norm = index(rows).norm();
    for (const std::size_t row : held_out)
      predictions[row] = norm > 0 ? index(static_cast<Eigen::Index>(row)) / norm : 0;
  }
  return predictions;
}

Texts assign_folds(const Table& ratings, const std::vector<Rows>& rows_of_levels, const Rows& rows,
                   const std::string& group, std::uint64_t seed) {
  constexpr std::size_t kFoldCount = 10;
  Rows order = rows;
  Random(seed).shuffle(order);
  Texts folds(rows_of_levels.size());
  for (const auto [position, row] : order | std::views::enumerate)
    folds[row] = group.empty() ? std::to_string(position % kFoldCount)
                               : ratings.column(group).text(rows_of_levels[row].front());
  return folds;
}

/// Spearman's rho, and its 95% percentile bootstrap interval over levels.
std::array<double, 3> score_predictor(const Numbers& predicted, const Numbers& observed, const Rows& rows,
                                      std::uint64_t seed) {
  constexpr std::size_t kResampleCount = 1000;
  const auto correlate = [&](const Rows& sample) {
    return spearman(select_values(predicted, sample), select_values(observed, sample));
  };
  Random random(seed);
  Numbers scores;
  for (Rows sample(rows.size()); const auto _ : std::views::iota(0UZ, kResampleCount)) {
    std::ranges::generate(sample, [&] { return rows[random.below(rows.size())]; });
    if (const double score = correlate(sample); !is_missing(score)) scores.push_back(score);
  }
  if (scores.empty()) return {kMissing, kMissing, kMissing};
  std::ranges::sort(scores);
  const std::size_t tail = scores.size() / 40;
  return {correlate(rows), scores[tail], scores[scores.size() - 1 - tail]};
}

}  // namespace

Parameters list_parameters(DifficultyStudyOptions& options) {
  return {
      {"column", "The column to predict, in which higher is harder; by default one that is known by its name",
       &options.column, "NAME"},
      {"group", "Hold out each value of this column in turn, such as the author; by default ten random folds",
       &options.group, "NAME"},
      {"terms",
       "The predictors: metrics, `steps`, or columns of the ratings; by default difficulty, steps and "
       "search_effort",
       &options.terms, "LIST"}};
}

DifficultyStudy study_difficulty(const Corpus& corpus, const Table& ratings,
                                 const DifficultyStudyOptions& options, const Context& context) {
  const std::vector<Rows> rows_of_levels = match_ratings(ratings, corpus, context);
  const Numbers observed =
      average_by_level(read_observations(ratings, options.column, context), rows_of_levels);
  std::vector<Column> terms = measure_terms(corpus, ratings, rows_of_levels, options, context);
  Rows rows;
  std::size_t rated_count = 0;
  for (std::size_t row = 0; row < observed.size(); ++row) {
    if (is_missing(observed[row])) continue;
    ++rated_count;
    if (std::ranges::none_of(terms, [&](const Column& term) { return is_missing(term.numbers()[row]); }))
      rows.push_back(row);
  }
  if (rows.size() < kMinRatedLevelCount) {
    fail("{} of the {} with ratings are won and have every term, and at least {} are needed", rows.size(),
         format_count(rated_count, "level"), kMinRatedLevelCount);
  }
  if (rows.size() < rated_count)
    context.log_message(format_text("left out {} for not being won or lacking a term",
                                    format_count(rated_count - rows.size(), "rated level")));

  const Eigen::MatrixXd design = make_design_matrix(terms, rows);
  const Eigen::VectorXd weights = fit_weights(design, observed, rows);
  const Eigen::VectorXd fitted = (design * weights).array() + mean(select_values(observed, rows));
  terms.push_back(
      {"fitted", cross_validate(design, observed, rows,
                                assign_folds(ratings, rows_of_levels, rows, options.group, context.seed))});

  DifficultyStudy study{.predictions = make_level_table(corpus)};
  study.predictions.add("observed", observed);
  study.predictions.add("fitted", Numbers(fitted.begin(), fitted.end()));
  const auto scores = terms | std::views::transform([&](const Column& term) {
                        return score_predictor(term.numbers(), observed, rows, context.seed);
                      }) |
                      std::ranges::to<std::vector>();
  study.scores.add("predictor", terms, &Column::name);
  for (const auto [index, name] : std::array{"spearman", "low", "high"} | std::views::enumerate)
    study.scores.add(name, scores, [&](const auto& score) { return score[index]; });
  Numbers weight_column(weights.begin(), weights.end());
  weight_column.push_back(kMissing);
  study.scores.add("weight", std::move(weight_column));
  study.scores.add("level_count", Numbers(terms.size(), static_cast<double>(rows.size())));
  return study;
}

}  // namespace levelscope
