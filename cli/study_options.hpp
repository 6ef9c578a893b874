#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common.hpp"
#include "levelscope/study/judgements.hpp"

// What the subcommands of `study` share.
namespace levelscope::cli {

/// JUDGEMENTS, --levels, and the options that say how both are read.
class JudgementArguments {
 public:
  /// Returns --levels, for the commands that require it.
  Option add_to(Command& command);
  [[nodiscard]] Judgements judgements(const Context& context) const;
  /// Without sets if --levels was not given.
  [[nodiscard]] Corpus levels(const Context& context) const;
  [[nodiscard]] Paths inputs() const;

 private:
  Paths files_;
  Paths levels_;
  JudgementOptions options_;
  ReadOptions read_;
};

/// In study_analysis.cpp: embed, score, test, fit and explain.
void define_study_analysis(Command& study);
/// In difficulty.cpp.
void define_study_difficulty(Command command);

}  // namespace levelscope::cli
