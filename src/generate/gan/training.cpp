#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <numeric>

#include "generate/gan/model.hpp"
#include "generate/gan/schedule.hpp"
#include "generate/gan/wasserstein.hpp"
#include "generate/gan/windows.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope {
namespace gan {
namespace {

constexpr int kMaxEpochs = 10'000'000;
constexpr int kMaxBatch = 512;
constexpr int kNotesPerTraining = 20;

void check_training_options(const GanTrainingOptions& options) {
  GanTrainingOptions copy = options;
  validate_parameters(list_parameters(copy));
}

/// The state of a training between epochs. Each epoch has a random stream of its own, so none need be stored.
class Training {
 public:
  Training(const TrainingSet& set, const GanTrainingOptions& options, const Context& context)
      : options_(options),
        context_(context),
        windows_(set, options.window_width, options.window_height),
        description_{set.game, windows_.symbols(), windows_.shape(), set.median.width, options.latent_size},
        networks_(description_.architecture(), options.batch, options.learning_rate, options.clip),
        noise_(options.batch * options.latent_size) {}

  [[nodiscard]] int epochs() const { return description_.epochs; }
  [[nodiscard]] int get_last_epoch() const {
    return options_.epochs.value_or(get_default_epochs(windows_.size()));
  }
  [[nodiscard]] std::size_t batches() const {
    return (windows_.size() + options_.batch - 1) / options_.batch;
  }
  [[nodiscard]] std::string summary() const {
    return format_text("{} of {} x {} with {}", format_count(windows_.size(), "window"),
                       windows_.shape().width, windows_.shape().height,
                       format_count(windows_.symbols().size(), "tile"));
  }
  [[nodiscard]] TensorFile model() { return model_file(description_, networks_.generator()); }

  void start() {
    Random random(context_.seed);
    networks_.generator().initialize(random, std::numeric_limits<float>::infinity());
    networks_.critic().initialize(random, options_.clip);
  }

  /// Returns the mean of the critic's distances.
  double run_epoch(Progress& progress) {
    Random random(context_.seed, epochs() + 1);
    std::vector<std::size_t> order(windows_.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    double distance = 0;
    for (std::size_t batch = 0; batch < batches();) {
      const std::size_t end = end_of_critic_turn(batch, batches(), generator_steps_, options_.critic_steps);
      for (; batch < end; ++batch) {
        progress.update(epochs() * batches() + batch);
        distance += train_critic(std::span(order).subspan(batch * options_.batch), random);
      }
      networks_.train_generator(draw_noise(random), context_);
      ++generator_steps_;
    }
    ++description_.epochs;
    if (!std::isfinite(distance)) fail("training diverged in epoch {}; lower the learning rate", epochs());
    return distance / static_cast<double>(batches());
  }

  void write_checkpoint() {
    TensorFile file = model();
    file.metadata["training"] = settings();
    file.metadata["generator_steps"] = std::to_string(generator_steps_);
    networks_.generator().store(Part::mean_squares, file.tensors);
    networks_.critic().store(Part::weights, file.tensors);
    networks_.critic().store(Part::mean_squares, file.tensors);
    write_file(options_.checkpoint, seal(std::move(file)));
  }

  void resume() {
    std::string stored_settings;
    unseal(options_.checkpoint, [&](const TensorFile& file) {
      stored_settings =
          file.metadata.contains("training") ? read_text_entry(file, "training") : "none: a finished model";
      if (stored_settings != settings()) return;
      description_.epochs = number_entry(file, "epochs", 0, kMaxEpochs);
      generator_steps_ = number_entry(file, "generator_steps", 0, std::numeric_limits<int>::max());
      for (const Part part : {Part::weights, Part::mean_squares}) {
        networks_.generator().restore(part, file.tensors);
        networks_.critic().restore(part, file.tensors);
      }
    });
    const std::string path = options_.checkpoint.string();
    if (stored_settings != settings()) {
      fail(
          "{}: this checkpoint is of another training; repeat that one, or remove the file to start anew\n"
          "  its settings: {}\n  these:        {}",
          path, stored_settings, settings());
    }
    if (epochs() > get_last_epoch()) {
      fail("{}: this checkpoint is at epoch {}, past the {} asked for; ask for more, or remove the file",
           path, epochs(), get_last_epoch());
    }
  }

 private:
  /// Everything that the result depends on, but for the number of epochs.
  [[nodiscard]] std::string settings() const {
    return format_text(
        "{} (hash {:016x}), seed {}, batch {}, learning rate {}, clip {}, critic steps {}, latent size {}",
        summary(), windows_.fingerprint(), context_.seed, options_.batch,
        format_number(options_.learning_rate), format_number(options_.clip), options_.critic_steps,
        options_.latent_size);
  }

  std::span<const float> draw_noise(Random& random) {
    for (float& value : noise_) value = static_cast<float>(random.normal());
    return noise_;
  }

  /// On the first batch of `windows`.
  double train_critic(std::span<const std::size_t> windows, Random& random) {
    const MapShape canvas = description_.architecture().canvas();
    const auto real = [&](int sample, float* map) { windows_.paint(windows[sample], canvas, map); };
    const int count = static_cast<int>(std::min<std::size_t>(windows.size(), options_.batch));
    return networks_.train_critic(count, real, draw_noise(random), context_);
  }

  const GanTrainingOptions& options_;
  Context context_;
  Windows windows_;
  Description description_;
  Wasserstein networks_;
  std::vector<float> noise_;
  int generator_steps_ = 0;
};

}  // namespace
}  // namespace gan

GanModel train_gan(const Corpus& training_levels, const GanTrainingOptions& options, const Context& context) {
  using Clock = std::chrono::steady_clock;
  gan::check_training_options(options);
  gan::require_onednn();
  const bool keeps_checkpoint = !options.checkpoint.empty();
  gan::Training training(make_training_set(training_levels), options,
                         {.seed = context.seed, .threads = context.threads});
  const int epochs = training.get_last_epoch();
  context.log_message(
      format_text("training on {}, for {}", training.summary(), format_count(epochs, "epoch")));
  if (keeps_checkpoint && std::filesystem::exists(options.checkpoint)) {
    training.resume();
    context.log_message(
        format_text("resuming from {} after epoch {}", options.checkpoint.string(), training.epochs()));
  } else {
    if (keeps_checkpoint) const AtomicFile writable(options.checkpoint);
    training.start();
  }

  const std::size_t steps = epochs * training.batches();
  const int epochs_per_note = std::max(1, epochs / gan::kNotesPerTraining);
  Progress progress(context, "training", steps);
  Clock::time_point last_write = Clock::now();
  while (training.epochs() < epochs) {
    const double distance = training.run_epoch(progress);
    const bool is_last = training.epochs() == epochs;
    const std::chrono::duration<double> unsaved = Clock::now() - last_write;
    if (keeps_checkpoint && (is_last || unsaved.count() >= options.checkpoint_seconds)) {
      training.write_checkpoint();
      last_write = Clock::now();
    }
    if (is_last || training.epochs() % epochs_per_note == 0) {
      context.log_message(
          format_text("epoch {} of {}: critic's distance {:.4f}", training.epochs(), epochs, distance));
    }
  }
  progress.update(steps);
  return gan::model_from(training.model());
}

GanModel make_untrained_gan(const Corpus& training_levels, const GanTrainingOptions& options) {
  gan::check_training_options(options);
  gan::Training training(make_training_set(training_levels), options, {});
  training.start();
  return gan::model_from(training.model());
}

GanModel train_gan_to_file(const Corpus& training, const std::filesystem::path& output,
                           GanTrainingOptions options, const Context& context) {
  const bool is_own_checkpoint = options.checkpoint.empty();
  if (is_own_checkpoint) options.checkpoint = output.string() + ".checkpoint";
  AtomicFile file(output);
  if (weakly_canonical(absolute(options.checkpoint)) == weakly_canonical(absolute(output))) {
    fail("{}: the model would replace its checkpoint; give them different names", output.string());
  }
  GanModel model = train_gan(training, options, context);
  file.write(model.encode());
  file.commit();
  if (is_own_checkpoint) std::filesystem::remove(options.checkpoint);
  return model;
}

Parameters list_parameters(GanTrainingOptions& options) {
  using namespace gan;
  return {
      {"epochs",
       "Passes over the training windows; by default 5,000, or fewer in step for more than 192 windows",
       &options.epochs, "", 1, kMaxEpochs},
      {"batch", "Windows in a step", &options.batch, "", 1, kMaxBatch},
      {"learning_rate", "RMSprop's rate", &options.learning_rate, "", 1e-12, 1},
      {"clip", "Bound on the critic's weights", &options.clip, "", 1e-6, 100},
      {"critic_steps", "Steps of the critic for each of the generator", &options.critic_steps, "", 1,
       kSettlingSteps},
      {"latent_size", "Random values that a window is made from", &options.latent_size, "", 1,
       kMaxLatentSize},
      {"window_width", "By default 28, or a whole level of up to 32", &options.window_width, "", 1,
       kMaxGanWindow},
      {"window_height", "By default the lowest level's height", &options.window_height, "", 1, kMaxGanWindow},
      {"checkpoint_seconds", "Time between checkpoints; 0 is every epoch", &options.checkpoint_seconds, "", 0,
       1e9}};
}

}  // namespace levelscope
