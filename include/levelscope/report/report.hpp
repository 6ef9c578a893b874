#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "levelscope/analysis/findings.hpp"
#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/metrics/registry.hpp"

namespace levelscope {

struct ReportOptions {
  /// By default the page is headed by the names or the number of the sets.
  std::string title;
  RunGrouping group_runs = RunGrouping::automatic;
  /// The won levels that simulated players play. By default at most as many as double the report's time.
  std::optional<int> max_simulated;
  EvaluationOptions evaluation;
};

/// `title`, `max_drawn`, `max_simulated` and `group_runs`.
Parameters list_parameters(ReportOptions& options);

struct Report {
  std::string html;  ///< One self-contained page.
  std::vector<Finding> findings;
  /// `measure`'s table with the caller's columns. Reference sets that the corpus lacks come last.
  Table metrics;
  PairRanking ranking;  ///< Over those rows.
};

/// Measures, plays and compares the sets, and draws the result. `reference` may be without sets.
Report report(const Corpus& corpus, const Corpus& reference = {}, const ReportOptions& options = {},
              const Context& context = {});

}  // namespace levelscope
