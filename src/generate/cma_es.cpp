#include "levelscope/generate/cma_es.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parameter.hpp"

// Numbers in brackets are the equations of Hansen's tutorial.
namespace levelscope {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The defaults of its table 1.
struct CmaConstants {
  explicit CmaConstants(double n)
      : population(4 + static_cast<int>(3 * std::log(n))), parents(population / 2) {
    weights = VectorXd::NullaryExpr(population, [&](Eigen::Index rank) {
      return std::log((population + 1) / 2.0) - std::log(static_cast<double>(rank) + 1);
    });
    auto good = weights.head(parents);
    auto bad = weights.tail(population - parents);
    effective_parents = good.sum() * good.sum() / good.squaredNorm();
    const double effective_bad = bad.sum() * bad.sum() / bad.squaredNorm();

    step_rate = (effective_parents + 2) / (n + effective_parents + 5);
    step_damping = 1 + 2 * std::max(0.0, std::sqrt((effective_parents - 1) / (n + 1)) - 1) + step_rate;
    path_rate = (4 + effective_parents / n) / (n + 4 + 2 * effective_parents / n);
    rank_one_rate = 2 / ((n + 1.3) * (n + 1.3) + effective_parents);
    rank_mu_rate = std::min(1 - rank_one_rate, 2 * (0.25 + effective_parents - 2 + 1 / effective_parents) /
                                                   ((n + 2) * (n + 2) + effective_parents));
    expected_norm = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));

    const double bad_total =
        std::min({1 + rank_one_rate / rank_mu_rate, 1 + 2 * effective_bad / (effective_parents + 2),
                  (1 - rank_one_rate - rank_mu_rate) / (n * rank_mu_rate)});
    good /= good.sum();
    bad *= bad_total / -bad.sum();
    // Decomposing this rarely keeps the cost per point quadratic.
    generations_per_decomposition = std::max(1, static_cast<int>(0.5 / (n * (rank_one_rate + rank_mu_rate))));
    if (n > 100)
      generations_per_decomposition = std::max(generations_per_decomposition, static_cast<int>(n / 10));
  }

  int population;
  int parents;
  VectorXd weights;  ///< By rank; negative past the parents.
  double effective_parents;
  double step_rate;
  double step_damping;
  double path_rate;
  double rank_one_rate;
  double rank_mu_rate;
  double expected_norm;
  int generations_per_decomposition;
};

class CmaEs::State {
 public:
  State(const std::vector<double>& start, double step, Random random)
      : n_(static_cast<int>(start.size())),
        constants_(n_),
        random_(random),
        mean_(VectorXd::Map(start.data(), n_)),
        step_(step),
        step_path_(VectorXd::Zero(n_)),
        covariance_path_(VectorXd::Zero(n_)),
        covariance_(MatrixXd::Identity(n_, n_)),
        axes_(covariance_),
        lengths_(VectorXd::Ones(n_)),
        normals_(n_, constants_.population) {}

  [[nodiscard]] int population() const { return constants_.population; }

  std::vector<double> ask() {
    awaits_costs_ = true;
    for (double& value : normals_.reshaped()) value = random_.normal();
    moves_ = axes_ * MatrixXd(lengths_.asDiagonal() * normals_);  // (39)
    const MatrixXd points = (step_ * moves_).colwise() + mean_;
    return {points.data(), points.data() + points.size()};
  }

  void tell(std::span<const double> costs) {
    if (!std::exchange(awaits_costs_, false)) fail("ask for points before telling their costs");
    std::vector<int> order(population());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int point) { return costs[point]; });
    VectorXd weights(population());
    for (int rank = 0; rank < population(); ++rank) weights[order[rank]] = constants_.weights[rank];
    const VectorXd parent_weights = weights.cwiseMax(0);
    const VectorXd move = moves_ * parent_weights;
    mean_ += step_ * move;  // (42)
    ++generations_;

    adapt_step(axes_ * VectorXd(normals_ * parent_weights));
    adapt_covariance(move, weights);
    // On a plateau, which counts of tiles have, ranks say nothing, so look further (appendix B.4).
    if (costs[order.front()] == costs[order[population() * 7 / 10]]) {
      step_ *= std::exp(0.2 + constants_.step_rate / constants_.step_damping);
    }
    step_ = std::min(step_, kLargestStep);
    if (generations_ % constants_.generations_per_decomposition == 0) decompose();
  }

 private:
  static constexpr double kLargestStep = 1e30;
  static constexpr double kLargestCondition = 1e14;

  [[nodiscard]] double compute_path_gain(double rate) const {
    return std::sqrt(rate * (2 - rate) * constants_.effective_parents);
  }

  void adapt_step(const VectorXd& whitened_move) {  // (43), (44)
    const double rate = constants_.step_rate;
    step_path_ = (1 - rate) * step_path_ + compute_path_gain(rate) * whitened_move;
    step_ *= std::exp(rate / constants_.step_damping * (step_path_.norm() / constants_.expected_norm - 1));
  }

  void adapt_covariance(const VectorXd& move, VectorXd weights) {  // (45) to (47)
    const CmaConstants& c = constants_;
    const double path_length = step_path_.norm() / std::sqrt(1 - std::pow(1 - c.step_rate, 2 * generations_));
    const bool stalls = path_length >= (1.4 + 2.0 / (n_ + 1)) * c.expected_norm;
    covariance_path_ =
        (1 - c.path_rate) * covariance_path_ + (stalls ? 0 : compute_path_gain(c.path_rate)) * move;
    for (int point = 0; point < population(); ++point) {
      if (weights[point] < 0) weights[point] *= n_ / normals_.col(point).squaredNorm();
    }
    const double lost_variance = stalls ? c.path_rate * (2 - c.path_rate) : 0;
    covariance_ *= 1 + c.rank_one_rate * (lost_variance - 1) - c.rank_mu_rate * c.weights.sum();
    covariance_.noalias() += c.rank_one_rate * covariance_path_ * covariance_path_.transpose();
    covariance_.noalias() += MatrixXd(moves_ * (c.rank_mu_rate * weights).asDiagonal()) * moves_.transpose();
  }

  void decompose() {
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(covariance_);
    axes_ = solver.eigenvectors();
    lengths_ = solver.eigenvalues().cwiseMax(solver.eigenvalues().maxCoeff() / kLargestCondition).cwiseSqrt();
  }

  int n_;
  CmaConstants constants_;
  Random random_;
  VectorXd mean_;
  double step_;
  VectorXd step_path_;
  VectorXd covariance_path_;
  MatrixXd covariance_;
  MatrixXd axes_;  ///< The covariance's eigenvectors, and the roots of its eigenvalues.
  VectorXd lengths_;
  MatrixXd
      normals_;  ///< A column for each point of this generation: as drawn, and as shaped by the covariance.
  MatrixXd moves_;
  int generations_ = 0;
  bool awaits_costs_ = false;
};

CmaEs::CmaEs(const std::vector<double>& start, double step, Random random) {
  require_within("the number of values to search", start.size(), 1, kMaxCmaDimensions);
  require_within("the search's step", step, 1e-12, 1e12);
  state_ = std::make_unique<State>(start, step, random);
}

CmaEs::~CmaEs() = default;

std::size_t CmaEs::population() const { return state_->population(); }
std::vector<double> CmaEs::ask() { return state_->ask(); }

void CmaEs::tell(std::span<const double> costs) {
  if (costs.size() != population()) fail("expected {} costs, found {}", population(), costs.size());
  if (std::ranges::any_of(costs, [](double cost) { return std::isnan(cost); }))
    fail("a cost is NaN; give a large number instead");
  state_->tell(costs);
}

}  // namespace levelscope
