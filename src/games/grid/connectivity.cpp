#include "levelscope/games/grid/connectivity.hpp"

#include <algorithm>

#include "games/grid/endpoints.hpp"
#include "games/grid/move_graph.hpp"
#include "games/grid/search_problem.hpp"

namespace levelscope {
namespace grid_model {
namespace {

/// By cell index.
struct Reach {
  std::vector<bool> is_touched;
  std::vector<bool> is_rested_in;
};

/// None if the flood reaches its limit.
std::optional<Reach> compute_reach(const SearchProblem& problem) {
  const Terrain& terrain = problem.terrain();
  NodeCounter nodes;
  Flood flood(problem.rules(), nodes);
  try {
    problem.explore(flood);
  } catch (const NodeCounter::LimitReached&) {
    return std::nullopt;
  }
  Reach reach{std::vector<bool>(terrain.cell_count()), std::vector<bool>(terrain.cell_count())};
  for (const Flood::Entry& entry : flood.entries()) {
    for (int row = 0; row < terrain.movement().player_height; ++row)
      reach.is_touched[entry.node.cell_index - row * terrain.stride()] = true;
    if (entry.node.is_resting()) reach.is_rested_in[entry.node.cell_index] = true;
  }
  return reach;
}

int count_unreachable_items(const Terrain& terrain, const Game& game, const Reach& reach) {
  TileSet items = list_tiles_with(game, role::kReward | role::kKey);
  const auto is_pickup = [&](std::size_t kind) {
    return std::ranges::any_of(terrain.movement().pickups,
                               [&](const Pickup& each) { return each.tiles.has(kind); });
  };
  for (std::size_t kind = 0; kind < game.kinds.size(); ++kind) {
    if ((game.kinds[kind].roles & (role::kSolid | role::kBreakable)) != 0) items.kinds[kind] = false;
    if (terrain.movement().collect.has(kind) || is_pickup(kind)) items.kinds[kind] = true;
  }
  return static_cast<int>(std::ranges::count_if(
      terrain.find_tiles(items), [&](int cell_index) { return !reach.is_touched[cell_index]; }));
}

/// The regions within reach that hold no start, and from which no goal or other region is reached.
int count_traps(const SearchProblem& problem, const MoveGraph& graph, const Reach& reach,
                const std::vector<int>& component, const std::vector<int>& standable_counts) {
  std::vector<bool> leads_on(standable_counts.size());
  // In the order of their components, which is reverse topological.
  for (const int vertex : list_members(component).targets) {
    const int own = component[vertex];
    const auto is_exit = [&](int target) {
      const int other = component[target];
      return other != own && (standable_counts[other] > 0 || leads_on[other]);
    };
    const bool is_goal = !problem.goals().empty() && problem.is_end(graph.nodes[vertex].cell_index);
    if (is_goal || std::ranges::any_of(graph.edges.get_targets(vertex), is_exit)) leads_on[own] = true;
  }
  for (const int start : graph.starts) leads_on[component[start]] = true;
  int trap_count = 0;
  for (int vertex = 0; vertex < graph.resting_count; ++vertex) {
    if (!reach.is_rested_in[graph.nodes[vertex].cell_index] || leads_on[component[vertex]]) continue;
    leads_on[component[vertex]] = true;
    ++trap_count;
  }
  return trap_count;
}

double compute_reachable_share_of(const Terrain& terrain, const Game& game) {
  const double open_count = terrain.count_open_cells();
  if (open_count == 0 || !has_start(terrain)) return kMissing;
  if (has_only_jumps(game)) return count_jump_reach(terrain) / open_count;
  const MoveRules rules(terrain, Jumps::loose);
  const auto reach = rules.is_searchable() ? compute_reach(SearchProblem(rules)) : std::nullopt;
  if (!reach) return kMissing;
  int count = 0;
  for (int cell_index = terrain.get_index({0, 0}); cell_index < terrain.cell_count(); ++cell_index) {
    if (reach->is_touched[cell_index] && !terrain.has_any(cell_index, Terrain::kDiggable)) ++count;
  }
  return count / open_count;
}

ConnectivityStats compute_connectivity_of(const Terrain& terrain, const Game& game) {
  const MoveRules rules(terrain, Jumps::loose);
  const auto graph = build_graph(rules);
  if (!graph) return {};
  const std::vector<int> component = compute_strong_components(graph->edges);
  std::vector<int> standable_counts(component.size());  // By component.
  int single_exit_count = 0;
  for (int vertex = 0; vertex < graph->resting_count; ++vertex) {
    ++standable_counts[component[vertex]];
    if (graph->edges.get_targets(vertex).size() == 1) ++single_exit_count;
  }
  ConnectivityStats stats;
  stats.standable_count = graph->resting_count;
  stats.regions = static_cast<double>(std::ssize(standable_counts) - std::ranges::count(standable_counts, 0));
  stats.largest_region = standable_counts.empty() ? 0 : std::ranges::max(standable_counts);
  if (!terrain.has_gravity()) stats.dead_ends = single_exit_count;
  if (!has_start(terrain)) return stats;

  const SearchProblem problem(rules);
  const auto reach = compute_reach(problem);
  if (!reach) return stats;
  stats.unreachable_items = count_unreachable_items(terrain, game, *reach);
  if (terrain.has_gravity())
    stats.dead_ends = count_traps(problem, *graph, *reach, component, standable_counts);
  return stats;
}

}  // namespace
}  // namespace grid_model

double compute_reachable_share(const KindGrid& grid, const Game& game) {
  return grid_model::compute_reachable_share_of({grid, *game.movement}, game);
}

ConnectivityStats compute_connectivity(const KindGrid& grid, const Game& game) {
  return grid_model::compute_connectivity_of({grid, *game.movement}, game);
}

double compute_longest_shortest_path(const KindGrid& grid, const Game& game) {
  const grid_model::Terrain terrain(grid, *game.movement);
  const auto graph = grid_model::build_graph({terrain, grid_model::Jumps::loose});
  if (!graph || graph->resting_count == 0) return kMissing;
  const auto diameter = grid_model::compute_diameter(*graph);
  return diameter ? *diameter : kMissing;
}

bool is_horizontal_level(const KindGrid& grid, const Game& game) {
  const bool is_tower = grid.height > 2 * grid.width;
  if (!game.movement) return !is_tower;
  const Movement& movement = *game.movement;
  if (movement.goal.side) return movement.goal.side == Side::left || movement.goal.side == Side::right;
  if (movement.goal_pick == GoalPick::topmost || movement.goal_pick == GoalPick::bottommost) return false;
  const auto is_void = [&](std::uint16_t kind) { return (grid.roles[kind] & role::kVoid) != 0; };
  if (movement.goal.is_farthest && std::ranges::any_of(grid.cells, is_void)) return false;
  if (grid.height < grid.width) return true;
  const grid_model::Terrain terrain(grid, movement);
  const std::vector<int> starts = grid_model::list_starts(terrain);
  const std::vector<int> goals = grid_model::find_goals(terrain).cells;
  if (starts.empty() || goals.empty()) return !is_tower;
  const Cell start = terrain.get_cell(starts.front());
  return std::ranges::any_of(goals, [&](int goal_index) {
    const Cell goal = terrain.get_cell(goal_index);
    return std::abs(goal.row - start.row) <= std::abs(goal.column - start.column);
  });
}

}  // namespace levelscope
