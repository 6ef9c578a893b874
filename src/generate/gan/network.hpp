#pragma once

#include <string>
#include <vector>

#include "generate/gan/activation.hpp"
#include "generate/gan/convolution.hpp"
#include "generate/gan/safetensors.hpp"
#include "levelscope/core/random.hpp"

// The DCGAN (Radford et al. 2016) as Volz et al. (2018) use it.
namespace levelscope::gan {

struct Architecture {
  int side = 32;  ///< Of the canvas: 32, or 64 with one more layer.
  int tiles = 0;  ///< A channel for each.
  int latent = 32;

  /// The canvas as it is stored. Channels past `tiles` fill a vector and stay zero.
  [[nodiscard]] MapShape canvas() const;
};

struct Layer {
  Convolution convolution;
  Activation activation;
};

/// Which of a network's arrays to copy.
enum class Part { weights, mean_squares, gradients };

class Network {
 public:
  static Network generator(const Architecture& architecture);
  static Network critic(const Architecture& architecture);

  [[nodiscard]] std::vector<Layer>& layers() { return layers_; }
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }

  /// Weights from N(0, 0.02) and scales from N(1, 0.02), each then clipped to +-clip.
  void initialize(Random& random, float clip);
  /// Adds tensors with PyTorch's layouts and the names of a torch.nn.Sequential: "generator.3.weight".
  void store(Part part, Tensors& tensors) const;
  /// Throws Error if one is missing, has another shape or is not finite.
  void restore(Part part, const Tensors& tensors);

 private:
  Network(std::string name, const Architecture& architecture)
      : name_(std::move(name)), architecture_(architecture) {}
  /// Calls visit(name, values, layout) for each array of a network, which may be const.
  template <typename Self, typename Visit>
  static void for_each_array(Self& network, Part part, const Visit& visit);
  void prepare();

  std::string name_;
  Architecture architecture_;
  std::vector<Layer> layers_;
};

}  // namespace levelscope::gan
