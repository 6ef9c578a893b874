#pragma once

#include "levelscope/core/parameter.hpp"
#include "levelscope/games/play.hpp"

// `study difficulty`: how well metrics predict people's ratings or results.

namespace levelscope {

struct DifficultyStudyOptions {
  /// By default `difficulty`, `rating` or `failure_rate`; else the share of failures from `won`,
  /// `completion_rate`, or `solves` and `plays`.
  std::string column;
  std::string group;  ///< Empty for ten seeded folds.
  /// Metrics, `steps`, or columns of the ratings.
  std::vector<std::string> terms;
  PlayOptions play;
};
/// Those of `play` are not included.
Parameters list_parameters(DifficultyStudyOptions& options);

struct DifficultyStudy {
  /// `predictor, spearman, low, high, weight, level_count`: a row for each term, then `fitted`, which is
  /// cross-validated.
  Table scores;
  /// `set, level, observed, fitted` for every level. Those that are not won have no `fitted`.
  Table predictions;
};

/// `ratings` has `level`, `set` where names repeat, and any number of rows for a level, which are averaged.
DifficultyStudy study_difficulty(const Corpus& corpus, const Table& ratings,
                                 const DifficultyStudyOptions& options = {}, const Context& context = {});

}  // namespace levelscope
