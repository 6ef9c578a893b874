#include <format>

#include "common.hpp"
#include "input.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::cli {
namespace {

struct ReplayCommand {
  std::filesystem::path path;
  std::filesystem::path buttons_file;
  PlayOptions options;
  std::filesystem::path output;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() const {
    TableOutput table = Outputs(path, buttons_file).main_table(output);
    const Context context = common.context();
    const std::string buttons = read_file(buttons_file);
    const Corpus corpus = read_levels({path}, read, context);
    if (corpus.size() != 1) {
      fail("{} holds {}; replay takes one, so give a file with a single level", path.string(),
           format_count(corpus.size(), "level"));
    }
    const LevelRef only = corpus.levels().front();
    write_whole(table, replay(*only.level, only.game(), buttons, buttons_file.string(), options, context));
    return 0;
  }
};

void define_replay(Command& command) {
  const auto self = std::make_shared<ReplayCommand>();
  command.option("LEVEL", self->path, "A file with one level").required();
  command.option("--buttons", self->buttons_file, "The actions, as in the column `buttons` of `play`")
      .value_name("FILE")
      .required();
  command.add_parameters(list_replay_parameters(self->options));
  add_table_output(command, self->output);
  add_read_options(command, self->read);
  self->common.add_to(command);
  command.examples(
      {"levelscope replay level.txt --buttons run.txt",
       "levelscope replay level.txt --buttons run.txt --mode fire --time-limit 20 -o steps.csv"});
  command.on_run([self] { return self->run(); });
}

const Registration kReplay("replay", "Play buttons on a level and write a row for each step", define_replay);

}  // namespace
}  // namespace levelscope::cli
