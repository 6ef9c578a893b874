#pragma once

#include <algorithm>
#include <climits>
#include <optional>
#include <span>
#include <vector>

#include "games/grid/move_rules.hpp"

namespace levelscope::grid_model {

/// For each vertex, the vertices one step away.
struct Edges {
  std::vector<int> first = {0};  ///< Where each vertex's targets begin, and one entry more.
  std::vector<int> targets;

  [[nodiscard]] int vertex_count() const { return static_cast<int>(first.size()) - 1; }
  [[nodiscard]] std::span<const int> get_targets(int vertex) const {
    return {targets.data() + first[vertex], targets.data() + first[vertex + 1]};
  }
  /// Ends the list of targets of the next vertex.
  void close_vertex() { first.push_back(static_cast<int>(targets.size())); }
  [[nodiscard]] Edges reverse() const;
};

/// MoveRules as an explicit graph, for algorithms that visit each node many times. It has every node that can
/// follow a resting node or a start, with all of the game's abilities.
struct MoveGraph {
  Edges edges;
  std::vector<Abilities> edge_abilities;  ///< What each edge needs. Empty in a game without pick-ups.
  std::vector<Node> nodes;                ///< By vertex.
  int resting_count = 0;                  ///< The resting nodes come first, in the order of their cells.
  std::vector<int> starts;
  bool is_symmetric = false;
};

/// Keeps a graph under about 1 GB.
inline constexpr int kMaxVertexCount = 1 << 25;

/// None if the graph would have more than `max_vertex_count` vertices, or take too much memory.
std::optional<MoveGraph> build_graph(const MoveRules& rules, int max_vertex_count = kMaxVertexCount);

/// Numbers the strongly connected components so that no edge leads to a higher number.
std::vector<int> compute_strong_components(const Edges& edges);

/// The targets of each component's number are its vertices. Numbers past the last component have none.
Edges list_members(const std::vector<int>& component);

/// The most steps of a shortest path between two resting nodes. None if that takes too much work.
std::optional<int> compute_diameter(const MoveGraph& graph);

/// A breadth-first search of Edges. A rerun costs only what it reaches.
class GraphSearch {
 public:
  explicit GraphSearch(const Edges& edges)
      : edges_(edges), distances_(edges.vertex_count(), kUnreached), order_(edges.vertex_count() + 1) {}

  /// Expands `source`, and then each vertex that it reaches for which `expands` is true.
  template <typename Predicate>
  void run(int source, const Predicate& expands) {
    for (const int vertex : order()) distances_[vertex] = kUnreached;
    order_[0] = source;
    distances_[source] = 0;
    std::size_t count = 1;
    std::int64_t work = 0;
    for (std::size_t next = 0; next < count; ++next) {
      const int vertex = order_[next];
      if (next > 0 && !expands(vertex)) continue;
      const int distance = distances_[vertex] + 1;
      const std::span<const int> targets = edges_.get_targets(vertex);
      work += std::ssize(targets) + 1;
      // Without a branch on whether the target is new, which the processor cannot predict.
      for (const int target : targets) {
        const int earlier = distances_[target];
        order_[count] = target;
        count += earlier == kUnreached ? 1 : 0;
        distances_[target] = std::min(earlier, distance);
      }
    }
    reached_count_ = count;
    work_ += work;
  }

  [[nodiscard]] int get_distance(int vertex) const { return distances_[vertex]; }
  /// The vertices reached, nearest first.
  [[nodiscard]] std::span<const int> order() const { return {order_.data(), reached_count_}; }
  /// The vertices and edges scanned in all runs so far.
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  static constexpr int kUnreached = INT_MAX;

  const Edges& edges_;
  std::vector<int> distances_;
  std::vector<int> order_;
  std::size_t reached_count_ = 0;
  std::int64_t work_ = 0;
};

}  // namespace levelscope::grid_model
