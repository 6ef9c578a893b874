#include "levelscope/stats/vendi.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace levelscope {

double compute_vendi_score(const Matrix& similarities) {
  if (similarities.rows == 0) return kMissing;
  const auto size = static_cast<Eigen::Index>(similarities.rows);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::Map<const Eigen::MatrixXd>(similarities.values.data(), size, size), Eigen::EigenvaluesOnly);
  // Rounding leaves traces of about this size where an eigenvalue is 0.
  constexpr double kTrace = 1e-14;
  double entropy = 0;
  for (const double eigenvalue : solver.eigenvalues()) {
    const double share = eigenvalue / static_cast<double>(size);
    if (share > kTrace && share < 1 - kTrace) entropy -= share * std::log(share);
  }
  return std::min(std::exp(entropy), static_cast<double>(size));
}

}  // namespace levelscope
