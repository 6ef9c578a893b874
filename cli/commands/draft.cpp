#include "levelscope/io/draft.hpp"

#include "common.hpp"
#include "input.hpp"
#include "levelscope/core/error.hpp"

namespace levelscope::cli {
namespace {

struct DraftCommand {
  Paths paths;
  std::filesystem::path output;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() const {
    // A second draft must not overwrite the edits to the first.
    if (std::filesystem::is_regular_file(output)) {
      fail("{}: it exists already; remove it or choose another name", output.string());
    }
    const std::string text =
        draft_game({paths.begin(), paths.end()}, output.empty() ? "my-game" : output.stem().string(), read,
                   common.context());
    output.empty() ? print(text) : write_file(output, text);
    return 0;
  }
};

void define_draft(Command& command) {
  const auto self = std::make_shared<DraftCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them; also a VGLC legend").required();
  command.option("-o,--output", self->output, "The game file to write; by default standard output")
      .value_name("FILE");
  add_read_options(command, self->read);
  self->common.add_to(command);
  command.examples({"levelscope draft levels/ -o cave.toml", "levelscope draft world.ldtk -o my-game.toml",
                    "levelscope draft Processed/ KidIcarus.json"});
  command.on_run([self] { return self->run(); });
}

const Registration kDraft("draft", "Draft a game file from some levels or an editor's project", define_draft);

}  // namespace
}  // namespace levelscope::cli
