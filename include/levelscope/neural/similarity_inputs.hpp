#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "levelscope/similarity/perceptual.hpp"
#include "levelscope/similarity/registry.hpp"

namespace levelscope {

/// What some metrics take besides the levels.
struct SimilarityInputs {
  std::optional<PerceptualWeights> weights;  ///< For `perceptual`.
  std::filesystem::path images;              ///< For `perceptual` and image encoders.
  bool greyscale = false;                    ///< For image encoders, as in EncoderOptions.
  std::filesystem::path runtime;             ///< Likewise.
};

bool takes_weights(const SimilarityOptions& metric);

/// Gives `perceptual` and the image encoders their scorers. Any other metric is returned as it is.
SimilarityOptions attach_inputs(SimilarityOptions metric, const SimilarityInputs& inputs);

/// The same for a command with a single metric: throws Error if that has no use for one of the inputs.
SimilarityOptions choose_similarity(SimilarityOptions metric, const SimilarityInputs& inputs);

}  // namespace levelscope
