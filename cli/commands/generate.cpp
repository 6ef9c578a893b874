#include <algorithm>

#include "common.hpp"
#include "input.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/generate/generated_level_writer.hpp"
#include "levelscope/generate/generator_config.hpp"

namespace levelscope::cli {
namespace {

struct GenerateCommand {
  GeneratorConfig config;
  std::string game;  ///< To write in.
  Paths training;
  std::filesystem::path model;
  std::vector<std::string> targets;
  std::filesystem::path output;
  bool replace = false;
  GanTrainingOptions gan_training;
  ReadOptions read;
  PlayOptions play_options;
  CommonOptions common;

  void find_model(const Context& context) {
    if (model.empty() == training.empty()) fail("give either --model, from `train gan`, or --train");
    if (read.games.size() == 1) config.game = load_game(read.games.front());
    if (!model.empty()) {
      config.model = GanModel::load(model);
      return;
    }
    // A slip in the other options would otherwise show only after the training, and lose it.
    config.model = make_untrained_gan(config.training, gan_training);
    check_request(*make_generator(config, context), config.output);
    config.model = train_gan(config.training, gan_training, context);
  }

  [[nodiscard]] int run() {
    const GeneratedLevelWriter directory(output, replace, training);
    const Context context = common.context();
    config.output.play = play_options;
    for (const std::string& target : targets) config.steering.targets.push_back(parse_target(target));
    if (!game.empty()) config.game = load_game(game);
    if (!game.empty() && config.generator == "ga") read.games = {game};
    if (!training.empty()) config.training = read_levels(training, read, context);
    if (config.generator == "gan") find_model(context);
    const LevelSet set = generate(config, context).set;
    directory.write(set, context);
    return 0;
  }
};

/// Adds a generator's command: the options that all have, around those from `add_own`.
void add_generator(Command& parent, const std::string& name, const std::string& summary,
                   void (*add_own)(Command&, GenerateCommand&)) {
  Command command = parent.subcommand(name, summary);
  const auto self = std::make_shared<GenerateCommand>();
  self->config.generator = name;
  GenerateOptions& options = self->config.output;
  command.option("-n,--count", options.count, "Levels to make");
  command.option("-o,--output", self->output, "Directory for the levels").value_name("DIR").required();
  command.flag("--replace", self->replace, "Replace the levels that an earlier run left in the directory");
  add_own(command, *self);
  command
      .option("--target", self->targets, "Steer each level towards this value of a metric; may be repeated")
      .value_name("METRIC=VALUE")
      .comma_separated();
  command.add_parameters(list_generator_parameters(self->config));
  command.flag("--playable", options.playable, "Keep only levels that the agent has won");
  command.option("--patience", options.max_consecutive_rejections,
                 "With --playable: stop after this many losses in a row; by default 200, or 20 with targets");
  add_play_options(command, self->play_options);
  self->common.add_to(command);
  command.on_run([self] { return self->run(); });
}

void add_ga_options(Command& command, GenerateCommand& self) {
  command.option("--game", self.game, "A built-in game or a game file; by default that of --train, or mario")
      .value_name("GAME");
  command.option("--train", self.training, "Levels whose game and size to take; the GA learns nothing else")
      .value_name("PATH")
      .many();
  command.examples({"levelscope generate ga -n 200 -o ga/",
                    "levelscope generate ga -n 50 --entropy 0.5 --enemy-sparseness 0 --playable -o rough/"});
}

void add_markov_options(Command& command, GenerateCommand& self) {
  command.option("--train", self.training, "Levels to learn from").value_name("PATH").many().required();
  command.option("--to", self.game, "Another alphabet of their game, to write in").value_name("GAME");
  add_read_options(command, self.read);
  command.examples({"levelscope generate markov --train levels/ -n 200 -o markov/",
                    "levelscope generate markov --train towers/ --by rows --order 2 --height 80 -o new/"});
}

void add_gan_options(Command& command, GenerateCommand& self) {
  command.option("--model", self.model, "A model or checkpoint from `train gan`").value_name("FILE");
  command
      .option("--train", self.training, "Instead of --model: train on these levels first, and keep no model")
      .value_name("PATH")
      .many();
  command.option("--epochs", self.gan_training.epochs, "With --train: as for `train gan`");
  add_read_options(command, self.read);
  command.examples({"levelscope generate gan --model mario.safetensors -n 200 -o gan/",
                    "levelscope generate gan --model mario.safetensors -n 10 --target schaa.enemy_count=12 "
                    "--playable -o steered/"});
}

void define_generate(Command& command) {
  add_generator(command, "ga", "Evolve levels with a four-population genetic algorithm", add_ga_options);
  add_generator(command, "markov", "String together the columns or rows of training levels",
                add_markov_options);
  add_generator(command, "gan", "Sample a trained GAN, or steer it towards targets", add_gan_options);
  command.examples({"levelscope generate ga -n 200 -o ga/",
                    "levelscope generate markov --train levels/ -n 200 --playable -o markov/",
                    "levelscope generate gan --model mario.safetensors -n 200 -o gan/"});
}

const Registration kGenerate("generate", "Make levels with a baseline generator", define_generate);

}  // namespace
}  // namespace levelscope::cli
