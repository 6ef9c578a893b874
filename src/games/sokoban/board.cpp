#include "games/sokoban/board.hpp"

#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/game/game_file_entry.hpp"

namespace levelscope::sokoban {
namespace {

/// The top left and the bottom right corner.
std::pair<Cell, Cell> compute_bounds(const std::vector<Cell>& cells) {
  const auto [left, right] = std::ranges::minmax(cells, {}, &Cell::column);
  const auto [top, bottom] = std::ranges::minmax(cells, {}, &Cell::row);
  return {{left.column, top.row}, {right.column, bottom.row}};
}

}  // namespace

SokobanRules::SokobanRules(const Game& game) : is_box(game.kinds.size()) {
  const GameFileEntry& table = *game.simulator_table;
  table.allow_keys({"type", "boxes", "outer_wall", "objective"});
  const GameFileEntry boxes = table.require("boxes", R"(["box", "box_on_goal"])");
  for (const GameFileEntry& name : boxes.items()) {
    const std::optional<int> kind = game.find_kind_by_name(name.text());
    if (!kind) name.reject("the game has no tile of this name");
    is_box[*kind] = true;
  }
  if (const auto entry = table.find("outer_wall")) has_outer_wall = entry->boolean();
  if (const auto entry = table.find("objective"))
    minimizes_moves = entry->choice("objective", {"pushes", "moves"}) == 1;
}

Layout::Layout(const Level& level, const Game& game, const SokobanRules& rules)
    : width(level.width), height(level.height) {
  constexpr std::uint8_t kUnvisited = 1;
  constexpr std::uint8_t kBox = 2;
  constexpr std::uint8_t kGoal = 4;
  const KindGrid grid = make_kind_grid(level, game);
  std::vector<std::uint8_t> flags(grid.cells.size());
  for (Cell cell; cell.row < height; ++cell.row) {
    for (cell.column = 0; cell.column < width; ++cell.column) {
      const std::size_t index = level.index(cell.column, cell.row);
      const std::size_t kind = grid.cells[index];
      if (kind >= game.kinds.size()) continue;
      const Roles roles = grid.roles[kind];
      const bool is_wall = !rules.is_box[kind] && (roles & (role::kSolid | role::kVoid | role::kHazard)) != 0;
      flags[index] = (is_wall ? 0 : kUnvisited) | (rules.is_box[kind] ? kBox : 0) |
                     ((roles & role::kGoal) != 0 ? kGoal : 0);
      if (rules.is_box[kind]) boxes.push_back(cell);
      if ((roles & role::kGoal) != 0) goals.push_back(cell);
      if ((roles & role::kStart) != 0) players.push_back(cell);
    }
  }
  if (players.empty()) return;

  const auto visit = [&](int column, int row) {
    if (column < 0 || row < 0 || column >= width || row >= height) return;
    if ((flags[level.index(column, row)] & kUnvisited) == 0) return;
    flags[level.index(column, row)] = 0;
    interior.push_back({column, row});
  };
  visit(players.front().column, players.front().row);
  for (std::size_t next = 0; next < interior.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    const auto [column, row] = interior[next];
    visit(column - 1, row);
    visit(column, row - 1);
    visit(column + 1, row);
    visit(column, row + 1);
  }
  for (const std::vector<Cell>* cells : {&boxes, &goals}) {
    std::ranges::copy_if(*cells, std::back_inserter(enclosed_cells), [&](Cell cell) {
      const int contents = flags[level.index(cell.column, cell.row)] & (kBox | kGoal);
      return contents == kBox || contents == kGoal;
    });
  }
}

bool DistanceTable::reaches_any(Square square) const {
  return std::ranges::any_of(get_row(square),
                             [](std::uint16_t distance) { return distance != kUnreachable; });
}

// One column of wall serves as both the left and the right border.
std::size_t Board::count_squares(const Layout& layout) {
  const auto [first, last] = compute_bounds(layout.interior);
  return (static_cast<std::size_t>(last.column - first.column + 2) * (last.row - first.row + 3)) + 1;
}

Board::Board(const Layout& layout) : is_floor(count_squares(layout)), is_goal(is_floor), is_live(is_floor) {
  assert_precondition(get_square_count() <= kMaxSquareCount, "the board is within the size limit");
  const auto [first, last] = compute_bounds(layout.interior);
  origin_ = {first.column - 1, first.row - 1};
  stride_ = last.column - first.column + 2;
  offsets_ = {-1, -stride_, 1, stride_};
  const auto get_square = [&](Cell cell) {
    return static_cast<Square>(((cell.row - origin_.row) * stride_) + cell.column - origin_.column);
  };
  for (const Cell cell : layout.interior) is_floor[get_square(cell)] = 1;
  const auto list_interior_squares = [&](const std::vector<Cell>& cells) {
    std::vector<Square> squares;
    for (const Cell cell : cells) {
      const bool is_in_bounds = cell.column >= first.column && cell.column <= last.column &&
                                cell.row >= first.row && cell.row <= last.row;
      if (is_in_bounds && is_floor[get_square(cell)] != 0) squares.push_back(get_square(cell));
    }
    return squares;
  };
  boxes = list_interior_squares(layout.boxes);
  goals = list_interior_squares(layout.goals);
  player = get_square(layout.players.front());
  for (const Square goal : goals) is_goal[goal] = 1;
  goal_distances = compute_distances(true);
  for (std::size_t square = 0; square < get_square_count(); ++square)
    is_live[square] = static_cast<std::uint8_t>(goal_distances.reaches_any(square));
}

DistanceTable Board::compute_distances(bool is_forward) const {
  const std::vector<Square>& targets = is_forward ? goals : boxes;
  DistanceTable distances(get_square_count(), targets.size());
  std::vector<Square> queue;
  for (std::size_t target = 0; target < targets.size(); ++target) {
    queue.assign(1, targets[target]);
    distances[targets[target], target] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
      const Square from = queue[next];
      for (const int offset : offsets_) {
        const auto to = static_cast<Square>(from + offset);
        if (is_floor[to] == 0 || is_floor[is_forward ? to + offset : from - offset] == 0) continue;
        if (distances[to, target] != DistanceTable::kUnreachable) continue;
        distances[to, target] = distances[from, target] + 1;
        queue.push_back(to);
      }
    }
  }
  return distances;
}

bool Board::is_freeze_deadlock(std::span<std::uint8_t> has_box, Square square) const {
  bool is_off_goal = false;
  return is_frozen(has_box, square, is_off_goal) && is_off_goal;
}

// A box that is under test counts as a wall for its neighbours. Recursion stops in large clusters, where it
// would take exponential time.
bool Board::is_frozen(std::span<std::uint8_t> has_box, Square square, bool& is_off_goal) const {
  constexpr std::uint8_t kMaxDepth = 8;
  std::uint8_t depth = 1;
  for (const int offset : offsets_) depth = std::max(depth, has_box[square + offset]);
  if (depth > kMaxDepth) return false;
  has_box[square] = depth + 1;
  bool has_box_off_goal = is_goal[square] == 0;
  const auto is_blocked_along = [&](int offset) {
    const auto before = static_cast<Square>(square - offset);
    const auto after = static_cast<Square>(square + offset);
    if (is_floor[before] == 0 || is_floor[after] == 0 || has_box[before] > 1 || has_box[after] > 1)
      return true;
    if (is_live[before] == 0 && is_live[after] == 0) return true;
    return (has_box[before] != 0 && is_frozen(has_box, before, has_box_off_goal)) ||
           (has_box[after] != 0 && is_frozen(has_box, after, has_box_off_goal));
  };
  const bool is_blocked = is_blocked_along(1) && is_blocked_along(stride_);
  has_box[square] = 1;
  if (is_blocked && has_box_off_goal) is_off_goal = true;
  return is_blocked;
}

void Board::compute_walks(std::span<const std::uint8_t> has_box, Square from,
                          std::vector<std::uint16_t>& steps) const {
  // The second half serves as the queue.
  const std::size_t square_count = get_square_count();
  steps.assign(2 * square_count, DistanceTable::kUnreachable);
  steps[from] = 0;
  steps[square_count] = from;
  for (std::size_t next = square_count, end = next + 1; next < end; ++next) {
    for (const int offset : offsets_) {
      const auto to = static_cast<Square>(steps[next] + offset);
      if (is_floor[to] == 0 || has_box[to] != 0 || steps[to] != DistanceTable::kUnreachable) continue;
      steps[to] = steps[steps[next]] + 1;
      steps[end++] = to;
    }
  }
  steps.resize(square_count);
}

}  // namespace levelscope::sokoban
