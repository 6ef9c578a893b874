
#include <map>

#include "common.hpp"
#include "input.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::cli {
namespace {

struct PlayCommand {
  Paths paths;
  std::filesystem::path output;
  ReadOptions read;
  PlayOptions play_options;
  CommonOptions common;

  [[nodiscard]] int run() const {
    TableOutput table = Outputs(paths).main_table(output);
    const Context context = common.context();
    std::map<std::string, std::size_t> levels_by_verdict;
    stream_levels(paths, read, context, [&](const Corpus& batch, const std::vector<GamePtr>& games) {
      Table rows = play(batch, play_options, context, games);
      append_field_columns(rows, batch);
      for (const std::string& verdict : std::get<Texts>(rows.column("verdict").values)) {
        ++levels_by_verdict[verdict];
      }
      table.write(rows);
    });
    table.finish();
    context.log_message(format_text("{} won, {} unwinnable, {} undecided", levels_by_verdict["won"],
                                    levels_by_verdict["unwinnable"], levels_by_verdict["undecided"]));
    return 0;
  }
};

void define_play(Command& command) {
  const auto self = std::make_shared<PlayCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  add_table_output(command, self->output);
  add_read_options(command, self->read);
  add_play_options(command, self->play_options);
  self->common.add_to(command);
  command.examples({"levelscope play levels/ -o verdicts.csv",
                    "levelscope play levels/hard.txt --max-nodes 5000000",
                    "levelscope play levels/ --agent baumgarten --time-limit 20 --runs 5"});
  command.on_run([self] { return self->run(); });
}

const Registration kPlay("play", "Say of each level whether it is won, unwinnable or undecided", define_play);

}  // namespace
}  // namespace levelscope::cli
