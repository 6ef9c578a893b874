#pragma once

#include "binding.hpp"
#include "levelscope/neural/similarity_inputs.hpp"

namespace levelscope::python {

/// `weights` (a data frame or a path), `images` and `greyscale`.
SimilarityInputs read_similarity_inputs(Call& call);

}  // namespace levelscope::python
