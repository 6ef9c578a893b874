#pragma once

#include "levelscope/stats/matrix.hpp"

namespace levelscope {

/// The Vendi score (Friedman and Dieng 2023) of n items with this symmetric matrix of similarities, which has
/// 1 on its diagonal: 1 if all are the same, n if no two are alike at all. It is the exponential of the
/// entropy of the eigenvalues over n, without the negative ones. Missing for no items.
double compute_vendi_score(const Matrix& similarities);

}  // namespace levelscope
