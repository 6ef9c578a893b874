#include "generate/gan/pass.hpp"

#include <numeric>

#include "levelscope/core/parallel.hpp"

namespace levelscope::gan {

Pass::Pass(const Network& network, int capacity) {
  for (const Layer& layer : network.layers()) {
    const Port& output = layer.convolution.output();
    network_layers_.push_back({layer.convolution.input().make_planes(capacity), output.make_planes(capacity),
                               ActivationPass(output.shape(), capacity)});
  }
}

void Pass::convolve(const Network& network, std::size_t index, const Source& input, bool add_statistics,
                    const Context& context) {
  const Convolution& convolution = network.layers()[index].convolution;
  NetworkLayer& network_layer = network_layers_[index];
  parallel_for(context, samples_, [&](std::size_t sample) {
    float* map = get_thread_scratch(convolution.input().shape().size());
    if (index == 0) {
      input(sample, map);
    } else {
      network_layers_[index - 1].activation.write_output(network.layers()[index - 1].activation, sample, map);
    }
    convolution.input().write(map, sample, network_layer.inputs);
  });
  convolution.forward(network_layer.inputs, network_layer.outputs, samples_, context);
  parallel_for(context, samples_, [&](std::size_t sample) {
    convolution.output().read(network_layer.outputs, sample, network_layer.activation.input(sample));
    if (add_statistics) network_layer.activation.add_statistics(sample);
  });
}

void Pass::infer(const Network& network, int samples, const Source& input, const Context& context) {
  samples_ = samples;
  for (std::size_t index = 0; index < network_layers_.size(); ++index) {
    const auto& normalization = network.layers()[index].activation.normalization;
    convolve(network, index, input, false, context);
    if (normalization) network_layers_[index].activation.use_running_statistics(*normalization);
  }
}

void Pass::forward(Network& network, std::span<const int> groups, const Source& input,
                   const Context& context) {
  samples_ = std::accumulate(groups.begin(), groups.end(), 0);
  for (std::size_t index = 0; index < network_layers_.size(); ++index) {
    auto& normalization = network.layers()[index].activation.normalization;
    convolve(network, index, input, normalization.has_value(), context);
    if (normalization) network_layers_[index].activation.use_batch_statistics(*normalization, groups);
  }
}

void Pass::write_output(const Network& network, int sample, float* output) const {
  network_layers_.back().activation.write_output(network.layers().back().activation, sample, output);
}

/// Fills a stage's output planes with the gradient of its convolution's output.
void Pass::pull_gradient(Network& network, std::size_t index, const Source& output_gradient,
                         const Context& context) {
  Layer& layer = network.layers()[index];
  const Port& port = layer.convolution.output();
  NetworkLayer& network_layer = network_layers_[index];
  network_layer.activation.reserve_gradients();
  const auto gate = [&](std::size_t sample) {
    float* gradient = network_layer.activation.gradient(sample);
    if (index + 1 == network_layers_.size()) {
      output_gradient(sample, gradient);
    } else {
      network.layers()[index + 1].convolution.input().read(network_layers_[index + 1].inputs, sample,
                                                           gradient);
    }
    network_layer.activation.compute_gate_gradient(layer.activation, sample);
  };
  // Only normalisation makes one sample wait for the others.
  auto& normalization = layer.activation.normalization;
  if (normalization) {
    parallel_for(context, samples_, gate);
    network_layer.activation.sum_gradients(*normalization);
  }
  parallel_for(context, samples_, [&](std::size_t sample) {
    if (!normalization) gate(sample);
    float* scratch = get_thread_scratch(port.shape().size());
    port.write(network_layer.activation.compute_input_gradient(layer.activation, sample, scratch), sample,
               network_layer.outputs);
  });
}

void Pass::backward(Network& network, const Source& output_gradient, const Context& context) {
  for (std::size_t index = network_layers_.size(); index-- > 0;) {
    pull_gradient(network, index, output_gradient, context);
    network.layers()[index].convolution.backward(network_layers_[index].inputs,
                                                 network_layers_[index].outputs, samples_, context);
  }
}

void Pass::write_input_gradient(const Network& network, int sample, float* gradient) const {
  network.layers().front().convolution.input().read(network_layers_.front().inputs, sample, gradient);
}

void Pass::learn(Network& network, const Source& output_gradient, const RmsProp& rule,
                 const Context& context) {
  for (std::size_t index = network_layers_.size(); index-- > 0;) {
    Layer& layer = network.layers()[index];
    pull_gradient(network, index, output_gradient, context);
    layer.convolution.learn(network_layers_[index].inputs, network_layers_[index].outputs, samples_,
                            index > 0, rule, context);
    if (auto& normalization = layer.activation.normalization) {
      rule.step(normalization->scale);
      rule.step(normalization->shift);
    }
  }
}

std::unique_ptr<Pass> PassPool::take(const Network& network, int capacity) {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Pass> pass = std::move(idle_.back());
    idle_.pop_back();
    return pass;
  }
  return std::make_unique<Pass>(network, capacity);
}

void PassPool::give_back(std::unique_ptr<Pass> pass) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(pass));
}

}  // namespace levelscope::gan
