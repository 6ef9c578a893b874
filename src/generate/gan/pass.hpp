#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "generate/gan/network.hpp"

namespace levelscope::gan {

/// The memory that a network works in, for up to `capacity` samples.
class Pass {
 public:
  /// Writes one sample's map. It is called from several threads at once.
  using Source = std::function<void(int sample, float* map)>;

  Pass(const Network& network, int capacity);

  /// Evaluates with the running statistics.
  void infer(const Network& network, int samples, const Source& input, const Context& context);
  /// Evaluates for training: each of the `groups` of samples is normalised as a batch of its own.
  void forward(Network& network, std::span<const int> groups, const Source& input, const Context& context);
  void write_output(const Network& network, int sample, float* output) const;

  /// After `forward`: finds the gradient of the input and leaves the weights alone.
  void backward(Network& network, const Source& output_gradient, const Context& context);
  void write_input_gradient(const Network& network, int sample, float* gradient) const;
  /// After `forward`: takes one step against the gradient of the weights.
  void learn(Network& network, const Source& output_gradient, const RmsProp& rule, const Context& context);

 private:
  struct NetworkLayer {
    Planes inputs;
    Planes outputs;
    ActivationPass activation;
  };

  void convolve(const Network& network, std::size_t index, const Source& input, bool add_statistics,
                const Context& context);
  void pull_gradient(Network& network, std::size_t index, const Source& output_gradient,
                     const Context& context);

  std::vector<NetworkLayer> network_layers_;
  int samples_ = 0;
};

/// Lends passes of one network and capacity to threads, since making one costs half as much as using it.
class PassPool {
 public:
  std::unique_ptr<Pass> take(const Network& network, int capacity);
  void give_back(std::unique_ptr<Pass> pass);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Pass>> idle_;
};

}  // namespace levelscope::gan
