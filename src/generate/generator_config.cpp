#include "levelscope/generate/generator_config.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "generate/training_set.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/write_levels.hpp"
#include "levelscope/metrics/measure.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

Parameters list_ga_parameters(GaOptions& ga) {
  return {{"width", "Columns of a level; by default 100, or the median of `train=`", &ga.width},
          {"height", "Rows of a level; by default 15, or the median of `train=`", &ga.height},
          {"entropy", "Target for the ground, from 0 (level stretches) to 1 (a new height in every column)",
           &ga.entropy},
          {"block_sparseness", "Target for how far apart the blocks of a stretch are, 0 to 1",
           &ga.block_sparseness},
          {"enemy_sparseness", "The same for enemies", &ga.enemy_sparseness},
          {"coin_sparseness", "The same for coins", &ga.coin_sparseness},
          {"population", "Members of each of the four populations", &ga.population},
          {"generations", "Generations to breed", &ga.generations},
          {"mutation", "Chance that one gene of a child is drawn anew", &ga.mutation},
          {"crossover", "Chance that two parents swap their tails", &ga.crossover},
          {"elite", "Best members that live on unchanged", &ga.elite},
          {"tournament", "Members that compete to be a parent", &ga.tournament},
          {"max_ground", "Highest ground, up to 15 tiles", &ga.max_ground},
          {"ground_stretch", "Columns over which entropy is taken", &ga.ground_stretch},
          {"block_stretch", "Columns over which the blocks' sparseness is taken", &ga.block_stretch},
          {"enemy_stretch", "The same for enemies", &ga.enemy_stretch},
          {"coin_stretch", "The same for coins", &ga.coin_stretch}};
}

Parameters list_markov_parameters(MarkovOptions& markov) {
  return {{"width", "Columns of a level; by default the training levels' median", &markov.width},
          {"height", "Rows of a level, for a chain of rows", &markov.height},
          {"order", "Slices that the next one depends on; 1 is the bigram", &markov.order},
          {"by", "What the chain strings together: columns or rows",
           make_choice_field(markov.by, {"columns", "rows"})}};
}

Parameters list_gan_parameters(GeneratorConfig& config) {
  return {{"width", "Columns of a level; by default the training levels' median", &config.gan_width},
          {"step", "With targets: the first step of CMA-ES", &config.steering.step}};
}

Parameters add_steering_parameters(Parameters parameters, SteeringOptions& steering) {
  parameters.push_back(
      {"evaluations", "With targets: the most levels that one search measures", &steering.evaluations});
  parameters.push_back({"tolerance", "With targets: near enough, in standard deviations of unsteered levels",
                        &steering.tolerance});
  return parameters;
}

std::unique_ptr<Generator> make_ga(const GeneratorConfig& config) {
  GaOptions options = config.ga;
  if (!config.training.sets.empty()) {
    const Generator::Shape usual = compute_median_shape(config.training);
    options.width = options.width.value_or(usual.width);
    options.height = options.height.value_or(usual.height);
  }
  return std::make_unique<GaGenerator>(get_game_written(config), options);
}

std::unique_ptr<Generator> make_markov(const GeneratorConfig& config, const Context& context) {
  if (config.training.sets.empty())
    fail("the Markov chain needs levels to train on; give them with `train=`");
  if (!config.game) return std::make_unique<MarkovGenerator>(config.training, config.markov, context);
  return std::make_unique<MarkovGenerator>(translate(config.training, config.game, context), config.markov,
                                           context);
}

std::unique_ptr<Generator> make_gan(const GeneratorConfig& config) {
  if (!config.model) fail("the GAN needs a model; make one with `train gan` and give it with `model=`");
  return std::make_unique<GanGenerator>(GanGenerator(*config.model, {config.gan_width, config.game}));
}

std::unique_ptr<Generator> add_steering(std::unique_ptr<Generator> generator, const GeneratorConfig& config,
                                        const Context& context) {
  if (config.steering.targets.empty()) return generator;
  // A search that ignored playability could end at a level that is then thrown away.
  SteeringOptions steering = config.steering;
  const bool steers_playability = std::ranges::any_of(
      steering.targets, [](const Target& target) { return to_lower_case(target.metric) == "playability"; });
  if (config.output.playable && !steers_playability && can_play(*generator->game(), config.output.play)) {
    steering.targets.push_back({"playability", 1});
  }
  return std::make_unique<SteeredGenerator>(std::move(generator), steering, config.output.play, context);
}

void note_nearness(const LevelSet& set, const GeneratorConfig& config, const Context& context) {
  if (!context.on_log_message) return;
  for (const Target& target : config.steering.targets) {
    const Table table = measure(Corpus{{set}}, {{target.metric}, config.output.play}, context);
    const Summary values = summarize(table.columns().back().numbers());
    context.log_message(
        values.count == 0 ? format_text("{}: no level has a value", target.metric)
                          : format_text("{}: target {:g}, reached {:.4g} to {:.4g}, median {:.4g}",
                                        target.metric, target.value, values.min, values.max, values.median));
  }
}

[[noreturn]] void fail_unknown_generator(const GeneratorConfig& config) {
  fail_unknown("generator", config.generator, {"ga", "markov", "gan"});
}

}  // namespace

Parameters list_generator_parameters(GeneratorConfig& config) {
  if (config.generator == "ga")
    return add_steering_parameters(list_ga_parameters(config.ga), config.steering);
  if (config.generator == "markov")
    return add_steering_parameters(list_markov_parameters(config.markov), config.steering);
  if (config.generator == "gan") return add_steering_parameters(list_gan_parameters(config), config.steering);
  fail_unknown_generator(config);
}

GamePtr get_game_written(const GeneratorConfig& config) {
  if (config.game) return config.game;
  if (config.model) return config.model->game();
  return config.training.sets.empty() ? get_default_ga_game() : config.training.sets.front().game;
}

std::unique_ptr<Generator> make_generator(const GeneratorConfig& config, const Context& context) {
  if (config.generator == "gan") return add_steering(make_gan(config), config, context);
  if (config.generator == "markov") return add_steering(make_markov(config, context), config, context);
  if (config.generator == "ga") return add_steering(make_ga(config), config, context);
  fail_unknown_generator(config);
}

Generated generate(const GeneratorConfig& config, const Context& context) {
  Generated result = generate(*make_generator(config, context), config.output, context);
  note_nearness(result.set, config, context);
  return result;
}

}  // namespace levelscope
