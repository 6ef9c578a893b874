#include "levelscope/game/defects.hpp"

#include <algorithm>
#include <array>

#include "levelscope/game/game_rules.hpp"

namespace levelscope {
namespace {

/// Holds one level to defect rules. Cells are numbered row by row.
class DefectFinder {
 public:
  explicit DefectFinder(const KindGrid& grid, const Game& game)
      : grid_(grid), movement_(game.movement.get()) {
    // One pass finds the few cells that any rule is about, which spares each rule a pass of its own.
    std::vector<std::uint8_t> ruled(grid.roles.size());
    for (const DefectType& type : game.defects->types) {
      for (const DefectRule& rule : type.rules) {
        for (std::size_t kind = 0; kind < ruled.size(); ++kind) ruled[kind] |= rule.tiles.has(kind) ? 1 : 0;
      }
    }
    for (int cell = 0; cell < std::ssize(grid.cells); ++cell) {
      if (ruled[grid.cells[cell]] != 0) ruled_cells_.push_back(cell);
    }
  }

  void find(const DefectType& type, std::vector<Defect>& defects) const {
    std::vector<int> faults;
    for (const DefectRule& rule : type.rules) {
      std::vector<int> cells;
      std::ranges::copy_if(ruled_cells_, std::back_inserter(cells),
                           [&](int cell) { return rule.tiles.has(grid_.cells[cell]); });
      std::ranges::copy_if(cells, std::back_inserter(faults),
                           [&](int cell) { return breaks(rule, at(cell)); });
      if (rule.min == 0 && !rule.max) continue;
      keep_one_per_object(cells, type.object);
      if (std::ssize(cells) < rule.min) defects.push_back({.name = type.name});
      if (rule.max && std::ssize(cells) > *rule.max) {
        faults.insert(faults.end(), cells.begin() + *rule.max, cells.end());
      }
    }
    std::sort(faults.begin(), faults.end());
    faults.erase(std::unique(faults.begin(), faults.end()), faults.end());
    keep_one_per_object(faults, type.object);
    for (const int cell : faults) defects.push_back({.name = type.name, .cell = at(cell)});
  }

 private:
  [[nodiscard]] Cell at(int cell) const { return {cell % grid_.width, cell / grid_.width}; }
  [[nodiscard]] int number(Cell cell) const { return cell.row * grid_.width + cell.column; }
  [[nodiscard]] bool is_inside(Cell cell) const {
    return cell.column >= 0 && cell.column < grid_.width && cell.row >= 0 && cell.row < grid_.height;
  }
  [[nodiscard]] bool holds(Cell cell, const TileSet& tiles) const {
    return is_inside(cell) ? tiles.has(grid_.cells[number(cell)]) : tiles.outside;
  }

  /// In the order of Surrounding::Relation.
  static std::array<Cell, 4> neighbours(Cell cell) {
    const auto [column, row] = cell;
    return {{{column - 1, row}, {column + 1, row}, {column, row - 1}, {column, row + 1}}};
  }

  [[nodiscard]] Cell get_ground_under(Cell cell, const TileSet& sought) const {
    constexpr Roles kEndsFall =
        role::kSolid | role::kBreakable | role::kPlatform | role::kLadder | role::kRope | role::kHazard;
    ++cell.row;
    while (is_inside(cell) && !holds(cell, sought) &&
           !(movement_ != nullptr && holds(cell, movement_->moving_platforms)) &&
           (grid_.roles[grid_.cells[number(cell)]] & kEndsFall) == 0) {
      ++cell.row;
    }
    return cell;
  }

  [[nodiscard]] bool is_there(const Surrounding& surrounding, Cell cell) const {
    const auto matches = [&](Cell other) { return holds(other, surrounding.tiles); };
    switch (surrounding.relation) {
      case Surrounding::Relation::ground:
        return matches(get_ground_under(cell, surrounding.tiles));
      case Surrounding::Relation::all_around:
        return std::ranges::all_of(neighbours(cell), matches);
      default:
        return matches(neighbours(cell)[static_cast<int>(surrounding.relation)]);
    }
  }

  [[nodiscard]] bool adjoins_wider_row(const TileSet& tiles, Cell cell) const {
    return std::ranges::any_of(std::array{cell.row - 1, cell.row + 1}, [&](int row) {
      return holds({cell.column, row}, tiles) &&
             (holds({cell.column - 1, row}, tiles) || holds({cell.column + 1, row}, tiles));
    });
  }

  /// Blames a row's first cell. A row that the level's edge cuts off may go on beyond it, and a column that
  /// is one tile wide throughout is a narrow form, not half of a wide one.
  [[nodiscard]] bool starts_row_of_wrong_width(const DefectRule& rule, Cell cell) const {
    if (rule.width == 1 || cell.column == 0 || holds({cell.column - 1, cell.row}, rule.tiles)) return false;
    int end = cell.column;
    while (holds({end, cell.row}, rule.tiles)) ++end;
    if (end == cell.column + 1 && !adjoins_wider_row(rule.tiles, cell)) return false;
    return end < grid_.width && (end - cell.column) % rule.width != 0;
  }

  [[nodiscard]] bool breaks(const DefectRule& rule, Cell cell) const {
    return starts_row_of_wrong_width(rule, cell) ||
           std::ranges::any_of(rule.surroundings, [&](const Surrounding& each) {
             return is_there(each, cell) != each.is_required;
           });
  }

  void keep_one_per_object(std::vector<int>& cells, const TileSet& object) const {
    if (cells.size() < 2 || object.empty()) return;
    std::vector<bool> claimed(grid_.cells.size());
    std::vector<int> kept;
    std::vector<Cell> pending;
    const auto claim = [&](Cell cell) {
      if (!is_inside(cell) || !holds(cell, object) || claimed[number(cell)]) return;
      claimed[number(cell)] = true;
      pending.push_back(cell);
    };
    for (const int cell : cells) {
      if (claimed[cell]) continue;
      kept.push_back(cell);
      claim(at(cell));
      while (!pending.empty()) {
        const Cell part = pending.back();
        pending.pop_back();
        std::ranges::for_each(neighbours(part), claim);
      }
    }
    cells = std::move(kept);
  }

  const KindGrid& grid_;
  const Movement* movement_;
  std::vector<int> ruled_cells_;
};

}  // namespace

std::vector<Defect> find_rule_defects(const KindGrid& grid, const Game& game) {
  if (!game.defects) return {};
  const DefectFinder finder(grid, game);
  std::vector<Defect> defects;
  for (const DefectType& type : game.defects->types) finder.find(type, defects);
  return defects;
}

}  // namespace levelscope
