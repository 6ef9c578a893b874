#include "games/grid/move_graph.hpp"

#include <algorithm>
#include <numeric>

namespace levelscope::grid_model {
namespace {

constexpr std::size_t kMaxSlotCount = std::size_t{1} << 26;

/// Numbers nodes in the order in which they are added.
class VertexTable {
 public:
  VertexTable(const MoveRules& rules, std::vector<Node>& nodes)
      : rules_(rules),
        nodes_(nodes),
        phase_count_(rules.phase_count()),
        resting_vertices_(rules.terrain().cell_count(), kNone),
        first_slots_(phase_count_ > 1 ? rules.terrain().cell_count() : 0, kNone) {}

  /// Adds the node if it is new.
  int get_vertex(Node node) {
    int& vertex = node.is_resting() ? resting_vertices_[node.cell_index] : get_slot(node);
    if (vertex == kNone) {
      vertex = static_cast<int>(nodes_.size());
      nodes_.push_back(node);
    }
    return vertex;
  }

  [[nodiscard]] bool is_too_large() const { return slots_.size() > kMaxSlotCount; }

 private:
  static constexpr int kNone = -1;

  /// A cell gets its slots, one for each phase, with its first node that is not resting.
  int& get_slot(Node node) {
    int& first_slot = first_slots_[node.cell_index];
    if (first_slot == kNone) {
      first_slot = static_cast<int>(slots_.size());
      slots_.resize(slots_.size() + phase_count_, kNone);
    }
    return slots_[first_slot + rules_.get_phase(node)];
  }

  const MoveRules& rules_;
  std::vector<Node>& nodes_;
  int phase_count_;
  std::vector<int> resting_vertices_;
  std::vector<int> first_slots_;
  std::vector<int> slots_;
};

}  // namespace

std::optional<MoveGraph> build_graph(const MoveRules& rules, int max_vertex_count) {
  const Terrain& terrain = rules.terrain();
  if (!rules.is_searchable() ||
      static_cast<std::size_t>(terrain.count_open_cells()) * rules.phase_count() > kMaxSlotCount)
    return std::nullopt;
  MoveGraph graph{.is_symmetric = rules.is_symmetric()};
  VertexTable vertices(rules, graph.nodes);
  for (int cell_index = 0; cell_index < terrain.cell_count(); ++cell_index) {
    if (terrain.is_open(cell_index) && terrain.is_standable(cell_index)) vertices.get_vertex({cell_index});
  }
  graph.resting_count = static_cast<int>(graph.nodes.size());
  for (const Node start : rules.list_start_nodes()) graph.starts.push_back(vertices.get_vertex(start));
  graph.edges.first.reserve(graph.nodes.size() + 1);
  graph.edges.targets.reserve(4 * graph.nodes.size());
  const Abilities abilities = terrain.movement().get_abilities();
  const bool has_pickups = !terrain.movement().pickups.empty();
  std::vector<Move> buffer;
  // NOLINTNEXTLINE(modernize-loop-convert): the nodes grow during the loop.
  for (std::size_t vertex = 0; vertex < graph.nodes.size(); ++vertex) {
    if (std::ssize(graph.nodes) > max_vertex_count || vertices.is_too_large()) return std::nullopt;
    for (const Move& move : rules.list_moves(graph.nodes[vertex], abilities, buffer)) {
      graph.edges.targets.push_back(vertices.get_vertex(move.target));
      if (has_pickups) graph.edge_abilities.push_back(move.ability);
    }
    graph.edges.close_vertex();
  }
  return graph;
}

Edges Edges::reverse() const {
  Edges reversed{.first = std::vector<int>(first.size()), .targets = std::vector<int>(targets.size())};
  for (const int target : targets) ++reversed.first[target];
  std::partial_sum(reversed.first.begin(), reversed.first.end(), reversed.first.begin());
  for (int vertex = vertex_count() - 1; vertex >= 0; --vertex) {
    for (const int target : get_targets(vertex)) reversed.targets[--reversed.first[target]] = vertex;
  }
  return reversed;
}

Edges list_members(const std::vector<int>& component) {
  Edges membership{.first = std::vector<int>(component.size() + 1), .targets = component};
  std::ranges::iota(membership.first, 0);
  return membership.reverse();
}

// Tarjan (1972), with a stack of our own in place of recursion.
std::vector<int> compute_strong_components(const Edges& edges) {
  constexpr int kOpenComponent = -1;
  struct Frame {
    int vertex;
    int next_edge;
    int rank;
  };
  std::vector<int> component(edges.vertex_count(), kOpenComponent);
  std::vector<int> low(
      edges.vertex_count());  // The lowest rank that a vertex leads back to; 0 until it is seen.
  std::vector<int> pending;
  std::vector<Frame> frames;
  int ranks = 0;
  int components = 0;
  const auto enter = [&](int vertex) {
    low[vertex] = ++ranks;
    pending.push_back(vertex);
    frames.push_back({vertex, edges.first[vertex], ranks});
  };
  for (int root = 0; root < edges.vertex_count(); ++root) {
    if (low[root] == 0) enter(root);
    while (!frames.empty()) {
      Frame& frame = frames.back();
      if (frame.next_edge < edges.first[frame.vertex + 1]) {
        const int target = edges.targets[frame.next_edge];
        if (low[target] == 0) {
          enter(target);
          continue;
        }
        if (component[target] == kOpenComponent) low[frame.vertex] = std::min(low[frame.vertex], low[target]);
        ++frame.next_edge;
        continue;
      }
      if (low[frame.vertex] == frame.rank) {
        for (; component[frame.vertex] == kOpenComponent; pending.pop_back())
          component[pending.back()] = components;
        ++components;
      }
      frames.pop_back();
    }
  }
  return component;
}

}  // namespace levelscope::grid_model
