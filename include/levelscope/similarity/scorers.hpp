#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "levelscope/metrics/symmetry.hpp"
#include "levelscope/similarity/pattern_model.hpp"
#include "levelscope/similarity/scorer.hpp"

// The built-in metrics, for the registry. Each has a file of its own.
namespace levelscope {

std::unique_ptr<Scorer> make_hamming_scorer();
std::unique_ptr<Scorer> make_pattern_scorer(Window window);
std::unique_ptr<Scorer> make_ncd_scorer();
std::unique_ptr<Scorer> make_symmetry_scorer(Mirror mirror);
std::unique_ptr<Scorer> make_berns_pattern_scorer(Window window);
std::unique_ptr<Scorer> make_berns_ncd_scorer();
std::unique_ptr<Scorer> make_berns_symmetry_scorer(Mirror mirror);

/// The cells that either level has when their bottom left corners meet: what `hamming` is a share of.
inline std::size_t cells_of_either(std::size_t width_a, std::size_t height_a, std::size_t width_b,
                                   std::size_t height_b) {
  return width_a * height_a + width_b * height_b - std::min(width_a, width_b) * std::min(height_a, height_b);
}

/// The least multiple of `step` that is `count` or more.
constexpr std::size_t round_up(std::size_t count, std::size_t step) {
  return (count + step - 1) / step * step;
}

}  // namespace levelscope
