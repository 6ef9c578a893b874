#pragma once

#include <span>

#include "generate/gan/pass.hpp"

namespace levelscope::gan {

/// The two steps of Wasserstein training (Arjovsky et al. 2017, algorithm 1).
class Wasserstein {
 public:
  /// The weights are zero until they are initialised or restored.
  Wasserstein(const Architecture& architecture, int batch, float learning_rate, float clip);

  [[nodiscard]] Network& generator() { return generator_; }
  [[nodiscard]] Network& critic() { return critic_; }

  /// `noise` holds a latent vector for each sample of the batch, and `real` gives up to as many canvases.
  /// Returns the critic's estimate of the distance: its mean score for real samples less that for fakes.
  double train_critic(int real_count, const Pass::Source& real, std::span<const float> noise,
                      const Context& context);
  /// Returns the critic's mean score for the fakes.
  double train_generator(std::span<const float> noise, const Context& context);

 private:
  void make_fakes(std::span<const float> noise, const Context& context);
  [[nodiscard]] double compute_mean_score(int first, int count) const;

  int batch_;
  RmsProp critic_rule_;
  RmsProp generator_rule_;
  Network generator_;
  Network critic_;
  Pass generator_pass_;
  Pass critic_pass_;
};

}  // namespace levelscope::gan
