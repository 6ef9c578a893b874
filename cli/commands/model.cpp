#include "input.hpp"
#include "levelscope/neural/encoder.hpp"
#include "levelscope/neural/models.hpp"
#include "study_options.hpp"

namespace levelscope::cli {
namespace {

void define_model_list(Command command) {
  const auto output = std::make_shared<std::filesystem::path>();
  add_table_output(command, *output);
  command.examples({"levelscope model list"});
  command.on_run([output] {
    TableOutput table(*output);
    write_whole(table, make_models_table());
    return 0;
  });
}

void define_model_fetch(Command command) {
  struct Arguments {
    std::string model;
    FetchOptions options;
  };
  const auto self = std::make_shared<Arguments>();
  command
      .option("MODEL", self->model,
              "A name from `model list`, or a Transformers image model on Hugging Face or in a directory")
      .required();
  command.option("-o,--output", self->options.directory, "A new directory for it; by default the cache")
      .value_name("DIR");
  command.option("--python", self->options.python, "A Python that has PyTorch, for the export")
      .value_name("PROGRAM");
  command.examples(
      {"levelscope model fetch clip", "levelscope model fetch microsoft/resnet-50 -o models/resnet"});
  command.on_run([self] {
    print(fetch_model(self->model, self->options).string() + "\n");
    return 0;
  });
}

struct ModelEmbedCommand {
  Paths paths;
  EncoderOptions options;
  std::filesystem::path output;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() const {
    TableOutput table = Outputs(paths, options.images, options.model).main_table(output);
    const Context context = common.context();
    write_whole(table, make_embedding_table(read_levels(paths, read, context), options, context));
    return 0;
  }
};

void define_model_embed(Command command) {
  const auto self = std::make_shared<ModelEmbedCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  command
      .option("--model", self->options.model, "A name from `model list`, or a directory with an ONNX encoder")
      .required();
  command.option("--images", self->options.images, "Screenshots; by default the model sees colour patterns")
      .value_name("DIR");
  command.flag("--greyscale", self->options.greyscale, "Show it the images without colour");
  add_table_output(command, self->output);
  add_read_options(command, self->read);
  self->common.add_to(command);
  command.examples({"levelscope model embed levels/ --model clip --images screenshots/ -o vectors.csv"});
  command.on_run([self] { return self->run(); });
}

void define_model(Command& command) {
  define_model_list(command.subcommand("list", "The image encoders on offer, and which are fetched"));
  define_model_fetch(
      command.subcommand("fetch", "Download an encoder from its publisher and export it to ONNX"));
  define_model_embed(command.subcommand("embed", "Write an encoder's vector for each level"));
  command.examples({"levelscope model fetch clip", "levelscope similar levels/ --metric clip --top 3"});
}

const Registration kModel("model", "Fetch and run the image encoders behind clip and dreamsim", define_model);

}  // namespace
}  // namespace levelscope::cli
