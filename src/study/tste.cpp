// t-distributed stochastic triplet embedding (van der Maaten and Weinberger 2012), without regularisation.
// Equal questions are tallied, the kernel is evaluated once for each pair, and L-BFGS does the descent.

#include "study/tste.hpp"

#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <new>

namespace levelscope {
namespace {

/// Judgements without a contradiction have no minimum: their points drift apart until this stops them.
constexpr int kMaxTsteIterations = 1000;
/// A descent ends when ten iterations gain less than this share of the loss.
constexpr double kTsteTolerance = 1e-8;
constexpr double kTsteStartSpread = 1e-4;
/// Keeps the kernel of very distant points from becoming 0.
constexpr double kMinKernel = 1e-260;

/// base^(halves / 2), far faster than std::pow.
double half_power(double base, std::size_t halves) {
  double power = halves % 2 == 1 ? std::sqrt(base) : 1;
  for (std::size_t whole = 0; whole < halves / 2; ++whole) power *= base;
  return power;
}

struct Descent {
  const Tste& problem;
  TsteFit fit;

  static double evaluate(void* self, const double* x, double* gradient, int size, double /*step*/) {
    auto& [problem, fit] = *static_cast<Descent*>(self);
    std::copy_n(x, size, fit.points.values.begin());
    return problem.loss(fit.points, {gradient, static_cast<std::size_t>(size)});
  }

  static int count_iteration(void* self, const double*, const double*, double, double, double, double, int,
                             int iteration, int) {
    static_cast<Descent*>(self)->fit.iterations = iteration;
    return 0;
  }
};

}  // namespace

Tste::Tste(std::span<const Judgement> judgements, std::size_t levels) : levels_(levels) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> positions;
  const auto count_pair = [&](std::uint32_t a, std::uint32_t b, double chosen) {
    const auto [entry, is_new] = positions.try_emplace(std::minmax(a, b), pairs_.size());
    if (is_new) pairs_.push_back({a, b});
    pairs_[entry->second].chosen += chosen;
    return entry->second;
  };
  for (const TripletCounts& entry : count_triplets(judgements)) {
    questions_.push_back({count_pair(entry.reference, entry.first, entry.chose_first),
                          count_pair(entry.reference, entry.second, entry.chose_second), entry.chose_first,
                          entry.chose_second});
  }
  for (std::uint32_t pair = 0; pair < pairs_.size(); ++pair) {
    if (pairs_[pair].chosen > 0) chosen_pairs_.push_back(pair);
  }
}

Numbers Tste::squared_distances(const Matrix& points) const {
  Numbers squares(pairs_.size());
  for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
    for (std::size_t axis = 0; axis < points.columns; ++axis) {
      const double gap = points.at(pairs_[pair].a, axis) - points.at(pairs_[pair].b, axis);
      squares[pair] += gap * gap;
    }
  }
  return squares;
}

// With K = (1 + d^2 / alpha)^(-(alpha + 1) / 2), the loss is the sum over questions of answers * log(K_first
// + K_second), less the sum over pairs of chosen * log K.
double Tste::loss(const Matrix& points, std::span<double> gradient) const {
  // The paper's rule gives 0 in one dimension.
  const std::size_t freedom = std::max<std::size_t>(points.columns - 1, 1);
  const double alpha = freedom;
  const Numbers squares = squared_distances(points);
  double total = 0;
  Numbers kernels(pairs_.size());
  for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
    kernels[pair] = std::max(half_power(alpha / (alpha + squares[pair]), freedom + 1), kMinKernel);
  }
  for (const std::uint32_t pair : chosen_pairs_) total -= pairs_[pair].chosen * std::log(kernels[pair]);

  Numbers slopes(pairs_.size());  // Of the first sum, by kernel.
  for (const Question& question : questions_) {
    const double answers = question.chose_first + question.chose_second;
    const double both = kernels[question.first] + kernels[question.second];
    total += answers * std::log(both);
    slopes[question.first] += answers / both;
    slopes[question.second] += answers / both;
  }

  std::ranges::fill(gradient, 0);
  for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
    const auto [a, b, chosen] = pairs_[pair];
    const double pull = (chosen - slopes[pair] * kernels[pair]) * (alpha + 1) / (alpha + squares[pair]);
    for (std::size_t axis = 0; axis < points.columns; ++axis) {
      const double force = pull * (points.at(a, axis) - points.at(b, axis));
      gradient[a * points.columns + axis] += force;
      gradient[b * points.columns + axis] -= force;
    }
  }
  return total;
}

double Tste::loss(const Matrix& points) const {
  Numbers unused(points.values.size());
  return loss(points, unused);
}

double Tste::violations(const Matrix& points) const {
  const Numbers squares = squared_distances(points);
  double count = 0;
  for (const Question& question : questions_) {
    count +=
        squares[question.first] <= squares[question.second] ? question.chose_second : question.chose_first;
  }
  return count;
}

TsteFit Tste::fit(int dimensions, Random random) const {
  Descent descent{*this, {.points = Matrix::zeros(levels_, dimensions)}};
  Numbers& values = descent.fit.points.values;
  const int size = static_cast<int>(values.size());
  const std::unique_ptr<double, decltype(&lbfgs_free)> x(lbfgs_malloc(size), lbfgs_free);
  if (!x) throw std::bad_alloc();
  std::generate_n(x.get(), size, [&] { return kTsteStartSpread * random.normal(); });

  lbfgs_parameter_t settings;
  lbfgs_parameter_init(&settings);
  settings.max_iterations = kMaxTsteIterations;
  settings.past = 10;
  settings.delta = kTsteTolerance;
  // Every other way of stopping, such as a failed line search, leaves the best point so far in x.
  if (lbfgs(size, x.get(), nullptr, Descent::evaluate, Descent::count_iteration, &descent, &settings) ==
      LBFGSERR_OUTOFMEMORY) {
    throw std::bad_alloc();
  }
  std::copy_n(x.get(), size, values.begin());
  descent.fit.loss = loss(descent.fit.points);
  return std::move(descent.fit);
}

}  // namespace levelscope
