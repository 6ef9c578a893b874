#include "generate/gan/parameter.hpp"

#include <algorithm>
#include <cmath>

#include "generate/gan/lanes.hpp"

namespace levelscope::gan {
namespace {

LEVELSCOPE_VECTORIZED void rms_prop_step(RmsProp rule, const float* gradient, float* mean_square,
                                         float* value, std::size_t count) {
  constexpr float kDecay = 0.99F;
  constexpr float kNewShare = 0.01F;
  constexpr float kEpsilon = 1e-8F;
  for (std::size_t i = 0; i < count; ++i) {
    mean_square[i] = kDecay * mean_square[i] + kNewShare * gradient[i] * gradient[i];
    const float moved = value[i] - rule.learning_rate * gradient[i] / (std::sqrt(mean_square[i]) + kEpsilon);
    value[i] = std::min(std::max(moved, -rule.clip), rule.clip);
  }
}

}  // namespace

void RmsProp::step(Parameter& parameter, std::size_t first, std::size_t count) const {
  rms_prop_step(*this, &parameter.gradient[first], &parameter.mean_square[first], &parameter.value[first],
                count);
}

}  // namespace levelscope::gan
