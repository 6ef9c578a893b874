#include "levelscope/analysis/control.hpp"

#include <memory>

#include "evaluation_arguments.hpp"
#include "levelscope/sweep/sweep.hpp"

namespace levelscope::cli {
namespace {

struct ControlCommand {
  Paths paths;
  std::filesystem::path table;
  std::filesystem::path joined;
  std::vector<std::string> targets;
  std::filesystem::path output;
  std::filesystem::path confusion_output;
  std::filesystem::path levels_output;
  ControlOptions options;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() {
    for (const std::string& text : targets) options.targets.push_back(parse_control_target(text));
    Outputs outputs(paths, table, joined);
    DocumentOutput accuracy(outputs, output, true);
    DocumentOutput confusion(outputs, confusion_output, false);
    DocumentOutput levels(outputs, levels_output, false);
    const Context context = common.context();
    if (!joined.empty()) options.measure.joined = read_table(joined, context);
    const Corpus corpus = read_levels(paths, read, context);
    const Table requests =
        table.empty() ? Table() : align_table_with_samples(read_table(table, context), corpus, context);
    const ControlResult result = control(corpus, requests, options, context);

    confusion.write_table(result.confusion);
    levels.write_table(result.levels);
    accuracy.write_table(result.accuracy);
    return 0;
  }
};

void define_control(Command& command) {
  const auto self = std::make_shared<ControlCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  command
      .option("--target", self->targets,
              "A metric or a kind of object, the field or column that requests it, and perhaps its bands; "
              "may be repeated")
      .value_name("METRIC=COLUMN[:BANDS]")
      .required();
  command
      .option(
          "--table", self->table,
          "The requests, if they are no fields of the records: a column `level`, `file` or `set`, and others")
      .value_name("FILE");
  command.option("--join", self->joined, "A table of your own metrics: set, level, then columns of numbers")
      .value_name("TABLE");
  command.option("-o,--output", self->output, kDocumentOutputHelp).value_name("FILE");
  command
      .option("--confusion", self->confusion_output, "Also write the confusion matrix, a row for each cell")
      .value_name("FILE");
  command.option("--levels", self->levels_output, "Also write what each level was asked for and achieved")
      .value_name("FILE");
  add_read_options(command, self->read);
  add_play_options(command, self->options.measure.play);
  self->common.add_to(command);
  command.examples(
      {"levelscope control answers.jsonl --target pipes=prompt:no=0,some=1..3,many=4..",
       "levelscope control levels/ --table asked.csv --target gap_share=gaps:low,high --confusion c.csv"});
  command.on_run([self] { return self->run(); });
}

const Registration kControl("control",
                            "Write how often a generator made what its prompt or condition asked for",
                            define_control);

}  // namespace
}  // namespace levelscope::cli
