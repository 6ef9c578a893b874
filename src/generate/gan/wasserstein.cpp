#include "generate/gan/wasserstein.hpp"

#include <algorithm>
#include <array>

namespace levelscope::gan {

Wasserstein::Wasserstein(const Architecture& architecture, int batch, float learning_rate, float clip)
    : batch_(batch),
      critic_rule_{learning_rate, clip},
      generator_rule_{learning_rate},
      generator_(Network::generator(architecture)),
      critic_(Network::critic(architecture)),
      generator_pass_(generator_, batch),
      critic_pass_(critic_, 2 * batch) {}

void Wasserstein::make_fakes(std::span<const float> noise, const Context& context) {
  const std::size_t latent = noise.size() / batch_;
  const auto input = [&](int sample, float* map) { std::copy_n(&noise[sample * latent], latent, map); };
  generator_pass_.forward(generator_, std::array{batch_}, input, context);
}

double Wasserstein::compute_mean_score(int first, int count) const {
  double sum = 0;
  for (int sample = first; sample < first + count; ++sample) {
    float score = 0;
    critic_pass_.write_output(critic_, sample, &score);
    sum += score;
  }
  return sum / count;
}

// Real samples and fakes share one pass, which reads the weights once, but are normalised apart.
double Wasserstein::train_critic(int real_count, const Pass::Source& real, std::span<const float> noise,
                                 const Context& context) {
  make_fakes(noise, context);
  const auto input = [&](int sample, float* map) {
    if (sample < real_count) {
      real(sample, map);
    } else {
      generator_pass_.write_output(generator_, sample - real_count, map);
    }
  };
  critic_pass_.forward(critic_, std::array{real_count, batch_}, input, context);
  const double distance = compute_mean_score(0, real_count) - compute_mean_score(real_count, batch_);
  const auto loss_gradient = [&](int sample, float* gradient) {
    *gradient = sample < real_count ? -1.0F / real_count : 1.0F / batch_;
  };
  critic_pass_.learn(critic_, loss_gradient, critic_rule_, context);
  return distance;
}

double Wasserstein::train_generator(std::span<const float> noise, const Context& context) {
  make_fakes(noise, context);
  const auto fake = [&](int sample, float* map) { generator_pass_.write_output(generator_, sample, map); };
  critic_pass_.forward(critic_, std::array{batch_}, fake, context);
  const double score = compute_mean_score(0, batch_);
  critic_pass_.backward(critic_, [&](int, float* gradient) { *gradient = -1.0F / batch_; }, context);
  const auto fake_gradient = [&](int sample, float* gradient) {
    critic_pass_.write_input_gradient(critic_, sample, gradient);
  };
  generator_pass_.learn(generator_, fake_gradient, generator_rule_, context);
  return score;
}

}  // namespace levelscope::gan
