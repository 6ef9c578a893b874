#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/stats/matrix.hpp"

// t-SNE in two dimensions (van der Maaten and Hinton 2008), on the tree method of van der Maaten 2014.
namespace levelscope {

struct TsneOptions {
  /// About how many neighbours a point stays close to. Lowered to a third of the points where they are few.
  double perplexity = 30;
  int iterations = 400;  ///< The first third of them exaggerate attraction.

  /// How many neighbours of each point matter.
  [[nodiscard]] std::size_t neighbours() const { return static_cast<std::size_t>(3 * perplexity); }
};

struct MapPoint {
  double x = 0;
  double y = 0;
  bool operator==(const MapPoint&) const = default;
};

struct TsneNeighbour {
  std::uint32_t index = 0;
  double distance = 0;
};

/// Lays out points of which each knows its nearest others. The context's seed sets the start.
std::vector<MapPoint> tsne(const std::vector<std::vector<TsneNeighbour>>& neighbours,
                           const TsneOptions& options = {}, const Context& context = {});

/// The same from a square matrix of distances.
std::vector<MapPoint> tsne(const Matrix& distances, const TsneOptions& options = {},
                           const Context& context = {});

}  // namespace levelscope
