#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace levelscope::gan {

/// Values that are learnt, with their last gradient and RMSprop's running mean of its square.
struct Parameter {
  explicit Parameter(std::size_t size) : value(size), gradient(size), mean_square(size) {}

  std::vector<float> value;
  std::vector<float> gradient;
  std::vector<float> mean_square;
};

/// RMSprop with PyTorch's constants, followed by the Wasserstein GAN's clipping.
struct RmsProp {
  float learning_rate = 0;
  float clip = std::numeric_limits<float>::infinity();

  void step(Parameter& parameter, std::size_t first, std::size_t count) const;
  void step(Parameter& parameter) const { step(parameter, 0, parameter.value.size()); }
};

}  // namespace levelscope::gan
