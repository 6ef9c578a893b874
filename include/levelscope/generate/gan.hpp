#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/generate/generator.hpp"

// The Wasserstein DCGAN of Volz et al. (2018). It needs oneDNN at run time, and says so where that is
// missing.
namespace levelscope {

namespace gan {
struct Model;
class PassPool;
}  // namespace gan

inline constexpr int kMaxGanWindow = 64;
inline constexpr int kMaxGanTiles = 256;

/// A trained generator with its game and alphabet. Copies share the weights.
class GanModel {
 public:
  explicit GanModel(std::shared_ptr<const gan::Model> model) : model_(std::move(model)) {}
  /// Reads a model or a checkpoint. Throws Error if it is damaged or of a newer format.
  static GanModel load(const std::filesystem::path& path);
  /// The bytes of its safetensors file.
  [[nodiscard]] std::string encode() const;

  [[nodiscard]] GamePtr game() const;
  [[nodiscard]] const std::vector<Symbol>& symbols() const;
  [[nodiscard]] Generator::Shape window() const;
  /// The median width of the training levels.
  [[nodiscard]] int level_width() const;
  /// The length of the latent vector of one window.
  [[nodiscard]] int latent_size() const;
  [[nodiscard]] int epochs() const;

  [[nodiscard]] const gan::Model& parts() const { return *model_; }

 private:
  std::shared_ptr<const gan::Model> model_;
};

/// The defaults are the paper's.
struct GanTrainingOptions {
  /// By default 5,000, or fewer where more windows give the generator the paper's number of steps sooner.
  std::optional<int> epochs;
  int batch = 32;
  double learning_rate = 5e-5;
  double clip = 0.01;    ///< Bounds the critic's weights.
  int critic_steps = 5;  ///< For each step of the generator.
  int latent_size = 32;
  /// By default the narrowest level's width if that is at most 32, else 28.
  std::optional<int> window_width;
  /// By default the lowest level's height if that is at most 64, else 32.
  std::optional<int> window_height;

  /// Where the state of training is kept; none if empty. If the file exists, training goes on from it and
  /// ends with the same model as an unbroken run. One from other levels or settings is refused.
  std::filesystem::path checkpoint;
  /// It is written after the last epoch, and after each that ends this long after the last write.
  double checkpoint_seconds = 5;
};

Parameters list_parameters(GanTrainingOptions& options);

/// Trains on every window of every level: along the bottom in a side view, else anywhere.
GanModel train_gan(const Corpus& training, const GanTrainingOptions& options = {},
                   const Context& context = {});

/// The model that such a training starts from, to try other options on before a long wait.
GanModel make_untrained_gan(const Corpus& training, const GanTrainingOptions& options = {});

/// Also writes the model. Unless the options name a checkpoint, one lies beside the model until that is
/// written.
GanModel train_gan_to_file(const Corpus& training, const std::filesystem::path& output,
                           GanTrainingOptions options = {}, const Context& context = {});

struct GanOptions {
  /// Windows are put side by side and cut to this. By default the training levels' median.
  std::optional<int> width;
  /// Another alphabet of the model's game to write in.
  GamePtr game;
};

/// Levels from latent vectors that are drawn from the standard normal distribution.
class GanGenerator : public Generator {
 public:
  explicit GanGenerator(GanModel model, const GanOptions& options = {});

  [[nodiscard]] std::string name() const override { return "gan"; }
  [[nodiscard]] GamePtr game() const override { return game_; }
  [[nodiscard]] Shape shape() const override { return {width_, model_.window().height}; }
  [[nodiscard]] std::vector<Level> make(std::size_t first, std::size_t count,
                                        const Context& context) const override;

  /// The number of latent values of a level: a vector for each of its windows.
  [[nodiscard]] std::size_t dimensions() const;
  /// A level for each run of `dimensions` values.
  [[nodiscard]] std::vector<Level> decode(std::span<const float> latents, const Context& context) const;

 private:
  GanModel model_;
  int width_;
  GamePtr game_;
  std::shared_ptr<gan::PassPool> passes_;
};

}  // namespace levelscope
