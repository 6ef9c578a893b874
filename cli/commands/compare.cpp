#include <unistd.h>

#include "evaluation_arguments.hpp"
#include "levelscope/core/error.hpp"

namespace levelscope::cli {
namespace {

Table drop_interval_columns(const Table& table) {
  Table values;
  for (const Column& column : table.columns()) {
    if (!column.name.ends_with("_low") && !column.name.ends_with("_high")) values.add(column);
  }
  return values;
}

struct CompareCommand {
  EvaluationArguments arguments;
  EvaluationOptions options;
  std::filesystem::path output;
  std::filesystem::path levels_output;
  std::filesystem::path shifts_output;
  bool includes_reference = false;

  [[nodiscard]] int run() {
    if (!shifts_output.empty() && arguments.reference.empty())
      fail("--shifts needs a --reference to be shifted from");
    Outputs outputs = arguments.open_outputs();
    DocumentOutput sets(outputs, output, true);
    DocumentOutput levels(outputs, levels_output, false);
    DocumentOutput shifts(outputs, shifts_output, false);
    const Context context = arguments.common.context();
    const auto [corpus, reference] = arguments.read_inputs(options, context);
    const Comparison comparison = compare(corpus, reference, options, context);

    if (!levels_output.empty()) levels.write_table(comparison.make_levels_table(corpus, reference));
    shifts.write_table(comparison.make_shifts_table());
    if (output.empty() && isatty(STDOUT_FILENO) != 0) {
      sets.write_table(drop_interval_columns(comparison.table(includes_reference)));
      print("\n-o FILE or a pipe also gets the 95% intervals.\n");
    } else {
      sets.write_table(comparison.table(includes_reference));
    }
    return 0;
  }
};

void define_compare(Command& command) {
  const auto self = std::make_shared<CompareCommand>();
  command.option("PATH", self->arguments.paths, "Directories of levels, a set each").required();
  command.option("-o,--output", self->output, kDocumentOutputHelp).value_name("FILE");
  command
      .option("--levels", self->levels_output,
              "Write a row per level here: what it duplicates, its nearest reference level, what it copies")
      .value_name("FILE");
  command.option("--shifts", self->shifts_output, "Write each metric's shift from the reference here")
      .value_name("FILE");
  command.flag("--include-reference", self->includes_reference,
               "Add a row for each set of the reference, with its own diversity");
  EvaluationArguments::add_metrics_option(command, self->options);
  self->arguments.add_to(command, self->options);
  command.examples(
      {"levelscope compare old/ new/",
       "levelscope compare generated/ --reference originals/ --levels copies.csv --shifts shifts.csv",
       "levelscope compare levels/ --metric tile_patterns_3x3 --sample-size 200 -o sets.csv"});
  command.on_run([self] { return self->run(); });
}

const Registration kCompare("compare", "Write each set's diversity, distance from a reference, and copying",
                            define_compare);

}  // namespace
}  // namespace levelscope::cli
