#include "stats/repulsion.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "levelscope/core/parallel.hpp"

namespace levelscope {

void Repulsion::build(std::uint32_t begin, std::uint32_t end, bool reorders_bodies) {
  const std::span<Body> bodies(bodies_.data() + begin, end - begin);
  Node node{bodies[0].x, bodies[0].x, bodies[0].y, bodies[0].y, 0, 0, begin, end, 0};
  MapPoint sum;
  for (const Body& body : bodies) {
    node.left = std::min(node.left, body.x);
    node.right = std::max(node.right, body.x);
    node.bottom = std::min(node.bottom, body.y);
    node.top = std::max(node.top, body.y);
    sum = {sum.x + body.x, sum.y + body.y};
  }
  node.x = static_cast<float>(sum.x / static_cast<double>(bodies.size()));
  node.y = static_cast<float>(sum.y / static_cast<double>(bodies.size()));
  const std::size_t own = nodes_.size();
  nodes_.push_back(node);

  if (bodies.size() <= kLeafSize) {
    leaves_.push_back(own);
  } else {
    // Splitting at a whole number of leaves leaves all but one full.
    const std::uint32_t half = (bodies.size() / kLeafSize + 1) / 2 * kLeafSize;
    const auto axis = node.right - node.left >= node.top - node.bottom ? &Body::x : &Body::y;
    if (reorders_bodies) std::ranges::nth_element(bodies, bodies.begin() + half, {}, axis);
    build(begin, begin + half, reorders_bodies);
    build(begin + half, end, reorders_bodies);
  }
  nodes_[own].next = nodes_.size();
}

double Repulsion::repel_leaf(const Node& leaf, std::span<MapPoint> forces) const {
  // A node acts as one body if its diagonal is under 0.7 of its distance: the usual angle of 0.5 for a
  // square.
  constexpr float kOpeningSquared = 0.5F;
  // The kernel is flat near 0, so a tiny node may act as one however near it is.
  constexpr float kFlatSquared = 0.01F;

  using Lanes = std::array<float, kLeafSize>;
  Lanes x{};
  Lanes y{};
  Lanes force_x{};
  Lanes force_y{};
  Lanes weights{};
  const std::size_t count = leaf.end - leaf.begin;
  for (std::size_t lane = 0; lane < count; ++lane) {
    x[lane] = bodies_[leaf.begin + lane].x;
    y[lane] = bodies_[leaf.begin + lane].y;
  }
  const auto repel_from = [&](float from_x, float from_y, float mass) {
#pragma GCC unroll 4  // Unrolled whole, the loop is no longer vectorised.
    for (std::size_t lane = 0; lane < kLeafSize; ++lane) {
      const float gap_x = x[lane] - from_x;
      const float gap_y = y[lane] - from_y;
      const float weight = 1 / (1 + gap_x * gap_x + gap_y * gap_y);
      weights[lane] += mass * weight;
      force_x[lane] += mass * weight * weight * gap_x;
      force_y[lane] += mass * weight * weight * gap_y;
    }
  };

  for (std::size_t at = 0; at < nodes_.size();) {
    const Node& node = nodes_[at];
    const float gap_x = node.x - std::clamp(node.x, leaf.left, leaf.right);
    const float gap_y = node.y - std::clamp(node.y, leaf.bottom, leaf.top);
    const float width = node.right - node.left;
    const float height = node.top - node.bottom;
    if (width * width + height * height < kOpeningSquared * (gap_x * gap_x + gap_y * gap_y + kFlatSquared)) {
      repel_from(node.x, node.y, static_cast<float>(node.end - node.begin));
      at = node.next;
      continue;
    }
    if (node.end - node.begin <= kLeafSize) {
      for (std::size_t body = node.begin; body < node.end; ++body)
        repel_from(bodies_[body].x, bodies_[body].y, 1);
    }
    ++at;
  }

  double total = 0;
  for (std::size_t lane = 0; lane < count; ++lane) {
    forces[bodies_[leaf.begin + lane].index] = {force_x[lane], force_y[lane]};
    total += weights[lane] - 1.0;  // Each point met itself.
  }
  return total;
}

double Repulsion::compute(std::span<const MapPoint> points, std::span<MapPoint> forces,
                          const Context& context) {
  while (bodies_.size() < points.size())
    bodies_.push_back({.index = static_cast<std::uint32_t>(bodies_.size())});
  for (Body& body : bodies_) {
    body.x = static_cast<float>(points[body.index].x);
    body.y = static_cast<float>(points[body.index].y);
  }
  nodes_.clear();
  leaves_.clear();
  // Points move little in one step. A stale order only makes the boxes overlap; they are still exact.
  constexpr std::size_t kReorderInterval = 4;
  build(0, bodies_.size(), call_count_++ % kReorderInterval == 0);

  Numbers weights(leaves_.size());
  parallel_for(context, leaves_.size(),
               [&](std::size_t leaf) { weights[leaf] = repel_leaf(nodes_[leaves_[leaf]], forces); });
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

}  // namespace levelscope
