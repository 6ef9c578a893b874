#include <algorithm>
#include <iterator>

#include "generate/gan/model.hpp"
#include "generate/gan/pass.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parameter.hpp"

#include "levelscope/core/parallel.hpp"

namespace levelscope {
namespace {

/// Every pass has this many windows, filled up if need be. The matrix products then always have one shape, so
/// a window does not depend on how many are made with it.
constexpr std::size_t kWindowsPerPass = 32;
/// Bounds the latent vectors that are held at once.
constexpr std::size_t kLatentValuesAtOnce = std::size_t{1} << 22;

/// Writes the strongest channel of each cell into the level, from `left` to the window's or the level's edge.
void write_window(const float* canvas, const gan::Description& model, int left, Level& level) {
  const gan::MapShape shape = model.architecture().canvas();
  const int tiles = static_cast<int>(model.symbols.size());
  const int width = std::min(model.window.width, level.width - left);
  for (int row = 0; row < level.height; ++row) {
    for (int column = 0; column < width; ++column) {
      const float* cell = canvas + (row * shape.side + column) * shape.channels;
      level.cells[level.index(left + column, row)] = std::max_element(cell, cell + tiles) - cell;
    }
  }
}

}  // namespace

GanGenerator::GanGenerator(GanModel model, const GanOptions& options)
    : model_(std::move(model)),
      width_(options.width.value_or(model_.level_width())),
      game_(options.game ? options.game : model_.game()),
      passes_(std::make_shared<gan::PassPool>()) {
  require_within("the width", width_, 1, kMaxGeneratedSide);
  if (model_.game()->family != game_->family) {
    fail("the model has learnt levels of {}, and cannot write those of {}", model_.game()->name, game_->name);
  }
  gan::require_onednn();
}

std::size_t GanGenerator::dimensions() const {
  const std::size_t windows = (width_ + model_.window().width - 1) / model_.window().width;
  return windows * model_.latent_size();
}

std::vector<Level> GanGenerator::decode(std::span<const float> latents, const Context& context) const {
  if (latents.size() % dimensions() != 0) {
    fail("a level of this width takes {} latent values, and {} is no multiple of that", dimensions(),
         latents.size());
  }
  const gan::Description& description = model_.parts().description;
  const gan::Network& network = model_.parts().generator;
  const std::size_t latent = description.latent_size;
  const std::size_t windows = latents.size() / latent;
  const std::size_t windows_per_level = dimensions() / latent;
  Level blank{.width = width_, .height = description.window.height, .symbols = description.symbols};
  blank.cells.resize(static_cast<std::size_t>(blank.width) * blank.height);
  std::vector<Level> levels(windows / windows_per_level, blank);

  const std::size_t passes = (windows + kWindowsPerPass - 1) / kWindowsPerPass;
  const auto run_pass = [&](std::size_t number) {
    const std::size_t first = number * kWindowsPerPass;
    const auto input = [&](int sample, float* map) {
      std::copy_n(&latents[std::min(first + sample, windows - 1) * latent], latent, map);
    };
    std::unique_ptr<gan::Pass> pass = passes_->take(network, kWindowsPerPass);
    pass->infer(network, kWindowsPerPass, input, context.inner());
    float* canvas = gan::get_thread_scratch(description.architecture().canvas().size());
    for (std::size_t window = first; window < std::min(first + kWindowsPerPass, windows); ++window) {
      pass->write_output(network, window - first, canvas);
      write_window(canvas, description, window % windows_per_level * description.window.width,
                   levels[window / windows_per_level]);
    }
    passes_->give_back(std::move(pass));
  };
  parallel_for(context, passes, run_pass, "sampling");
  if (game_ != description.game) {
    for (Level& level : levels) level = translate(level, *description.game, *game_);
  }
  return levels;
}

std::vector<Level> GanGenerator::make(std::size_t first, std::size_t count, const Context& context) const {
  const std::size_t levels_at_once = std::max<std::size_t>(1, kLatentValuesAtOnce / dimensions());
  std::vector<Level> levels;
  while (levels.size() < count) {
    std::vector<float> latents(std::min(levels_at_once, count - levels.size()) * dimensions());
    parallel_for(context, latents.size() / dimensions(), [&](std::size_t i) {
      Random random(context.seed, first + levels.size() + i);
      for (float& value : std::span(latents).subspan(i * dimensions(), dimensions())) value = random.normal();
    });
    std::ranges::move(decode(latents, context), std::back_inserter(levels));
  }
  return levels;
}

}  // namespace levelscope
