#include <Eigen/Eigenvalues>

#include "study/tste.hpp"

namespace levelscope {

Matrix on_principal_axes(const Matrix& points) {
  using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Matrix result = points;
  Eigen::Map<RowMajor> turned(result.values.data(), result.rows, result.columns);
  const Eigen::MatrixXd centred = turned.rowwise() - turned.colwise().mean();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(centred.transpose().lazyProduct(centred));
  turned = centred.lazyProduct(solver.eigenvectors().rowwise().reverse());
  // Either direction of an axis is as good; this choice gives the same image from every start.
  for (auto axis : turned.colwise()) {
    if (axis.array().cube().sum() < 0) axis *= -1;
  }
  return result;
}

}  // namespace levelscope
