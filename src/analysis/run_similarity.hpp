#pragma once

#include "levelscope/analysis/evaluation.hpp"

namespace levelscope {

/// The similarity of the evaluation's options. `gameplay` gets their solver, and a copy of the evaluation's
/// results, which it finds by the addresses of the caller's levels.
SimilarityOptions make_run_similarity(const Evaluation& evaluation);

}  // namespace levelscope
