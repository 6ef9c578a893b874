#include "levelscope/metrics/measure.hpp"

#include "common.hpp"
#include "input.hpp"

namespace levelscope::cli {
namespace {

struct MeasureCommand {
  Paths paths;
  std::vector<std::string> metrics;
  std::filesystem::path output;
  std::filesystem::path joined;
  ReadOptions read;
  PlayOptions play_options;
  CommonOptions common;

  [[nodiscard]] int run() const {
    TableOutput table = Outputs(paths, joined).main_table(output);
    const Context context = common.context();
    const auto write_rows = [&](Table rows, const Corpus& corpus) {
      append_field_columns(rows, corpus);
      table.write(rows);
    };
    if (joined.empty()) {
      stream_levels(paths, read, context, [&](const Corpus& batch, const std::vector<GamePtr>& games) {
        write_rows(measure(batch, select_metrics(metrics, games, play_options), play_options, context),
                   batch);
      });
    } else {  // Which level a row names depends on the names of all levels, so they are not streamed.
      const MeasureOptions options{
          .metrics = metrics, .play = play_options, .joined = read_table(joined, context)};
      const Corpus corpus = read_levels(paths, read, context);
      write_rows(measure(corpus, options, context), corpus);
    }
    table.finish();
    return 0;
  }
};

void define_measure(Command& command) {
  const auto self = std::make_shared<MeasureCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  command
      .option("--metrics", self->metrics,
              "Metrics and suites (see `list`); by default all that the game supports")
      .value_name("LIST")
      .comma_separated();
  command.option("--join", self->joined, "A table of your own metrics: set, level, then columns of numbers")
      .value_name("TABLE");
  add_table_output(command, self->output);
  add_read_options(command, self->read);
  add_play_options(command, self->play_options);
  self->common.add_to(command);
  command.examples({"levelscope measure levels/ -o metrics.csv",
                    "levelscope measure levels/ --metrics structure,playability",
                    "levelscope measure levels/ --metrics withington --agent baumgarten --time-limit 20"});
  command.on_run([self] { return self->run(); });
}

const Registration kMeasure("measure", "Write a row of metrics for each level", define_measure);

}  // namespace
}  // namespace levelscope::cli
