// `difficulty` and `study difficulty`.

#include "levelscope/study/difficulty.hpp"

#include "input.hpp"
#include "levelscope/metrics/difficulty.hpp"
#include "study_options.hpp"

namespace levelscope::cli {
namespace {

struct DifficultyCommand {
  Paths paths;
  std::filesystem::path output;
  std::filesystem::path failures_file;
  std::filesystem::path jumps_file;
  ReadOptions read;
  PlayOptions play_options;
  CommonOptions common;

  [[nodiscard]] int run() const {
    Outputs outputs(paths);
    TableOutput table = outputs.main_table(output);
    std::optional<TableOutput> failures = outputs.table(failures_file);
    std::optional<TableOutput> jumps = outputs.table(jumps_file);
    const Context context = common.context();
    const DifficultyTables tables =
        estimate_difficulty(read_levels(paths, read, context), play_options, context);
    write_whole(table, tables.levels);
    if (failures) write_whole(*failures, tables.failures);
    if (jumps) write_whole(*jumps, tables.jumps);
    return 0;
  }
};

void define_difficulty(Command& command) {
  const auto self = std::make_shared<DifficultyCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  add_table_output(command, self->output);
  command.option("--failures", self->failures_file, "Also write the cells in which players fail")
      .value_name("FILE");
  command.option("--jumps", self->jumps_file, "Also write each jump's timing margin").value_name("FILE");
  add_read_options(command, self->read);
  add_play_options(command, self->play_options);
  self->common.add_to(command);
  command.examples({"levelscope difficulty levels/ -o difficulty.csv",
                    "levelscope difficulty levels/ --skill novice --failures failures.csv"});
  command.on_run([self] { return self->run(); });
}

const Registration kDifficulty("difficulty",
                               "Say how hard simulated players find each level, and where they fail",
                               define_difficulty);

struct DifficultyStudyCommand {
  Paths paths;
  std::filesystem::path ratings_file;
  std::filesystem::path output;
  std::filesystem::path predictions_file;
  DifficultyStudyOptions options;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() const {
    Outputs outputs(paths, ratings_file);
    TableOutput table = outputs.main_table(output);
    std::optional<TableOutput> predictions = outputs.table(predictions_file);
    const Context context = common.context();
    const Table ratings = read_table(ratings_file, context);
    const DifficultyStudy study =
        study_difficulty(read_levels(paths, read, context), ratings, options, context);
    write_whole(table, study.scores);
    if (predictions) write_whole(*predictions, study.predictions);
    return 0;
  }
};

}  // namespace

void define_study_difficulty(Command command) {
  const auto self = std::make_shared<DifficultyStudyCommand>();
  command.option("RATINGS", self->ratings_file, "A table with a row for each level, rating or play")
      .required();
  command.option("--levels", self->paths, "Level files, or directories of them")
      .value_name("PATH")
      .many()
      .required();
  add_table_output(command, self->output);
  command.option("--predictions", self->predictions_file, "Also write the fitted value of every level")
      .value_name("FILE");
  command.add_parameters(list_parameters(self->options));
  add_read_options(command, self->read);
  add_play_options(command, self->options.play);
  self->common.add_to(command);
  command.examples({"levelscope study difficulty plays.csv --levels levels/ --group author"});
  command.on_run([self] { return self->run(); });
}

}  // namespace levelscope::cli
