#include "study_options.hpp"

#include "input.hpp"

namespace levelscope::cli {

Option JudgementArguments::add_to(Command& command) {
  command
      .option("JUDGEMENTS", files_,
              "Tables of reference, chosen, other and optionally participant, condition; or N x 3 indices in "
              ".npy or .npz; or directories of them")
      .required();
  const Option levels = command.option("--levels", levels_, "The levels that were judged").value_name("PATH");
  command.option("--condition", options_.condition, "Use only this condition").value_name("NAME");
  command
      .option("--max-failed-checks", options_.max_failed_checks,
              "Leave out participants who failed more check questions than this")
      .value_name("N")
      .range(0, 1e6);
  add_read_options(command, read_);
  return levels;
}

Judgements JudgementArguments::judgements(const Context& context) const {
  return collect_judgements(read_judgement_files(files_, context), options_, context);
}

Corpus JudgementArguments::levels(const Context& context) const {
  return levels_.empty() ? Corpus() : read_levels(levels_, read_, context);
}

Paths JudgementArguments::inputs() const {
  Paths all = files_;
  all.insert(all.end(), levels_.begin(), levels_.end());
  return all;
}

}  // namespace levelscope::cli
