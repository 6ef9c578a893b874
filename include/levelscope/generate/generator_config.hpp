#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "levelscope/generate/ga.hpp"
#include "levelscope/generate/gan.hpp"
#include "levelscope/generate/markov.hpp"
#include "levelscope/generate/steering.hpp"

// Our generators by name, with parameters by name: what the command line, Python and sweeps share.
namespace levelscope {

/// All that it takes to make a set of levels, but for the seed.
struct GeneratorConfig {
  std::string generator = "ga";  ///< ga, markov or gan.
  GenerateOptions output;

  /// The alphabet to write in. By default that of the model or the training levels, or else the GA's.
  GamePtr game;
  Corpus training;  ///< The Markov chain learns from them. The GA takes only their game and size.
  std::optional<GanModel> model;  ///< For the GAN.

  GaOptions ga;
  MarkovOptions markov;
  std::optional<int> gan_width;
  SteeringOptions steering;
};

/// The parameters of the config's generator. Throws Error if there is no such generator.
Parameters list_generator_parameters(GeneratorConfig& config);

/// The alphabet that the levels will be in.
GamePtr get_game_written(const GeneratorConfig& config);

/// It is the same for every seed.
std::unique_ptr<Generator> make_generator(const GeneratorConfig& config, const Context& context = {});

/// Makes the levels, and notes how near they came to any targets.
Generated generate(const GeneratorConfig& config, const Context& context = {});

}  // namespace levelscope
