#include "common.hpp"
#include "input.hpp"
#include "levelscope/io/write_levels.hpp"

namespace levelscope::cli {
namespace {

struct ConvertCommand {
  Paths paths;
  std::string to;
  std::string format;
  std::filesystem::path output;
  bool replace = false;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() const {
    const Context context = common.context();
    const GamePtr game = to.empty() ? nullptr : load_game(to);
    const auto chosen = format.empty() ? std::nullopt : std::optional(parse_level_format(format));
    Corpus corpus = read_levels(paths, read, context);
    if (game) corpus = translate(std::move(corpus), game, context);
    write_corpus(corpus, output, {.format = chosen, .inputs = paths, .replace = replace}, context);
    return 0;
  }
};

void define_convert(Command& command) {
  const auto self = std::make_shared<ConvertCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  command
      .option("-o,--output", self->output,
              "A directory, for a file per level; or one .txt, .json, .npy or .tmx file for all of them")
      .value_name("PATH")
      .required();
  command.option("--to", self->to, "The alphabet to write, of the same game; by default the one that is read")
      .value_name("GAME");
  command
      .option("--format", self->format,
              "text, json, npy or tmx; by default text, or json where text cannot hold the symbols")
      .value_name("FORMAT");
  command.flag("--replace", self->replace, "Replace files of the same names that the directory holds");
  add_read_options(command, self->read);
  self->common.add_to(command);
  command.examples({"levelscope convert samples.json --game mario-gan --to mario -o levels/",
                    "levelscope convert levels/ --to mario-gan --window 14x28 -o training.npy",
                    "levelscope convert levels/ --format tmx -o maps/",
                    "levelscope convert dungeons/ --transpose --rooms 11x16 -o rooms/"});
  command.on_run([self] { return self->run(); });
}

const Registration kConvert("convert", "Write levels in another alphabet or format", define_convert);

}  // namespace
}  // namespace levelscope::cli
