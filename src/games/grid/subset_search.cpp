// The shortest win: Dijkstra's algorithm over the vertices of a MoveGraph and the subsets of the waypoints.
#include <algorithm>
#include <bit>
#include <climits>
#include <ranges>
#include <utility>

#include "games/grid/move_graph.hpp"
#include "games/grid/search_problem.hpp"

namespace levelscope::grid_model {
namespace {

/// The most vertices times subsets that are searched.
constexpr int kMaxSubsetStates = 1 << 21;

/// An Inventory as the bits of a number, for a problem with few waypoints.
class WaypointSubsets {
 public:
  explicit WaypointSubsets(const SearchProblem& problem)
      : problem_(problem), locks_(problem.terrain().movement().locks.size()) {
    for (int index = 0; index < std::ssize(problem.waypoints()); ++index) {
      const Waypoint& waypoint = problem.waypoints()[index];
      if (waypoint.is_required) required_ |= 1U << index;
      if (waypoint.key_lock != Waypoint::kNoLock) locks_[waypoint.key_lock].keys |= 1U << index;
      if (waypoint.consumes_key) locks_[waypoint.door_lock].doors |= 1U << index;
    }
  }

  /// What is taken after entering the cell; none if a door blocks it.
  [[nodiscard]] std::optional<unsigned> enter_cell(int cell_index, unsigned taken) const {
    unsigned result = taken;
    for (const int index : problem_.list_contacts(cell_index)) {
      if ((taken >> index & 1U) != 0) continue;
      if (const int lock = problem_.waypoints()[index].door_lock; lock != Waypoint::kNoLock) {
        if (std::popcount(taken & locks_[lock].keys) <= std::popcount(result & locks_[lock].doors))
          return std::nullopt;
      }
      result |= 1U << index;
    }
    return result;
  }

  [[nodiscard]] Abilities get_abilities(unsigned taken) const {
    Abilities abilities = problem_.terrain().movement().get_initial_abilities();
    for (; taken != 0; taken &= taken - 1)
      abilities |= problem_.waypoints()[std::countr_zero(taken)].abilities;
    return abilities;
  }

  [[nodiscard]] bool wins_at(int cell_index, unsigned taken) const {
    return (taken & required_) == required_ && problem_.is_end(cell_index);
  }

 private:
  struct LockBits {
    unsigned keys = 0;
    unsigned doors = 0;  ///< Those that consume a key.
  };
  const SearchProblem& problem_;
  std::vector<LockBits> locks_;
  unsigned required_ = 0;
};

/// The vertices of the shortest win; empty if there is none. Without `weights`, each edge is one step.
std::vector<int> search_subsets(const SearchProblem& problem, const MoveGraph& graph,
                                const std::vector<int>& weights, NodeCounter& nodes) {
  struct Label {
    int distance = INT_MAX;
    int parent = 0;
  };
  const WaypointSubsets subsets(problem);
  // A state is a subset in the high bits and a vertex in the low ones.
  const int vertex_bits = std::bit_width(graph.nodes.size() - 1);
  const int vertex_mask = (1 << vertex_bits) - 1;
  std::vector<Label> labels(std::size_t{1} << vertex_bits << problem.waypoints().size());
  // Dial's queue: the bucket of a distance is at that distance modulo the bucket count.
  std::vector<std::vector<int>> buckets(std::bit_ceil(weights.empty() ? 2U : std::ranges::max(weights) + 1U));
  const int bucket_mask = static_cast<int>(buckets.size()) - 1;
  std::size_t queued_count = 0;
  std::vector<std::uint8_t> has_contact(graph.nodes.size());
  std::ranges::transform(graph.nodes, has_contact.begin(),
                         [&](Node node) { return !problem.list_contacts(node.cell_index).empty(); });
  const auto relax_state = [&](int vertex, unsigned taken, Label label) {
    if (has_contact[vertex] != 0) {
      const auto next_taken = subsets.enter_cell(graph.nodes[vertex].cell_index, taken);
      if (!next_taken) return;
      taken = *next_taken;
    }
    const int state = static_cast<int>(taken << vertex_bits) | vertex;
    if (labels[state].distance <= label.distance) return;
    labels[state] = label;
    buckets[label.distance & bucket_mask].push_back(state);
    ++queued_count;
  };

  for (const int start : graph.starts) relax_state(start, 0, {0, -1});
  for (int distance = 0; queued_count > 0; ++distance) {
    std::vector<int>& bucket = buckets[distance & bucket_mask];
    for (int state : bucket) {
      if (labels[state].distance != distance) continue;
      nodes.add_nodes(1);
      const int vertex = state & vertex_mask;
      const unsigned taken = state >> vertex_bits;
      if (subsets.wins_at(graph.nodes[vertex].cell_index, taken)) {
        std::vector<int> route;
        for (; state >= 0; state = labels[state].parent) route.push_back(state & vertex_mask);
        std::ranges::reverse(route);
        return route;
      }
      const Abilities missing =
          graph.edge_abilities.empty() ? 0 : ability::kAll & ~subsets.get_abilities(taken);
      for (int edge = graph.edges.first[vertex]; edge < graph.edges.first[vertex + 1]; ++edge) {
        if (missing == 0 || (graph.edge_abilities[edge] & missing) == 0)
          relax_state(graph.edges.targets[edge], taken,
                      {distance + (weights.empty() ? 1 : weights[edge]), state});
      }
    }
    queued_count -= bucket.size();
    bucket.clear();
  }
  return {};
}

/// The graph reduced to its *junctions*: the starts, and the vertices at a waypoint or a goal.
class JunctionGraph {
 public:
  JunctionGraph(const SearchProblem& problem, const MoveGraph& graph)
      : graph_(graph), junction_by_vertex_(graph.nodes.size(), kNone), search_(graph.edges) {
    for (const int start : graph.starts) contracted_.starts.push_back(add_junction(start));
    for (int vertex = 0; vertex < std::ssize(graph.nodes); ++vertex) {
      const int cell_index = graph.nodes[vertex].cell_index;
      if (!problem.list_contacts(cell_index).empty() ||
          (!problem.goals().empty() && problem.is_end(cell_index)))
        add_junction(vertex);
    }
  }

  [[nodiscard]] std::size_t junction_count() const { return vertices_.size(); }

  /// As search_subsets on the whole graph.
  std::vector<int> search(const SearchProblem& problem, NodeCounter& nodes) {
    std::vector<int> weights;
    for (const int source : vertices_) {
      search_from(source, nodes);
      for (const int vertex : search_.order()) {
        if (vertex == source || junction_by_vertex_[vertex] == kNone) continue;
        contracted_.edges.targets.push_back(junction_by_vertex_[vertex]);
        weights.push_back(search_.get_distance(vertex));
      }
      contracted_.edges.close_vertex();
    }
    std::vector<int> route;
    for (const int junction : search_subsets(problem, contracted_, weights, nodes)) {
      if (!route.empty()) append_inner_path(route, vertices_[junction], nodes);
      route.push_back(vertices_[junction]);
    }
    return route;
  }

 private:
  static constexpr int kNone = -1;

  int add_junction(int vertex) {
    if (junction_by_vertex_[vertex] == kNone) {
      junction_by_vertex_[vertex] = static_cast<int>(vertices_.size());
      vertices_.push_back(vertex);
      contracted_.nodes.push_back(graph_.nodes[vertex]);
    }
    return junction_by_vertex_[vertex];
  }

  void search_from(int source, NodeCounter& nodes) {
    search_.run(source, [&](int vertex) { return junction_by_vertex_[vertex] == kNone; });
    nodes.add_nodes(std::ssize(search_.order()));
  }

  /// Appends the vertices between the route's last junction and the junction `target`.
  void append_inner_path(std::vector<int>& route, int target, NodeCounter& nodes) {
    search_from(route.back(), nodes);
    const std::size_t length = route.size();
    for (const int vertex : search_.order() | std::views::reverse) {
      if (junction_by_vertex_[vertex] == kNone &&
          search_.get_distance(vertex) + 1 == search_.get_distance(target) &&
          std::ranges::contains(graph_.edges.get_targets(vertex), target)) {
        route.push_back(target = vertex);
      }
    }
    std::reverse(route.begin() + length, route.end());
  }

  const MoveGraph& graph_;
  std::vector<int> junction_by_vertex_;
  std::vector<int> vertices_;  ///< By junction.
  MoveGraph contracted_;
  GraphSearch search_;
};

std::vector<int> find_shortest_route(const SearchProblem& problem, const MoveGraph& graph,
                                     NodeCounter& nodes) {
  // Contraction costs up to 2 searches of the graph for each junction, and saves one for each subset.
  constexpr std::size_t kMinSubsetCount = 16;
  const std::size_t subset_count = std::size_t{1} << problem.waypoints().size();
  if (subset_count >= kMinSubsetCount && graph.edge_abilities.empty()) {
    JunctionGraph junctions(problem, graph);
    const std::size_t count = junctions.junction_count();
    if (2 * count < subset_count && count * count < 4 * graph.edges.targets.size())
      return junctions.search(problem, nodes);
  }
  return search_subsets(problem, graph, {}, nodes);
}

}  // namespace

SearchResult find_shortest_win(const SearchProblem& problem, NodeCounter& nodes) {
  const std::size_t waypoint_count = problem.waypoints().size();
  if (problem.rules().is_large() ||
      std::cmp_greater_equal(waypoint_count, std::bit_width(unsigned{kMaxSubsetStates})))
    return {};
  const auto graph = build_graph(problem.rules(), kMaxSubsetStates >> waypoint_count);
  if (!graph) return {};
  SearchResult result{.end = SearchResult::End::no_order};
  for (const int vertex : find_shortest_route(problem, *graph, nodes))
    result.route.push_back(graph->nodes[vertex]);
  if (result.route.empty()) return result;
  result.end = SearchResult::End::won;
  result.collected_count = problem.required_count();
  result.is_shortest = true;
  return result;
}

}  // namespace levelscope::grid_model
