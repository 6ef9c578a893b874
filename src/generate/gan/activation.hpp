#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "generate/gan/parameter.hpp"
#include "generate/gan/winograd.hpp"

namespace levelscope::gan {

/// Batch normalisation's weights and running statistics, by channel.
struct Normalization {
  explicit Normalization(int channels)
      : scale(channels), shift(channels), running_mean(channels), running_variance(channels, 1) {}

  Parameter scale;
  Parameter shift;
  std::vector<float> running_mean;
  std::vector<float> running_variance;
};

/// What follows a convolution: batch normalisation or none, then a leaky ReLU.
struct Activation {
  float slope = 0;  ///< Below zero; 0 is a ReLU, and 1 leaves values as they are.
  std::optional<Normalization> normalization;
};

/// An activation at work on one batch. The methods that take a sample run on several threads at once, right
/// next to the transforms, so that a sample's map is still in the cache.
class ActivationPass {
 public:
  ActivationPass(MapShape shape, int capacity);

  /// Where the convolution's output for a sample is kept.
  [[nodiscard]] float* input(int sample) { return &inputs_[sample * shape_.size()]; }
  void add_statistics(int sample);
  /// `groups` are the sizes of runs of samples that are each normalised as a batch of their own.
  void use_batch_statistics(Normalization& normalization, std::span<const int> groups);
  void use_running_statistics(const Normalization& normalization);
  void write_output(const Activation& activation, int sample, float* output) const;

  /// Where the gradient of a sample's output goes.
  [[nodiscard]] float* gradient(int sample) { return &gradients_[sample * shape_.size()]; }
  void reserve_gradients() { gradients_.resize(inputs_.size()); }
  /// Takes the sample's gradient back through the ReLU.
  void compute_gate_gradient(const Activation& activation, int sample);
  /// Sets the gradients of scale and shift, once every sample is gated.
  void sum_gradients(Normalization& normalization);
  /// The gradient of the sample's input, which may be written to `scratch`.
  const float* compute_input_gradient(const Activation& activation, int sample, float* scratch);

 private:
  /// By channel. The normalised value is gain x input + offset, and the input's gradient is
  /// gain x gradient + input_weight x input + constant.
  struct Group {
    int first = 0;
    int count = 0;
    std::vector<float> mean, inverse_deviation, gain, offset, input_weight, constant;
  };

  [[nodiscard]] const Group& group_of(int sample) const;
  [[nodiscard]] float* sums(int sample) { return &sums_[sample * 2 * shape_.channels]; }
  [[nodiscard]] std::vector<double> group_sums(const Group& group);
  Group& add_group(int first, int count);

  MapShape shape_;
  std::vector<float> inputs_;
  std::vector<float> gradients_;
  std::vector<float> sums_;  ///< Two for each sample and channel, to be added in a fixed order.
  std::vector<Group> groups_;
};

}  // namespace levelscope::gan
