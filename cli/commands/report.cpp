#include "levelscope/report/report.hpp"

#include "evaluation_arguments.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::cli {
namespace {

void log_findings(const std::vector<Finding>& findings, const Context& context) {
  for (const Finding& finding : findings) {
    if (!finding.figure.empty()) context.log_message(finding.figure + " " + finding.claim);
  }
}

struct ReportCommand {
  EvaluationArguments arguments;
  ReportOptions options;
  std::filesystem::path output;
  std::filesystem::path metrics_output;
  std::filesystem::path findings_output;

  int run() {
    Outputs outputs = arguments.open_outputs();
    auto page = outputs.page(output);
    if (!page) fail("-o needs the name of a file, such as report.html");
    DocumentOutput metrics(outputs, metrics_output, false);
    DocumentOutput findings(outputs, findings_output, false);
    const Context context = arguments.common.context();
    const CorpusAndReference levels = arguments.read_inputs(options.evaluation, context);
    const Report result = report(levels.corpus, levels.reference, options, context);

    write_whole(*page, result.html);
    metrics.write_table(result.metrics);
    findings.write_table(make_findings_table(result.findings));
    log_findings(result.findings, context);
    context.log_message(format_text("wrote {}; open it in a browser", output.string()));
    return 0;
  }
};

void define_report(Command& command) {
  const auto self = std::make_shared<ReportCommand>();
  command.option("PATH", self->arguments.paths, "Level files, or directories of them").required();
  command.option("-o,--output", self->output, "The page to write").value_name("F.html").required();
  command.option("--table", self->metrics_output, "Also write every level's metrics, as `measure` would")
      .value_name("FILE");
  command.option("--findings", self->findings_output, "Also write a row for each statement of the findings")
      .value_name("FILE");
  command.add_parameters(list_parameters(self->options));
  EvaluationArguments::add_metrics_option(command, self->options.evaluation);
  self->arguments.add_to(command, self->options.evaluation);
  command.examples({"levelscope report levels/ -o report.html",
                    "levelscope report generated/ --reference training/ -o report.html",
                    "levelscope report levels/ --join ratings.csv --fitness fun -o report.html"});
  command.on_run([self] { return self->run(); });
}

const Registration kReport("report", "Write one page that shows what a generator makes", define_report);

}  // namespace
}  // namespace levelscope::cli
