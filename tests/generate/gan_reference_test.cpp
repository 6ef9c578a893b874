// Holds the networks against PyTorch. gan_reference.py takes the same steps and writes the references.
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "generate/gan/wasserstein.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/summary.hpp"
#include "levelscope/system/file.hpp"
#include "support/support.hpp"

namespace levelscope::gan {
namespace {

constexpr int kTwinReal = 2;
constexpr int kTwinBatch = 3;

std::vector<float> pattern(std::uint64_t stream, std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = (mix_bits((stream << 32) + i) >> 40) * 0x1p-23 - 1;
  return values;
}

void set_patterned_weights(Wasserstein& networks) {
  Tensors tensors;
  networks.critic().store(Part::weights, tensors);
  networks.generator().store(Part::weights, tensors);
  int stream = 10;
  for (auto& [name, tensor] : tensors) {
    const bool is_scale =
        tensor.shape.size() == 1 && (name.ends_with("weight") || name.ends_with("running_var"));
    tensor.values = pattern(stream++, tensor.values.size());
    for (float& value : tensor.values) value = (is_scale ? 1 : 0) + 0.02 * value;
  }
  networks.critic().restore(Part::weights, tensors);
  networks.generator().restore(Part::weights, tensors);
}

std::vector<float> sample_of(const Network& generator, const Architecture& architecture) {
  Pass pass(generator, 1);
  pass.infer(generator, 1, [&](int, float* map) { std::ranges::copy(pattern(4, architecture.latent), map); },
             {});
  const MapShape canvas = architecture.canvas();
  std::vector<float> map(canvas.size());
  pass.write_output(generator, 0, map.data());
  std::vector<float> sample;
  for (auto cell = map.begin(); cell != map.end(); cell += canvas.channels) {
    sample.insert(sample.end(), cell, cell + architecture.tiles);
  }
  return sample;
}

Tensors trace(const Architecture& architecture) {
  Wasserstein networks(architecture, kTwinBatch, 5e-5, 0.01);
  set_patterned_weights(networks);
  const MapShape canvas = architecture.canvas();
  const int cells = canvas.side * canvas.side;
  const std::vector<float> real = pattern(1, kTwinReal * cells * architecture.tiles);
  const auto paint = [&](int sample, float* map) {
    std::fill_n(map, canvas.size(), 0.0F);
    for (int cell = 0; cell < cells; ++cell) {
      std::copy_n(&real[(sample * cells + cell) * architecture.tiles], architecture.tiles,
                  map + cell * canvas.channels);
    }
  };
  const std::size_t noise = kTwinBatch * architecture.latent;
  Tensors results;
  results["sample"].values = sample_of(networks.generator(), architecture);

  results["distance"].values.push_back(networks.train_critic(kTwinReal, paint, pattern(2, noise), {}));
  for (const Part part : {Part::weights, Part::gradients}) networks.critic().store(part, results);

  set_patterned_weights(networks);
  results["score"].values.push_back(networks.train_generator(pattern(3, noise), {}));
  for (const Part part : {Part::weights, Part::gradients}) networks.generator().store(part, results);
  return results;
}

/// Differences as shares of the reference's root mean square. The reference may hold only a spread of the
/// values.
Numbers relative_errors(const std::vector<float>& ours, const std::vector<float>& reference) {
  const std::size_t step = ours.size() / reference.size();
  const double squares = std::inner_product(reference.begin(), reference.end(), reference.begin(), 0.0);
  const double scale = std::sqrt(squares / reference.size());
  Numbers errors;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    const float value = ours.size() == reference.size() ? ours[i] : ours[(i * step + i * i) % ours.size()];
    errors.push_back(std::abs(value - reference[i]) / scale);
  }
  return errors;
}

void expect_same_as_twin(const Architecture& architecture) {
  const char* live = std::getenv("LEVELSCOPE_TWIN_REFERENCE");
  const std::filesystem::path directory = live != nullptr ? live : test::source_path("tests/generate");
  const Tensors reference =
      decode_safetensors(
          read_file(directory / format_text("gan_reference_{}.safetensors", architecture.side)))
          .tensors;
  const Tensors ours = trace(architecture);
  ASSERT_EQ(ours.size(), reference.size());
  for (const auto& [name, tensor] : reference) {
    const Numbers errors = relative_errors(ours.at(name).values, tensor.values);
    ::testing::Test::RecordProperty(name, format_text("{:.1e}", mean(errors)));
    // Among a million ReLUs, rounding tips one or two across zero. That moves no output, but it moves every
    // gradient before them by up to a percent, and turns round the step of a weight whose gradient is near
    // zero.
    if (name.ends_with(".grad")) {
      EXPECT_LT(mean(errors), 3e-2) << name;
    } else if (name.ends_with(".weight") || name.ends_with(".bias")) {
      EXPECT_LT(quantile(errors, 0.75), 1e-4) << name;
    } else {
      EXPECT_LT(std::ranges::max(errors), 2e-4) << name;
    }
  }
}

TEST(GanTwin, OutputsGradientsAndStepsMatchAt32) { expect_same_as_twin({32, 10, 32}); }
TEST(GanTwin, SkippingRowsBelowTheWindowChangesNoneInIt) {
  const Architecture architecture{32, 8, 4};
  Network whole = Network::generator(architecture);
  Random random(1);
  whole.initialize(random, 1);
  const std::vector<float> expected = sample_of(whole, architecture);
  for (const int rows : {32, 16, 15, 7}) {
    whole.layers().back().convolution.keep_fine_rows(rows);
    const std::vector<float> sample = sample_of(whole, architecture);
    const int size = rows * architecture.side * architecture.tiles;
    EXPECT_LT(std::ranges::max(relative_errors({sample.begin(), sample.begin() + size},
                                               {expected.begin(), expected.begin() + size})),
              1e-4)
        << rows;
  }
}

TEST(GanTwin, OutputsGradientsAndStepsMatchAt64) { expect_same_as_twin({64, 3, 5}); }

}  // namespace
}  // namespace levelscope::gan
