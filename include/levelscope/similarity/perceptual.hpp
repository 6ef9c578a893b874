#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "levelscope/similarity/scorer.hpp"

// The `perceptual` metric: 1 minus a weighted mean of a few distances, each between 0 and 1, that follow what
// the focus groups of Berns et al. (2024) said they saw. docs/perceptual.md defines and evaluates them.
namespace levelscope {

struct PerceptualTerm {
  std::string_view name;
  std::string_view meaning;
};

/// The first kTileTermCount read tiles, and the rest images.
inline constexpr auto kPerceptualTerms = std::to_array<PerceptualTerm>({
    {"make_up", "Which tiles fill the level, the middle counting most"},
    {"outlines", "Which tiles form its edges, rare ones counting almost like common ones"},
    {"variety", "Whether one kind of tile dominates or many share the level"},
    {"complexity", "How often neighbouring tiles differ"},
    {"layout", "Where in the level the edges lie"},
    {"direction", "Whether edges run upright or level"},
    {"squareness", "Whether edges are straight, or stepped and diagonal"},
    {"symmetry", "How nearly the level mirrors left to right and top to bottom"},
    {"colours", "Which colours fill the image, the middle counting most"},
    {"picture_layout", "Where in the image the contours lie"},
    {"picture_direction", "Which way its contours run"},
});
inline constexpr std::size_t kTileTermCount = 8;

/// Only the ratios matter. None is negative.
struct PerceptualWeights {
  Numbers tiles;   ///< For the tile terms, where there are no images.
  Numbers images;  ///< For all terms. Empty if the weights were fitted without images.
};

/// Fitted to all 45,596 judgements of Berns et al.
const PerceptualWeights& get_default_perceptual_weights();

/// The table that `study fit` writes: `term, tiles, images, format`.
Table make_weights_table(const PerceptualWeights& weights);
/// Throws Error unless it is such a table.
PerceptualWeights make_weights_from_table(const Table& table);
PerceptualWeights read_weights(const std::filesystem::path& file);

struct PerceptualOptions {
  PerceptualWeights weights = get_default_perceptual_weights();
  /// A directory with an image of each level, as ImageDirectory reads it. Without one, only tiles are read.
  std::filesystem::path images;
};

std::unique_ptr<Scorer> make_perceptual_scorer(const PerceptualOptions& options = {});

/// For each term that applies, its unweighted distances between all of the levels.
std::vector<Matrix> compute_perceptual_distances(std::span<const LevelRef> levels,
                                                 const std::filesystem::path& images,
                                                 const Context& context = {});

/// Why two levels differ: `term, distance, weight, contribution, meaning`, the largest contribution first.
/// The contributions add up to 1 - similarity.
Table explain_difference(const LevelRef& a, const LevelRef& b, const PerceptualOptions& options = {});

}  // namespace levelscope
