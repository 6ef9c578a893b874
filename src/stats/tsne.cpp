// The learning rate is the number of points over the exaggeration, after Belkina et al. 2019, and each
// coordinate has the adaptive gain of van der Maaten and Hinton 2008.

#include "levelscope/stats/tsne.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"
#include "stats/repulsion.hpp"

namespace levelscope {
namespace {

constexpr double kEarlyExaggeration = 12;
/// With fewer points, a step takes less time than waking a thread.
constexpr std::size_t kMinForThreads = 1000;

struct Affinity {
  std::uint32_t index;
  float weight;
};
using Affinities = std::vector<std::vector<Affinity>>;

/// Gaussian weights that sum to 1, with the width at which their entropy is log(perplexity).
Numbers compute_neighbour_weights(const std::vector<TsneNeighbour>& neighbours, double perplexity) {
  if (neighbours.empty()) return {};
  Numbers squares;
  for (const TsneNeighbour& neighbour : neighbours)
    squares.push_back(neighbour.distance * neighbour.distance);
  const auto [least, most] = std::ranges::minmax(squares);
  for (double& square : squares) square = most > least ? (square - least) / (most - least) : 0;

  Numbers weights(squares.size());
  double low = -10;  // Bounds on the logarithm of the precision.
  double high = 30;
  for (int halving = 0; halving < 12; ++halving) {
    const double middle = (low + high) / 2;
    const double precision = std::exp(middle);
    double sum = 0;
    double weighted_squares = 0;
    for (std::size_t at = 0; at < squares.size(); ++at) {
      weights[at] = std::exp(-std::min(precision * squares[at], 50.0));
      sum += weights[at];
      weighted_squares += weights[at] * squares[at];
    }
    for (double& weight : weights) weight /= sum;
    const double entropy = std::log(sum) + precision * weighted_squares / sum;
    (entropy > std::log(perplexity) ? low : high) = middle;
  }
  return weights;
}

void merge_mutual(std::vector<Affinity>& row) {
  std::ranges::sort(row, {}, &Affinity::index);
  std::vector<Affinity> merged;
  for (const Affinity& affinity : row) {
    if (!merged.empty() && merged.back().index == affinity.index) {
      merged.back().weight += affinity.weight;
    } else {
      merged.push_back(affinity);
    }
  }
  row = std::move(merged);
}

/// Symmetric, and 1 in all.
Affinities compute_joint_affinities(const std::vector<std::vector<TsneNeighbour>>& neighbours,
                                    double perplexity, const Context& context) {
  const std::size_t size = neighbours.size();
  std::vector<Numbers> weights(size);
  parallel_for(context, size, [&](std::size_t point) {
    weights[point] = compute_neighbour_weights(neighbours[point], perplexity);
  });
  Affinities affinities(size);
  for (std::uint32_t point = 0; point < size; ++point) {
    for (std::size_t at = 0; at < weights[point].size(); ++at) {
      constexpr double kNegligible = 0.03;  // Of a typical weight, which is 1 / perplexity.
      if (weights[point][at] * perplexity < kNegligible) continue;
      const std::uint32_t other = neighbours[point][at].index;
      const auto weight = static_cast<float>(weights[point][at] / static_cast<double>(2 * size));
      affinities[point].push_back({other, weight});
      affinities[other].push_back({point, weight});
    }
  }
  parallel_for(context, size, [&](std::size_t point) { merge_mutual(affinities[point]); });
  return affinities;
}

/// The attraction of t-SNE in single precision. Each point's list is padded to whole vectors.
class Attraction {
 public:
  explicit Attraction(const Affinities& affinities) : points_(affinities.size()) {
    for (const auto& point_affinities : affinities) {
      for (std::size_t lane = 0; const Affinity& affinity : point_affinities) {
        if (lane == 0) blocks_.emplace_back();
        blocks_.back().indices[lane] = affinity.index;
        blocks_.back().weights[lane] = affinity.weight;
        lane = (lane + 1) % kLanes;
      }
      block_ends_.push_back(blocks_.size());
    }
  }

  /// Sets forces[i] to the sum over j of p_ij (y_i - y_j) / (1 + |y_i - y_j|^2).
  void compute(std::span<const MapPoint> points, std::span<MapPoint> forces, const Context& context) {
    for (std::size_t index = 0; index < points.size(); ++index)
      points_[index] = Position{static_cast<float>(points[index].x), static_cast<float>(points[index].y)};
    constexpr std::size_t kChunk = 256;
    parallel_for(context, (points.size() + kChunk - 1) / kChunk, [&](std::size_t chunk) {
      for (std::size_t index = chunk * kChunk; index < std::min(points.size(), (chunk + 1) * kChunk); ++index)
        forces[index] = compute_force(index);
    });
  }

 private:
  static constexpr std::size_t kLanes = 4;
  using Lanes [[gnu::vector_size(kLanes * sizeof(float))]] = float;
  using Position [[gnu::vector_size(2 * sizeof(float))]] = float;
  struct Block {
    std::array<std::uint32_t, kLanes> indices{};
    Lanes weights{};
  };

  [[nodiscard]] MapPoint compute_force(std::size_t point) const {
    Lanes force_x{};
    Lanes force_y{};
    for (std::size_t index = block_ends_[point]; index < block_ends_[point + 1]; ++index) {
      const auto& [indices, weights] = blocks_[index];
      const Lanes first = __builtin_shufflevector(points_[indices[0]], points_[indices[1]], 0, 1, 2, 3);
      const Lanes second = __builtin_shufflevector(points_[indices[2]], points_[indices[3]], 0, 1, 2, 3);
      const Lanes gap_x = points_[point][0] - __builtin_shufflevector(first, second, 0, 2, 4, 6);
      const Lanes gap_y = points_[point][1] - __builtin_shufflevector(first, second, 1, 3, 5, 7);
      const Lanes scaled = weights / (1 + gap_x * gap_x + gap_y * gap_y);
      force_x += scaled * gap_x;
      force_y += scaled * gap_y;
    }
    return {force_x[0] + force_x[1] + force_x[2] + force_x[3],
            force_y[0] + force_y[1] + force_y[2] + force_y[3]};
  }

  std::vector<Block> blocks_;
  std::vector<std::size_t> block_ends_{0};
  std::vector<Position> points_;
};

class TsneDescent {
 public:
  TsneDescent(const Affinities& affinities, const Context& context)
      : affinities_(affinities),
        points_(affinities.size()),
        attraction_(points_.size()),
        repulsion_(points_.size()),
        context_{.threads = points_.size() < kMinForThreads ? 1 : context.threads},
        random_(context.seed) {}

  /// Shakes the points a little and stops them. It spreads them at the start, and again after exaggeration,
  /// which can pull a small map into one spot.
  void shake() {
    for (MapPoint& point : points_) {
      point.x += 1e-4 * random_.normal();
      point.y += 1e-4 * random_.normal();
    }
    motions_.assign(2 * points_.size(), {});
  }

  void step(double exaggeration) {
    affinities_.compute(points_, attraction_, context_);
    const double total_weight = std::max(tree_.compute(points_, repulsion_, context_), 1e-9);
    const auto size = static_cast<double>(points_.size());
    const double push = 1 / (total_weight * exaggeration);
    MapPoint sum;
    for (std::size_t at = 0; at < points_.size(); ++at) {
      points_[at].x += motions_[2 * at].advance(size * (push * repulsion_[at].x - attraction_[at].x));
      points_[at].y += motions_[2 * at + 1].advance(size * (push * repulsion_[at].y - attraction_[at].y));
      sum = {sum.x + points_[at].x, sum.y + points_[at].y};
    }
    for (MapPoint& point : points_) point = {point.x - sum.x / size, point.y - sum.y / size};
  }

  [[nodiscard]] const std::vector<MapPoint>& points() const { return points_; }

 private:
  /// Of one coordinate.
  struct Motion {
    double velocity = 0;
    double gain = 1;

    double advance(double force) {
      constexpr double kMomentum = 0.8;
      constexpr double kTopSpeed = 5;
      gain = force * velocity > 0 ? gain + 0.2 : std::max(gain * 0.8, 0.01);
      return velocity = std::clamp(kMomentum * velocity + gain * force, -kTopSpeed, kTopSpeed);
    }
  };

  Attraction affinities_;
  std::vector<MapPoint> points_;
  std::vector<MapPoint> attraction_;
  std::vector<MapPoint> repulsion_;
  std::vector<Motion> motions_;
  Repulsion tree_;
  Context context_;
  Random random_;
};

void check_tsne_options(const TsneOptions& options) {
  if (!(options.perplexity >= 1 && options.perplexity <= 1000) || options.iterations < 1) {
    fail("t-SNE needs a perplexity from 1 to 1000, and 1 iteration or more");
  }
}

}  // namespace

std::vector<MapPoint> tsne(const std::vector<std::vector<TsneNeighbour>>& neighbours,
                           const TsneOptions& options, const Context& context) {
  check_tsne_options(options);
  for (const auto& row : neighbours) {
    for (const TsneNeighbour& neighbour : row) {
      if (neighbour.index >= neighbours.size() || !std::isfinite(neighbour.distance)) {
        fail("t-SNE needs a finite distance to each neighbour, and neighbours among its own points");
      }
    }
  }
  if (neighbours.size() < 2) return std::vector<MapPoint>(neighbours.size());

  const double perplexity =
      std::min(options.perplexity, std::max(static_cast<double>(neighbours.size()) / 3, 1.0));
  TsneDescent descent(compute_joint_affinities(neighbours, perplexity, context), context);
  Progress progress(context, "Mapping", options.iterations);
  const int early = options.iterations / 3;
  for (int iteration = 0; iteration < options.iterations; ++iteration) {
    if (iteration == 0 || iteration == early) descent.shake();
    descent.step(iteration < early ? kEarlyExaggeration : 1);
    progress.update(iteration + 1);
  }
  return descent.points();
}

std::vector<MapPoint> tsne(const Matrix& distances, const TsneOptions& options, const Context& context) {
  check_tsne_options(options);
  if (distances.rows != distances.columns || std::ranges::any_of(distances.values, is_missing)) {
    fail("t-SNE needs a square matrix of distances with none missing");
  }
  std::vector<std::vector<TsneNeighbour>> neighbours(distances.rows);
  parallel_for(context, distances.rows, [&](std::size_t point) {
    std::vector<TsneNeighbour> others;
    for (std::uint32_t other = 0; other < distances.columns; ++other) {
      if (other != point) others.push_back({other, distances.at(point, other)});
    }
    neighbours[point].resize(std::min(options.neighbours(), others.size()));
    const auto order = [](const TsneNeighbour& other) { return std::pair(other.distance, other.index); };
    std::ranges::partial_sort_copy(others, neighbours[point], {}, order, order);
  });
  return tsne(neighbours, options, context);
}

}  // namespace levelscope
