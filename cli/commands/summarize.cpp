#include "levelscope/analysis/summarize.hpp"

#include <memory>

#include "evaluation_arguments.hpp"

namespace levelscope::cli {
namespace {

struct SummarizeCommand {
  EvaluationArguments arguments;
  SummarizeOptions options;
  std::filesystem::path output;
  std::filesystem::path tests_output;

  [[nodiscard]] int run() {
    Outputs outputs = arguments.open_outputs();
    DocumentOutput results(outputs, output, true);
    DocumentOutput tests(outputs, tests_output, false);
    const Context context = arguments.common.context();
    CorpusAndReference levels = arguments.read_inputs(options.evaluation, context);
    const MethodSummary summary = summarize(std::move(levels.corpus), levels.reference, options, context);

    tests.write_table(summary.make_tests_table());
    if (const std::optional<DocumentFormat> format = results.get_format()) {
      results.write_text(format_summary(summary, *format));
    } else {
      results.write_table(summary.table());
    }
    return 0;
  }
};

void define_summarize(Command& command) {
  const auto self = std::make_shared<SummarizeCommand>();
  command
      .option("DIR", self->arguments.paths,
              "Holds the levels as METHOD/RUN/..., or as METHOD/... for one run each")
      .required();
  command.option("-o,--output", self->output, kDocumentOutputHelp).value_name("FILE");
  command
      .option("--tests", self->tests_output, "Also write the effect size and p-value of each pair of methods")
      .value_name("FILE");
  command
      .option("--metrics", self->options.metrics,
              "What to summarize: metrics and suites (see `list`), scores of whole runs such as won or "
              "diversity, "
              "and `default`")
      .value_name("LIST")
      .comma_separated();
  self->arguments.add_to(command, self->options.evaluation);
  command.examples({"levelscope summarize runs/",
                    "levelscope summarize runs/ --reference training/ -o results.tex --tests tests.csv",
                    "levelscope summarize runs/ --metrics won,leniency,range_coverage -o results.md"});
  command.on_run([self] { return self->run(); });
}

const Registration kSummarize("summarize",
                              "Write a results table of methods by metrics, with intervals and tests",
                              define_summarize);

}  // namespace
}  // namespace levelscope::cli
