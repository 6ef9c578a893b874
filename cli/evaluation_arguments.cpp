#include "evaluation_arguments.hpp"

namespace levelscope::cli {

void EvaluationArguments::add_to(Command& command, EvaluationOptions& options) {
  command.option("--reference", reference, "Levels to compare with, such as the training data or yesterday's")
      .value_name("PATH");
  command.option("--join", joined_, "A table of your own metrics: set, level, then columns of numbers")
      .value_name("TABLE");
  command.under("Comparing sets").add_parameters(list_parameters(options.compare));
  add_pair_options(command, options.pairs);
  similarity_.add_to(command);
  add_read_options(command, read_);
  add_play_options(command, options.measure.play);
  common.add_to(command);
}

void EvaluationArguments::add_metrics_option(Command& command, EvaluationOptions& options) {
  command
      .option(
          "--metrics", options.measure.metrics,
          "Metrics and suites (see `list`) for the grid, the shifts and the energy distance; by default all "
          "that the game supports")
      .value_name("LIST")
      .comma_separated();
}

Outputs EvaluationArguments::open_outputs() const {
  similarity_.check();
  return Outputs(paths, reference, joined_, similarity_.inputs());
}

CorpusAndReference EvaluationArguments::read_inputs(EvaluationOptions& options,
                                                    const Context& context) const {
  if (!joined_.empty()) options.measure.joined = read_table(joined_, context);
  CorpusAndReference levels = read_with_reference(paths, reference, read_, context);
  options.compare.similarity = similarity_.options(levels.corpus, levels.reference, context);
  options.layout = make_input_layout(levels.corpus, paths, levels.reference, reference, read_);
  return levels;
}

DocumentOutput::DocumentOutput(Outputs& outputs, const std::filesystem::path& path, bool is_main)
    : format_(find_document_format(path)) {
  if (path.empty() && !is_main) return;
  outputs.claim(path.empty() ? "-" : path);
  if (format_) {
    file_.emplace(path);
  } else {
    table_.emplace(path);
  }
}

void DocumentOutput::write_table(const Table& table) {
  if (format_) write_text(format_table(table, *format_));
  if (table_) write_whole(*table_, table);
}

}  // namespace levelscope::cli
