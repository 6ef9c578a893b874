#include "levelscope/analysis/check.hpp"

#include "evaluation_arguments.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/defects.hpp"

namespace levelscope::cli {
namespace {

struct CheckCommand {
  EvaluationArguments arguments;
  CheckOptions options;
  std::filesystem::path output;
  std::filesystem::path summary_output;
  std::filesystem::path defects_output;
  std::filesystem::path junit_output;

  [[nodiscard]] int run() {
    if (junit_output.empty() && to_lower_case(output.extension().string()) == ".xml")
      std::swap(output, junit_output);
    Outputs outputs = arguments.open_outputs();
    DocumentOutput faults(outputs, output, true);
    DocumentOutput summary(outputs, summary_output, false);
    DocumentOutput defects(outputs, defects_output, false);
    auto junit = outputs.file(junit_output, {".xml"});
    const Context context = arguments.common.context();
    const CorpusAndReference levels = arguments.read_inputs(options.evaluation, context);
    const CheckResult result = check(levels.corpus, levels.reference, options, context);

    summary.write_table(result.summary);
    if (!defects_output.empty()) defects.write_table(make_defects_table(levels.corpus, context));
    if (junit) write_whole(*junit, format_junit(result));
    faults.write_table(result.faults);
    for (std::size_t row = 0; row < result.summary.rows(); ++row) {
      const auto cell = [&](const char* name) { return result.summary.column(name).text(row); };
      context.log_message(format_text("{}  {}: {} ({})", cell("result") == "pass" ? "pass" : "FAIL",
                                      cell("set"), cell("rule"), cell("detail")));
    }
    return result.passed ? 0 : 1;
  }
};

void define_check(Command& command) {
  const auto self = std::make_shared<CheckCommand>();
  command
      .option("PATH", self->arguments.paths,
              "Level files, or directories of them; each set must meet each rule")
      .required();
  command
      .option("--require", self->options.require,
              "Rules on any column of measure, play or compare: \"won\", \"99% won\", \"no COLUMN\", "
              "\"COLUMN >= 3\", \"at most 5% COLUMN > 1\", \"mean COLUMN >= reference - 10%\", "
              "\"no regressions\", \"won not significantly worse\"")
      .value_name("RULE")
      .many()
      .required();
  command.add_parameters(list_parameters(self->options));
  command.option("-o,--output", self->output, kDocumentOutputHelp).value_name("FILE");
  command.option("--summary", self->summary_output, "Also write a row per set and rule").value_name("FILE");
  command.option("--defects", self->defects_output, "Also write a row per defect, with its column and row")
      .value_name("FILE");
  command.option("--junit", self->junit_output, "Also write JUnit XML, with a test case per set and rule")
      .value_name("F.xml");
  EvaluationArguments::add_metrics_option(command, self->options.evaluation);
  self->arguments.add_to(command, self->options.evaluation);
  command.examples(
      {R"(levelscope check levels/ --require "99% won, no broken pipes")",
       R"(levelscope check mazes/ --game maze --require won "path_length >= 20" -o faults.csv)",
       R"(levelscope check new/ --reference old/ --require "no regressions" --junit levels.xml)",
       R"(levelscope check today/ --reference yesterday/ --require "won not significantly worse")"});
  command.on_run([self] { return self->run(); });
}

const Registration kCheck("check", "Gate a build: list the levels that break a rule, and exit with 1",
                          define_check);

}  // namespace
}  // namespace levelscope::cli
