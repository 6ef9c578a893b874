#pragma once

#include <string>
#include <vector>

#include "levelscope/analysis/evaluation.hpp"
#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/games/play.hpp"

namespace levelscope {

struct CheckOptions {
  /// Such as "99% won", "no broken pipes" or "mean leniency >= 0.2"; see docs/check.md. Commas part several.
  std::vector<std::string> require;
  /// The probability with which the "not significantly" rules, taken together, fail an unchanged generator.
  double alpha = 0.05;
  EvaluationOptions evaluation;
};

/// `alpha` alone.
Parameters list_parameters(CheckOptions& options);

struct CheckResult {
  bool passed = true;
  /// A row per set and rule: `set, rule, result, value, detail`. The result is `pass` or `fail`.
  Table summary;
  /// A row per level at fault in a rule that failed: `set, level, rule, value, detail`. The level is empty
  /// where the fault is the whole set's.
  Table faults;
};

/// Holds each set to each rule. `reference` may be without sets. Throws Error on a rule that is malformed or
/// names no column, before any level is played.
CheckResult check(const Corpus& corpus, const Corpus& reference, const CheckOptions& options,
                  const Context& context = {});

}  // namespace levelscope
