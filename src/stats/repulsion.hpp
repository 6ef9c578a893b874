#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/stats/tsne.hpp"

namespace levelscope {

/// The repulsion of t-SNE, by the method of Barnes and Hut on a k-d tree. The points of a leaf walk the tree
/// together (Barnes 1990), so that the walk is shared and the forces vectorise.
class Repulsion {
 public:
  /// With w = 1 / (1 + |y_i - y_j|^2), sets forces[i] to the sum over j of w^2 (y_i - y_j), and returns the
  /// sum of w over all ordered pairs.
  double compute(std::span<const MapPoint> points, std::span<MapPoint> forces, const Context& context);

 private:
  static constexpr std::size_t kLeafSize = 16;

  struct Body {
    float x;
    float y;
    std::uint32_t index;
  };
  /// Nodes are in depth-first order, so a node's first child follows it.
  struct Node {
    float left;
    float right;
    float bottom;
    float top;
    float x;  ///< The centre of mass.
    float y;
    std::uint32_t begin;  ///< Its bodies.
    std::uint32_t end;
    std::uint32_t next;  ///< The first node that is not below it.
  };

  void build(std::uint32_t begin, std::uint32_t end, bool reorders_bodies);
  double repel_leaf(const Node& leaf, std::span<MapPoint> forces) const;

  std::vector<Body> bodies_;  ///< Kept from call to call, when they are nearly in order.
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> leaves_;
  std::size_t call_count_ = 0;
};

}  // namespace levelscope
