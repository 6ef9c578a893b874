// Logistic regression with non-negative weights. The problem is convex and has a dozen unknowns, so Newton's
// method solves it, each step by coordinate descent within the bounds.

#include "levelscope/study/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "levelscope/core/error.hpp"
#include "levelscope/stats/summary.hpp"
#include "levelscope/study/score.hpp"
#include "study/triplet_counts.hpp"

namespace levelscope {
namespace {

constexpr int kNewtonSteps = 25;
constexpr int kCoordinateSweeps = 200;
/// A term that hardly varies among the stimuli is not scaled up further, or it would swamp other levels.
constexpr double kMinTermScale = 0.05;
/// Keeps the weights finite where some of them explain every judgement.
constexpr double kWeightRidge = 1e-6;

/// Questions with, for each term, how much nearer the first option is than the second.
struct Evidence {
  std::vector<TripletCounts> tallies;
  std::vector<Numbers> leads;
  Numbers scales;  ///< Each term's mean distance, averaged over conditions.
  double judgements = 0;

  void add(const Condition& condition, const std::vector<Matrix>& distances, double share) {
    scales.resize(distances.size());
    for (std::size_t term = 0; term < scales.size(); ++term)
      scales[term] += share * mean(distances[term].values);
    for (const TripletCounts& entry : count_triplets(condition.judgements)) {
      tallies.push_back(entry);
      Numbers& lead = leads.emplace_back();
      for (const Matrix& term : distances) {
        lead.push_back(term.at(entry.reference, entry.second) - term.at(entry.reference, entry.first));
      }
    }
    judgements += condition.judgements.size();
  }

  /// Divides each term by its scale, so that equal weights mean equal influence.
  void standardise() {
    for (double& scale : scales) scale = std::max(scale, kMinTermScale);
    for (Numbers& lead : leads) std::ranges::transform(lead, scales, lead.begin(), std::divides());
  }
};

struct Quadratic {
  Numbers gradient;
  Matrix hessian;
};

/// Of the mean negative log-likelihood plus shrinkage * sum((weight - mean weight)^2).
Quadratic expand_objective(const Evidence& evidence, const Numbers& weights, double shrinkage) {
  const std::size_t terms = weights.size();
  Quadratic model{Numbers(terms), Matrix::zeros(terms, terms)};
  for (std::size_t a = 0; a < terms; ++a) {
    for (std::size_t b = 0; b < terms; ++b) {
      model.hessian.at(a, b) = (a == b ? 2 * shrinkage + kWeightRidge : 0) - 2 * shrinkage / terms;
      model.gradient[a] += model.hessian.at(a, b) * weights[b];
    }
  }
  for (std::size_t question = 0; question < evidence.tallies.size(); ++question) {
    const Numbers& lead = evidence.leads[question];
    const TripletCounts& entry = evidence.tallies[question];
    const double chance =
        1 / (1 + std::exp(-std::inner_product(weights.begin(), weights.end(), lead.begin(), 0.0)));
    const double answers = entry.chose_first + entry.chose_second;
    const double slope = (answers * chance - entry.chose_first) / evidence.judgements;
    const double curvature = answers * chance * (1 - chance) / evidence.judgements;
    for (std::size_t a = 0; a < terms; ++a) {
      model.gradient[a] += slope * lead[a];
      for (std::size_t b = 0; b < terms; ++b) model.hessian.at(a, b) += curvature * lead[a] * lead[b];
    }
  }
  return model;
}

void minimise_within_bounds(Quadratic model, Numbers& weights) {
  for (int sweep = 0; sweep < kCoordinateSweeps; ++sweep) {
    for (std::size_t a = 0; a < weights.size(); ++a) {
      const double step = std::max(-model.gradient[a] / model.hessian.at(a, a), -weights[a]);
      weights[a] += step;
      for (std::size_t b = 0; b < weights.size(); ++b) model.gradient[b] += step * model.hessian.at(a, b);
    }
  }
}

/// For the first `terms` terms.
Numbers fit_terms(const Evidence& evidence, std::size_t terms, double shrinkage) {
  Numbers weights(terms);
  for (int step = 0; step < kNewtonSteps; ++step) {
    minimise_within_bounds(expand_objective(evidence, weights, shrinkage), weights);
  }
  std::ranges::transform(weights, evidence.scales, weights.begin(), std::divides());
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0) {
    fail(
        "no term agrees with the judgements more than chance does; check that `chosen` is the more similar "
        "level, and that these are the levels that were judged");
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace

PerceptualWeights fit_perceptual(const Judgements& judgements, const Corpus& corpus,
                                 const FitOptions& options, const Context& context) {
  if (!(options.shrinkage >= 0 && std::isfinite(options.shrinkage))) {
    fail("the shrinkage must be 0 or more, not {}", options.shrinkage);
  }
  Evidence evidence;
  for (const Condition& condition : judgements.conditions) {
    const std::filesystem::path images = find_images_of_condition(options.images, condition);
    if (images.empty() != options.images.empty()) {
      fail(
          "{}: there is no directory '{}' with that condition's images; give the study's `stimuli` directory",
          options.images.string(), condition.name);
    }
    evidence.add(condition, compute_perceptual_distances(get_levels(condition, corpus), images, context),
                 1.0 / judgements.conditions.size());
  }
  evidence.standardise();
  PerceptualWeights weights{.tiles = fit_terms(evidence, kTileTermCount, options.shrinkage)};
  if (!options.images.empty())
    weights.images = fit_terms(evidence, kPerceptualTerms.size(), options.shrinkage);
  return weights;
}

}  // namespace levelscope
