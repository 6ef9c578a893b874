#include "generate/gan/activation.hpp"

#include <algorithm>
#include <cmath>

#include "generate/gan/lanes.hpp"

namespace levelscope::gan {
namespace {

// PyTorch's defaults.
constexpr double kVarianceEpsilon = 1e-5;
constexpr double kStatisticsMomentum = 0.1;

LEVELSCOPE_VECTORIZED void sum_with_squares(const float* map, MapShape shape, float* sums) {
  for (int channel = 0; channel < shape.channels; channel += kLanes) {
    Lanes sum{};
    Lanes squares{};
    for (std::size_t i = channel; i < shape.size(); i += shape.channels) {
      const Lanes value = load_lanes(map + i);
      sum += value;
      squares += value * value;
    }
    store_lanes(sums + channel, sum);
    store_lanes(sums + shape.channels + channel, squares);
  }
}

LEVELSCOPE_VECTORIZED void rectify(const float* input, std::size_t size, float slope, float* output) {
  for (std::size_t i = 0; i < size; ++i) output[i] = std::max(input[i], slope * input[i]);
}

LEVELSCOPE_VECTORIZED void gate(const float* input, std::size_t size, float slope, float* gradient) {
  for (std::size_t i = 0; i < size; ++i) gradient[i] *= input[i] > 0 ? 1 : slope;
}

LEVELSCOPE_VECTORIZED void normalize_and_rectify(const float* input, MapShape shape, const float* gain,
                                                 const float* offset, float slope, float* output) {
  for (std::size_t cell = 0; cell < shape.size(); cell += shape.channels) {
    for (int channel = 0; channel < shape.channels; channel += kLanes) {
      const Lanes value =
          load_lanes(gain + channel) * load_lanes(input + cell + channel) + load_lanes(offset + channel);
      store_lanes(output + cell + channel, value > 0 ? value : slope * value);
    }
  }
}

/// Also sums the gated gradient, and its product with the input.
LEVELSCOPE_VECTORIZED void gate_and_sum(const float* input, MapShape shape, const float* gain,
                                        const float* offset, float slope, float* gradient, float* sums) {
  for (int channel = 0; channel < shape.channels; channel += kLanes) {
    const Lanes gains = load_lanes(gain + channel);
    const Lanes offsets = load_lanes(offset + channel);
    Lanes sum{};
    Lanes products{};
    for (std::size_t i = channel; i < shape.size(); i += shape.channels) {
      const Lanes value = load_lanes(input + i);
      const Lanes whole = load_lanes(gradient + i);
      const Lanes gated = gains * value + offsets > 0 ? whole : slope * whole;
      store_lanes(gradient + i, gated);
      sum += gated;
      products += gated * value;
    }
    store_lanes(sums + channel, sum);
    store_lanes(sums + shape.channels + channel, products);
  }
}

LEVELSCOPE_VECTORIZED void mix_by_channel(const float* first, const float* first_weight, const float* second,
                                          const float* second_weight, const float* constant, MapShape shape,
                                          float* result) {
  for (std::size_t cell = 0; cell < shape.size(); cell += shape.channels) {
    for (int channel = 0; channel < shape.channels; channel += kLanes) {
      store_lanes(result + cell + channel,
                  load_lanes(first_weight + channel) * load_lanes(first + cell + channel) +
                      load_lanes(second_weight + channel) * load_lanes(second + cell + channel) +
                      load_lanes(constant + channel));
    }
  }
}

}  // namespace

ActivationPass::ActivationPass(MapShape shape, int capacity)
    : shape_(shape), inputs_(capacity * shape.size()), sums_(capacity * 2 * shape.channels) {}

const ActivationPass::Group& ActivationPass::group_of(int sample) const {
  return *std::ranges::find_if(groups_,
                               [&](const Group& group) { return sample < group.first + group.count; });
}

std::vector<double> ActivationPass::group_sums(const Group& group) {
  std::vector<double> total(2 * shape_.channels);
  for (int sample = group.first; sample < group.first + group.count; ++sample) {
    const float* part = sums(sample);
    for (std::size_t i = 0; i < total.size(); ++i) total[i] += part[i];
  }
  return total;
}

ActivationPass::Group& ActivationPass::add_group(int first, int count) {
  const std::vector<float> zeros(shape_.channels);
  return groups_.emplace_back(Group{first, count, zeros, zeros, zeros, zeros, zeros, zeros});
}

void ActivationPass::add_statistics(int sample) { sum_with_squares(input(sample), shape_, sums(sample)); }

void ActivationPass::use_batch_statistics(Normalization& normalization, std::span<const int> groups) {
  groups_.clear();
  int first = 0;
  for (const int count : groups) {
    Group& group = add_group(first, count);
    first += count;
    const std::vector<double> total = group_sums(group);
    const double cells = static_cast<double>(count) * shape_.side * shape_.side;
    for (int channel = 0; channel < shape_.channels; ++channel) {
      const double mean = total[channel] / cells;
      const double variance = std::max(0.0, total[shape_.channels + channel] / cells - mean * mean);
      group.mean[channel] = mean;
      group.inverse_deviation[channel] = 1 / std::sqrt(variance + kVarianceEpsilon);
      group.gain[channel] = normalization.scale.value[channel] * group.inverse_deviation[channel];
      group.offset[channel] = normalization.shift.value[channel] - group.gain[channel] * mean;

      float& running_mean = normalization.running_mean[channel];
      float& running_variance = normalization.running_variance[channel];
      running_mean += kStatisticsMomentum * (mean - running_mean);
      running_variance += kStatisticsMomentum * (variance * cells / (cells - 1) - running_variance);
    }
  }
}

void ActivationPass::use_running_statistics(const Normalization& normalization) {
  groups_.clear();
  Group& group = add_group(0, inputs_.size() / shape_.size());
  for (int channel = 0; channel < shape_.channels; ++channel) {
    group.gain[channel] = normalization.scale.value[channel] /
                          std::sqrt(normalization.running_variance[channel] + kVarianceEpsilon);
    group.offset[channel] =
        normalization.shift.value[channel] - group.gain[channel] * normalization.running_mean[channel];
  }
}

void ActivationPass::write_output(const Activation& activation, int sample, float* output) const {
  const float* values = &inputs_[sample * shape_.size()];
  if (activation.normalization) {
    const Group& group = group_of(sample);
    normalize_and_rectify(values, shape_, group.gain.data(), group.offset.data(), activation.slope, output);
  } else {
    rectify(values, shape_.size(), activation.slope, output);
  }
}

void ActivationPass::compute_gate_gradient(const Activation& activation, int sample) {
  if (activation.normalization) {
    const Group& group = group_of(sample);
    gate_and_sum(input(sample), shape_, group.gain.data(), group.offset.data(), activation.slope,
                 gradient(sample), sums(sample));
  } else {
    gate(input(sample), shape_.size(), activation.slope, gradient(sample));
  }
}

// Ioffe and Szegedy (2015), section 3, with everything that is constant over a channel gathered.
void ActivationPass::sum_gradients(Normalization& normalization) {
  std::ranges::fill(normalization.scale.gradient, 0.0F);
  std::ranges::fill(normalization.shift.gradient, 0.0F);
  for (Group& group : groups_) {
    const std::vector<double> total = group_sums(group);
    const double cells = static_cast<double>(group.count) * shape_.side * shape_.side;
    for (int channel = 0; channel < shape_.channels; ++channel) {
      const double mean = group.mean[channel];
      const double inverse_deviation = group.inverse_deviation[channel];
      const double of_shift = total[channel];
      const double of_scale = (total[shape_.channels + channel] - mean * of_shift) * inverse_deviation;
      normalization.shift.gradient[channel] += of_shift;
      normalization.scale.gradient[channel] += of_scale;
      const double input_weight = -group.gain[channel] * inverse_deviation * of_scale / cells;
      group.input_weight[channel] = input_weight;
      group.constant[channel] = -group.gain[channel] * of_shift / cells - input_weight * mean;
    }
  }
}

const float* ActivationPass::compute_input_gradient(const Activation& activation, int sample,
                                                    float* scratch) {
  if (!activation.normalization) return gradient(sample);
  const Group& group = group_of(sample);
  mix_by_channel(gradient(sample), group.gain.data(), input(sample), group.input_weight.data(),
                 group.constant.data(), shape_, scratch);
  return scratch;
}

}  // namespace levelscope::gan
