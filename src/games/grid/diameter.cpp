// The exact diameter of a directed graph, from bounds on each vertex's eccentricity: the steps to the
// farthest resting vertex that it reaches. Within a strongly connected component, the bounds are those of
// Takes and Kosters (2011), "Determining the diameter of small world networks". Between components, a
// vertex's eccentricity is at most 1 more than the highest of its successors'.
#include <algorithm>
#include <climits>
#include <ranges>

#include "games/grid/move_graph.hpp"

namespace levelscope::grid_model {
namespace {

/// In GraphSearch::work. A directed graph needs few searches or very many, so its limit is the lower one
/// unless that allows fewer than kMinSearchCount searches.
constexpr std::int64_t kMaxDiameterWork = 2'000'000'000;
constexpr std::int64_t kMaxDirectedWork = 500'000'000;
constexpr std::int64_t kMinSearchCount = 200;

std::int64_t compute_work_limit(const MoveGraph& graph) {
  const std::int64_t search_work = graph.edges.vertex_count() + std::ssize(graph.edges.targets);
  return graph.is_symmetric ? kMaxDiameterWork
                            : std::clamp(kMinSearchCount * search_work, kMaxDirectedWork, kMaxDiameterWork);
}

class DiameterSearch {
 public:
  explicit DiameterSearch(const MoveGraph& graph)
      : graph_(graph),
        reversed_(graph.is_symmetric ? Edges{} : graph.edges.reverse()),
        forward_(graph.edges),
        backward_(reversed_),
        work_limit_(compute_work_limit(graph)),
        bounds_(graph.edges.vertex_count()) {}

  std::optional<int> run() {
    if (graph_.is_symmetric) {
      for (int vertex = 0; vertex < graph_.resting_count; ++vertex) {
        if (bounds_[vertex].upper == INT_MAX && !settle_component(vertex)) return std::nullopt;
      }
      return diameter_;
    }
    component_ = compute_strong_components(graph_.edges);
    const Edges members = list_members(component_);
    raise_lower_bound();
    for (int component = 0; component < members.vertex_count(); ++component) {
      const std::span<const int> vertices = members.get_targets(component);
      if (vertices.empty()) break;
      const int most_remote = bound_by_successors(vertices);
      if (is_resting(most_remote) && bounds_[most_remote].upper > diameter_ && !settle_component(most_remote))
        return std::nullopt;
    }
    return diameter_;
  }

 private:
  struct Bounds {
    int lower = 0;
    int upper = INT_MAX;
  };

  [[nodiscard]] std::int64_t get_work() const { return forward_.work() + backward_.work(); }
  [[nodiscard]] bool is_resting(int vertex) const { return vertex < graph_.resting_count; }
  [[nodiscard]] int find_farthest(const GraphSearch& search) const {
    return *std::ranges::find_if(search.order() | std::views::reverse,
                                 [&](int vertex) { return is_resting(vertex); });
  }

  /// Searches back and forth from evenly spaced vertices. The higher the diameter found, the fewer components
  /// need a search of their own.
  void raise_lower_bound() {
    constexpr int kMaxSweepCount = 16;
    constexpr int kComponentsPerSweep = 64;
    std::vector<bool> has_resting(component_.size());
    for (int vertex = 0; vertex < graph_.resting_count; ++vertex) has_resting[component_[vertex]] = true;
    const int sweep_count =
        std::min<int>(kMaxSweepCount, std::ranges::count(has_resting, true) / kComponentsPerSweep);
    for (int index = 0; index < sweep_count && get_work() < work_limit_ / 16; ++index) {
      int vertex = graph_.resting_count / sweep_count * index;
      for (GraphSearch* search : {&forward_, &backward_, &forward_}) {
        search->run(vertex, [](int) { return true; });
        vertex = find_farthest(*search);
        diameter_ = std::max(diameter_, search->get_distance(vertex));
      }
    }
  }

  /// Sets the upper bounds of one component from those of the components that follow it. Returns its resting
  /// vertex of the highest bound, or any vertex if none is resting.
  int bound_by_successors(std::span<const int> vertices) {
    const int pivot = vertices[vertices.size() / 2];
    const auto is_inside = [&](int vertex) { return component_[vertex] == component_[pivot]; };
    forward_.run(pivot, is_inside);
    int bound = 0;
    for (const int vertex : forward_.order())
      bound =
          std::max(bound, forward_.get_distance(vertex) + (is_inside(vertex) ? 0 : bounds_[vertex].upper));
    bounds_[pivot].upper = bound;
    if (vertices.size() > 1) {
      backward_.run(pivot, is_inside);
      for (const int vertex : vertices) bounds_[vertex].upper = backward_.get_distance(vertex) + bound;
    }
    return std::ranges::max(vertices, {},
                            [&](int vertex) { return std::pair(is_resting(vertex), bounds_[vertex].upper); });
  }

  bool settle_component(int source) {
    // A central source tightens the upper bounds and a remote one the lower, so they alternate.
    for (bool is_central = false;; is_central = !is_central) {
      if (get_work() > work_limit_) return false;
      const auto [most_remote, most_central] = search_from(source);
      if (bounds_[most_remote].upper <= diameter_) return true;
      source = is_central ? most_central : most_remote;
    }
  }

  /// Tightens the bounds of the source's component. Returns its resting vertex of the highest upper bound,
  /// and its unsettled one of the lowest lower bound.
  std::pair<int, int> search_from(int source) {
    forward_.run(source, [](int) { return true; });
    const auto is_inside = [&](int vertex) {
      return graph_.is_symmetric || component_[vertex] == component_[source];
    };
    if (!graph_.is_symmetric) backward_.run(source, is_inside);
    const GraphSearch& inward = graph_.is_symmetric ? forward_ : backward_;
    const int eccentricity = forward_.get_distance(find_farthest(forward_));
    diameter_ = std::max(diameter_, eccentricity);

    int most_remote = source;
    int most_central = source;
    int lowest = INT_MAX;
    for (const int vertex : inward.order()) {
      if (!is_inside(vertex)) continue;
      Bounds& bounds = bounds_[vertex];
      bounds.upper = std::min(bounds.upper, inward.get_distance(vertex) + eccentricity);
      if (!is_resting(vertex)) continue;
      bounds.lower =
          std::max({bounds.lower, inward.get_distance(vertex), eccentricity - forward_.get_distance(vertex)});
      if (bounds.upper >= bounds_[most_remote].upper) most_remote = vertex;
      if (bounds.lower < bounds.upper && bounds.lower < lowest) {
        lowest = bounds.lower;
        most_central = vertex;
      }
    }
    return {most_remote, lowest == INT_MAX ? most_remote : most_central};
  }

  const MoveGraph& graph_;
  Edges reversed_;
  GraphSearch forward_;
  GraphSearch backward_;
  std::int64_t work_limit_;
  std::vector<int> component_;  ///< Empty for a symmetric graph.
  std::vector<Bounds> bounds_;
  int diameter_ = 0;  ///< The highest eccentricity found so far.
};

}  // namespace

std::optional<int> compute_diameter(const MoveGraph& graph) { return DiameterSearch(graph).run(); }

}  // namespace levelscope::grid_model
