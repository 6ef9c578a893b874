#pragma once

#include <filesystem>

#include "levelscope/similarity/perceptual.hpp"
#include "levelscope/study/judgements.hpp"

namespace levelscope {

struct FitOptions {
  /// Images of the levels, found by find_images_of_condition. With them, the weights for images are fitted
  /// too.
  std::filesystem::path images;
  /// How strongly the terms are drawn towards equal influence, which helps the weights carry over to other
  /// games. 0 fits the judgements alone.
  double shrinkage = 0.01;
};

/// One set of weights for all conditions: those under which the judgements are likeliest, if people choose
/// the nearer level with a chance that is logistic in its lead. Each list adds up to 1.
PerceptualWeights fit_perceptual(const Judgements& judgements, const Corpus& corpus,
                                 const FitOptions& options = {}, const Context& context = {});

}  // namespace levelscope
