#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/core/random.hpp"
#include "levelscope/generate/ga.hpp"

namespace levelscope {

/// A gene for each column.
using Genome = std::vector<std::uint8_t>;
inline constexpr int kMaxGene = 15;
inline constexpr int kMaxStretch = 256;

/// The Shannon entropy of the values, over the most that so many genes of up to `max_gene` can have.
double compute_stretch_entropy(std::span<const std::uint8_t> genes, int max_gene);
/// The mean distance between two genes that are not 0, over the largest possible; 0 without two of them.
double compute_stretch_sparseness(std::span<const std::uint8_t> genes);

/// What one of the four populations evolves.
struct Trait {
  enum class Measure { entropy, sparseness };
  Measure measure = Measure::entropy;
  double target = 0;  ///< For the mean of the measure over the stretches.
  int stretch = 1;
  int max_gene = 1;
  /// Each founder draws from 0 to this the chance that a column has an item, or a new height within its
  /// stretch.
  double max_density = 1;
};

/// The fittest genome after the last generation.
Genome evolve(const Trait& trait, int length, const GaOptions& options, Random& random);

}  // namespace levelscope
