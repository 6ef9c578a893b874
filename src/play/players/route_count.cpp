// Routes are told apart by their homology class (Bhattacharya, Likhachev and Kumar 2012): which of the rays
// that rise from the obstacles they cross an odd number of times.

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "levelscope/core/random.hpp"
#include "levelscope/play/players.hpp"
#include "play/players/state_graph.hpp"

namespace levelscope {
namespace {

using NodeId = StateGraph::Id;

// A route may be this much longer than the shortest.
constexpr int kMaxDetourFactor = 3;
constexpr int kDetourAllowance = 4;

/// A set of rays is the exclusive or of a random number for each.
class ObstacleRays {
 public:
  ObstacleRays(const Level& level, const Game& game)
      : level_(level), rays_(level.index(0, level.height + 1)) {
    const KindGrid grid = make_kind_grid(level, game);
    std::vector<bool> is_pending(grid.cells.size());
    for (std::size_t index = 0; index < grid.cells.size(); ++index)
      is_pending[index] = (grid.roles[grid.cells[index]] &
                           (role::kSolid | role::kPlatform | role::kHazard | role::kVoid)) != 0;
    for (int row = 0; row < level.height; ++row) {
      for (int column = 0; column < level.width; ++column) {
        if (is_pending[level.index(column, row)] && !erase_obstacle({column, row}, is_pending))
          rays_[level.index(column, row)] = mix_bits(level.index(column, row) + 1);
      }
    }
    for (std::size_t index = level.cells.size(); index-- > 0;) rays_[index] ^= rays_[index + level.width];
  }

  [[nodiscard]] std::uint64_t get_crossed_rays(Point from, Point to) const {
    if (from.x > to.x) std::swap(from, to);
    const auto to_index = [](float coordinate, int max) {
      return static_cast<int>(std::clamp(coordinate, 0.0F, static_cast<float>(max)));
    };
    std::uint64_t crossed = 0;
    for (int column = to_index(from.x, level_.width); column < to_index(to.x, level_.width); ++column)
      crossed ^= rays_[level_.index(column, to_index(from.y, level_.height))];
    return crossed;
  }

 private:
  /// Clears the cells that touch `cell`, diagonals included. Returns whether one is on the left, right or
  /// bottom edge, so that no route can go around them.
  bool erase_obstacle(Cell cell, std::vector<bool>& is_pending) const {
    bool is_on_edge = false;
    for (std::vector<Cell> stack{cell}; !stack.empty();) {
      const auto [column, row] = stack.back();
      stack.pop_back();
      is_on_edge |= column == 0 || column == level_.width - 1 || row == level_.height - 1;
      for (int y = std::max(row - 1, 0); y <= std::min(row + 1, level_.height - 1); ++y) {
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, level_.width - 1); ++x) {
          if (is_pending[level_.index(x, y)]) stack.push_back({x, y});
          is_pending[level_.index(x, y)] = false;
        }
      }
    }
    return is_on_edge;
  }

  const Level& level_;
  std::vector<std::uint64_t>
      rays_;  ///< By cell, those that start in or below it. They run along its right edge.
};

/// A node's shortest way from the start, or to a win.
struct Way {
  static constexpr int kNone = -1;
  int length = kNone;
  NodeId next = 0;
  std::uint64_t rays = 0;
};

/// Breadth-first from `queue` along `edges`, which are sorted by their first node.
std::vector<Way> find_ways(const StateGraph& graph, const ObstacleRays& rays,
                           std::span<const std::pair<NodeId, NodeId>> edges, std::vector<NodeId> queue) {
  std::vector<Way> ways(graph.size());
  for (const NodeId id : queue) ways[id].length = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const NodeId from = queue[head];
    for (const NodeId to :
         std::ranges::equal_range(edges, from, {}, &std::pair<NodeId, NodeId>::first) | std::views::values) {
      if (ways[to].length != Way::kNone) continue;
      ways[to] = {ways[from].length + 1, from,
                  ways[from].rays ^
                      rays.get_crossed_rays(graph.get_node(from).position, graph.get_node(to).position)};
      queue.push_back(to);
    }
  }
  return ways;
}

}  // namespace

double count_state_routes(std::unique_ptr<State> start, const Level& level, const Game& game) {
  const std::size_t max_state_count = std::clamp(100 * level.cells.size(), 100'000UZ, 2'000'000UZ);
  StateGraph graph(std::move(start));
  if (std::isnan(graph.get_node(0).position.x)) return kMissing;
  std::vector<std::pair<NodeId, NodeId>> edges;
  std::vector<NodeId> wins;
  std::vector<int> depths;
  int max_length = std::numeric_limits<int>::max();
  for (NodeId id = 0; id < graph.size(); ++id) {
    depths.push_back(id == 0 ? 0 : depths[graph.get_node(id).parent] + 1);
    if (depths[id] > max_length) break;
    if (graph.size() > max_state_count) return kMissing;
    if (graph.get_node(id).status == GameStatus::won) {
      wins.push_back(id);
      max_length = std::min(max_length, (kMaxDetourFactor * depths[id]) + kDetourAllowance);
    }
    for (const std::uint32_t edge : graph.expand_node(id))
      edges.emplace_back(id, graph.get_edge(edge).target);
  }
  if (wins.empty()) return kMissing;
  const ObstacleRays rays(level, game);
  const std::vector<Way> from_start = find_ways(graph, rays, edges, {0});
  for (auto& [from, to] : edges) std::swap(from, to);
  std::ranges::sort(edges);
  const std::vector<Way> to_win = find_ways(graph, rays, edges, wins);

  // For each class, the step of its shortest route.
  std::unordered_map<std::uint64_t, std::tuple<int, NodeId, NodeId>> steps;
  for (const auto& [to, from] : edges) {
    if (to_win[to].length == Way::kNone || from_start[from].length + to_win[to].length >= max_length)
      continue;
    const std::tuple step(from_start[from].length + to_win[to].length, from, to);
    const std::uint64_t crossed =
        rays.get_crossed_rays(graph.get_node(from).position, graph.get_node(to).position);
    auto& shortest = steps.try_emplace(from_start[from].rays ^ crossed ^ to_win[to].rays, step).first->second;
    shortest = std::min(shortest, step);
  }
  // A route that visits a state twice is a detour around an obstacle in a dead end.
  std::vector<std::size_t> route_of_node(graph.size());
  std::size_t route = 0;
  return std::max(
      1.0, static_cast<double>(std::ranges::count_if(steps | std::views::values, [&](const auto& step) {
        auto [length, from, to] = step;
        for (route_of_node[from] = ++route; from != 0; route_of_node[from] = route)
          from = from_start[from].next;
        while (route_of_node[to] != route && to_win[to].length > 0) to = to_win[to].next;
        return route_of_node[to] != route;
      })));
}

}  // namespace levelscope
