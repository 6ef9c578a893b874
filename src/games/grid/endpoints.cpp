#include "games/grid/endpoints.hpp"

#include <algorithm>
#include <iterator>

namespace levelscope::grid_model {
namespace {

bool is_inside_level(const KindGrid& grid, Cell cell) {
  return cell.column >= 0 && cell.column < grid.width && cell.row >= 0 && cell.row < grid.height;
}

/// Empty if the coordinates are outside the level.
std::vector<int> resolve_coordinates(const Terrain& terrain, Cell cell) {
  if (cell.column < 0) cell.column += terrain.grid().width;
  if (cell.row < 0) cell.row += terrain.grid().height;
  if (!is_inside_level(terrain.grid(), cell)) return {};
  return {terrain.get_index(cell)};
}

/// From left to right, or from the top of the level down.
std::vector<int> list_side_cells(const Terrain& terrain, Side side) {
  const KindGrid& grid = terrain.grid();
  const bool is_vertical = side == Side::left || side == Side::right;
  const int first = terrain.get_index(
      {side == Side::right ? grid.width - 1 : 0, side == Side::bottom ? grid.height - 1 : 0});
  std::vector<int> cells(is_vertical ? grid.height : grid.width);
  for (int step = 0; step < std::ssize(cells); ++step)
    cells[step] = first + step * (is_vertical ? terrain.stride() : 1);
  return cells;
}

std::vector<int> list_entries(const Terrain& terrain, Side side) {
  const auto is_free = [&](int cell_index) { return terrain.is_free(cell_index); };
  const auto can_stand = [&](int cell_index) {
    return is_free(cell_index) && terrain.is_standable(cell_index);
  };
  std::vector<int> edge = list_side_cells(terrain, side);
  std::vector<int> entries;
  if (!terrain.has_gravity() || side == Side::top) {
    // A tall player enters with the head in the top row.
    const int depth = std::min(terrain.movement().player_height, terrain.grid().height) - 1;
    for (int& cell_index : edge) cell_index += depth * terrain.stride();
    std::ranges::copy_if(edge, std::back_inserter(entries), is_free);
  } else if (side == Side::bottom) {
    for (int row_count = 0; row_count < terrain.grid().height && entries.empty(); ++row_count) {
      std::ranges::copy_if(edge, std::back_inserter(entries), can_stand);
      for (int& cell_index : edge) cell_index -= terrain.stride();
    }
  } else if (terrain.approximation() == Approximation::relaxed && std::ranges::any_of(edge, can_stand)) {
    std::ranges::copy_if(edge, std::back_inserter(entries), can_stand);  // The lowest may be sealed in.
  } else if (const auto lowest = std::find_if(edge.rbegin(), edge.rend(), can_stand); lowest != edge.rend()) {
    entries.push_back(*lowest);
  } else if (const auto highest = std::ranges::find_if(edge, is_free); highest != edge.end()) {
    entries.push_back(*highest);
  }
  return entries;
}

/// The tiles that lie furthest in the direction of `pick`, and those that are connected to them.
std::vector<int> pick_outermost(const Terrain& terrain, const std::vector<int>& tiles, GoalPick pick) {
  const auto get_rank = [&](int cell_index) {
    const Cell cell = terrain.get_cell(cell_index);
    const int coordinate = pick == GoalPick::topmost || pick == GoalPick::bottommost ? cell.row : cell.column;
    return pick == GoalPick::topmost || pick == GoalPick::leftmost ? coordinate : -coordinate;
  };
  const int best_rank = get_rank(std::ranges::min(tiles, {}, get_rank));
  std::vector<bool> is_pending(terrain.cell_count());
  std::vector<int> picked;
  for (const int tile : tiles) {
    is_pending[tile] = get_rank(tile) != best_rank;
    if (!is_pending[tile]) picked.push_back(tile);
  }
  for (std::size_t next = 0; next < picked.size(); ++next) {
    for (const int offset : {1, -1, terrain.stride(), -terrain.stride()}) {
      const int neighbour = picked[next] + offset;
      if (is_pending[neighbour]) picked.push_back(neighbour);
      is_pending[neighbour] = false;
    }
  }
  return picked;
}

/// Distance counts steps to any of 8 neighbours, through every tile but void. So it follows the outline of
/// the map, and no wall moves the goal nearer.
std::vector<int> list_farthest_cells(const Terrain& terrain) {
  constexpr Roles kClosedRoles = role::kSolid | role::kBreakable | role::kPlatform | role::kHazard;
  const KindGrid& grid = terrain.grid();
  const auto is_candidate = [&](std::uint16_t kind) {
    return (grid.roles[kind] & kClosedRoles) == 0 && !terrain.movement().avoid.has(kind);
  };
  std::vector<bool> is_seen(terrain.cell_count());
  std::vector<int> frontier = list_starts(Terrain(grid, terrain.movement()));
  for (const int cell_index : frontier) is_seen[cell_index] = true;
  std::vector<int> farthest;
  while (!frontier.empty()) {
    std::vector<int> next_frontier;
    std::vector<int> open_cells;
    for (const int cell_index : frontier) {
      const Cell cell = terrain.get_cell(cell_index);
      if (is_candidate(terrain.get_kind(cell))) open_cells.push_back(cell_index);
      for (int direction = 0; direction < 9; ++direction) {
        const Cell neighbour{cell.column + direction % 3 - 1, cell.row + direction / 3 - 1};
        if (!is_inside_level(grid, neighbour) || is_seen[terrain.get_index(neighbour)]) continue;
        is_seen[terrain.get_index(neighbour)] = true;
        if ((grid.roles[terrain.get_kind(neighbour)] & role::kVoid) == 0)
          next_frontier.push_back(terrain.get_index(neighbour));
      }
    }
    if (!open_cells.empty()) farthest = std::move(open_cells);
    frontier = std::move(next_frontier);
  }
  return farthest;
}

}  // namespace

bool has_start(const Terrain& terrain) {
  return terrain.movement().start.side || !list_starts(terrain).empty();
}

std::vector<int> list_starts(const Terrain& terrain) {
  const Movement& movement = terrain.movement();
  if (movement.start.cell) return resolve_coordinates(terrain, *movement.start.cell);
  if (const std::vector<int> tiles = terrain.find_tiles(movement.start.tiles); !tiles.empty()) {
    // The start of a tall player may be as tall; its lowest tile is where the feet are.
    int feet = tiles.front();
    while (movement.player_height > 1 && std::ranges::binary_search(tiles, feet + terrain.stride()))
      feet += terrain.stride();
    return {feet};
  }
  if (!movement.start.side) return {};
  if (terrain.approximation() == Approximation::strict) return list_entries(terrain, *movement.start.side);
  // The relaxation must not move the start, only add to it.
  std::vector<int> starts = list_entries(Terrain(terrain.grid(), movement), *movement.start.side);
  starts.append_range(list_entries(terrain, *movement.start.side));
  return starts;
}

Goals find_goals(const Terrain& terrain) {
  const Movement& movement = terrain.movement();
  const Endpoint& goal = movement.goal;
  if (goal.cell) return {resolve_coordinates(terrain, *goal.cell)};
  if (std::vector<int> tiles = terrain.find_tiles(goal.tiles); !tiles.empty()) {
    if (movement.goal_pick == GoalPick::any || movement.goal_pick == GoalPick::all)
      return {std::move(tiles), movement.goal_pick == GoalPick::all};
    return {pick_outermost(terrain, tiles, movement.goal_pick)};
  }
  if (goal.is_farthest) return {list_farthest_cells(terrain)};
  if (!goal.side) return {};
  std::vector<int> cells = list_side_cells(terrain, *goal.side);
  if (goal.side == Side::left || goal.side == Side::right) {
    for (int row = 1; row <= terrain.sky_height(); ++row)
      cells.push_back(cells.front() - row * terrain.stride());
  }
  return {std::move(cells)};
}

}  // namespace levelscope::grid_model
