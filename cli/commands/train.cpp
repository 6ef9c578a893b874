#include "common.hpp"
#include "input.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/generate/gan.hpp"

namespace levelscope::cli {
namespace {

struct TrainCommand {
  Paths paths;
  Paths more_paths;
  std::filesystem::path output;
  GanTrainingOptions options;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() {
    paths.insert(paths.end(), more_paths.begin(), more_paths.end());
    if (paths.empty()) fail("give the levels to train on: levelscope train gan PATH -o FILE");
    refuse_to_replace_input(output, paths);
    const Context context = common.context();
    train_gan_to_file(read_levels(paths, read, context), output, options, context);
    return 0;
  }
};

void define_train(Command& parent) {
  Command command =
      parent.subcommand("gan", "Train the Wasserstein DCGAN; run it again to resume after a stop");
  const auto self = std::make_shared<TrainCommand>();
  GanTrainingOptions& options = self->options;
  command.option("PATH", self->paths, "Levels to learn from");
  command.option("--train", self->more_paths, "The same, spelled as for `generate`")
      .value_name("PATH")
      .many();
  command.option("-o,--output,--model", self->output, "The model, a safetensors file")
      .value_name("FILE")
      .required();
  command.add_parameters(list_parameters(options));
  command
      .option(
          "--checkpoint", options.checkpoint,
          "Keep the state of training here, also at the end, to train further; by default it is the model's "
          "name with .checkpoint, and removed at the end")
      .value_name("FILE");
  add_read_options(command, self->read);
  self->common.add_to(command);
  const std::vector<std::string> examples{
      "levelscope train gan mario-1-1.txt -o mario.safetensors",
      "levelscope train gan rooms/ --epochs 500 --checkpoint rooms.checkpoint -o rooms.safetensors"};
  command.examples(examples);
  parent.examples(examples);
  command.on_run([self] { return self->run(); });
}

const Registration kTrain("train", "Train a model for `generate`", define_train);

}  // namespace
}  // namespace levelscope::cli
