#include "levelscope/analysis/diff.hpp"

#include <memory>

#include "evaluation_arguments.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::cli {
namespace {

struct DiffCommand {
  std::filesystem::path old_path;
  std::filesystem::path new_path;
  std::filesystem::path output;
  std::filesystem::path page_output;
  EvaluationOptions options;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() {
    if (page_output.empty() && to_lower_case(output.extension().string()).starts_with(".htm"))
      std::swap(output, page_output);
    Outputs outputs(old_path, new_path);
    DocumentOutput table(outputs, output, true);
    auto page = outputs.page(page_output);
    const Context context = common.context();
    const auto [old_levels, new_levels] = read_with_reference({old_path}, {new_path}, read, context);
    options.layout = make_input_layout(new_levels, {new_path}, old_levels, {old_path}, read);
    const Diff result = diff(old_levels, new_levels, options, context);

    if (page) write_whole(*page, make_diff_page(result, context));
    table.write_table(result.table());
    context.log_message(result.format_totals());
    return 0;
  }
};

void define_diff(Command& command) {
  const auto self = std::make_shared<DiffCommand>();
  command.option("OLD", self->old_path, "The levels before: a directory, an archive or a file").required();
  command.option("NEW", self->new_path, "The levels after, with the same names").required();
  command.option("-o,--output", self->output, kDocumentOutputHelp).value_name("FILE");
  command.option("--page", self->page_output, "Also write a page that shows each level before and after")
      .value_name("F.html");
  add_read_options(command, self->read);
  add_play_options(command, self->options.measure.play);
  self->common.add_to(command);
  command.examples({"levelscope diff old/ new/", "levelscope diff old/ new/ --page diff.html -o changes.md"});
  command.on_run([self] { return self->run(); });
}

const Registration kDiff("diff", "List the levels that were broken, fixed or changed between two versions",
                         define_diff);

}  // namespace
}  // namespace levelscope::cli
