#include "analysis/copying/class_grid.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "levelscope/core/parallel.hpp"
#include "levelscope/game/game_rules.hpp"

namespace levelscope::copying {
namespace {

/// The roles that two spellings of one tile have in common.
Roles get_purpose(Roles roles) {
  if ((roles & (role::kEmpty | role::kHidden)) != 0) return role::kEmpty;
  if ((roles & (role::kSolid | role::kPlatform)) == 0) return roles & ~(role::kArmoured | role::kPowerUp);
  const bool is_block = (roles & (role::kBreakable | role::kReward)) != 0;
  return role::kSolid | (roles & (role::kPipe | role::kHazard | role::kDoor)) |
         (is_block ? role::kBreakable : 0);
}

/// The last kind of the same purpose along the fallbacks of `kind`.
int find_base_kind(const Game& game, int kind) {
  while (const auto fallback = game.find_kind_by_name(game.kinds[kind].fallback)) {
    if (get_purpose(game.kinds[*fallback].roles) != get_purpose(game.kinds[kind].roles)) break;
    kind = *fallback;
  }
  return kind;
}

bool can_spell(const Game& game, int base_kind) {
  for (int kind = 0; kind < std::ssize(game.kinds); ++kind) {
    if (!game.kinds[kind].symbols.empty() && find_base_kind(game, kind) == base_kind) return true;
  }
  return false;
}

bool has_gravity(const Game& game) {
  return game.view == View::side || (game.movement && game.movement->model == Movement::Model::platformer);
}

/// Writes get_value(x, y) to out[x * height + y], in tiles that fit the first-level cache.
template <typename GetValue>
void fill_columns(ClassGrid& grid, const GetValue& get_value) {
  constexpr int kTileSide = 32;
  grid.cells.resize(grid.count_cells() + ClassGrid::kPadding);
  std::uint8_t* const out = grid.cells.data();
  const std::size_t width = grid.width;
  const std::size_t height = grid.height;
  for (std::size_t top = 0; top < height; top += kTileSide) {
    const std::size_t bottom = std::min(top + kTileSide, height);
    for (std::size_t x = 0; x < width; ++x) {
      for (std::size_t y = top; y < bottom; ++y) out[x * height + y] = get_value(x, y);
    }
  }
}

}  // namespace

std::string_view get_symmetry_name(Orientation orientation) {
  if (orientation == 0) return "";
  return std::popcount(orientation) % 2 == 1 ? "mirrored" : "rotated";
}

ClassGrid orient_grid(const ClassGrid& grid, Orientation orientation) {
  ClassGrid result{grid.width, grid.height, {}, grid.orientation_count, grid.sky_class};
  if ((orientation & kTransposes) != 0) {
    std::swap(result.width, result.height);
    fill_columns(result, [cells = grid.cells.data(), stride = std::size_t(grid.height)](
                             std::size_t x, std::size_t y) { return cells[y * stride + x]; });
  } else {
    result.cells = grid.cells;
  }
  const auto get_column = [&](int x) {
    return result.cells.data() + static_cast<std::size_t>(x) * result.height;
  };
  if ((orientation & kFlipsX) != 0) {
    for (int x = 0; x < result.width / 2; ++x)
      std::swap_ranges(get_column(x), get_column(x + 1), get_column(result.width - 1 - x));
  }
  if ((orientation & kFlipsY) != 0) {
    for (int x = 0; x < result.width; ++x) std::reverse(get_column(x), get_column(x + 1));
  }
  return result;
}

std::size_t count_content(const ClassGrid& grid) {
  // Two histograms halve the wait of each increment for the one before.
  std::array<std::array<std::uint32_t, 256>, 2> counts{};
  for (std::size_t cell = 0; cell < grid.count_cells(); ++cell) ++counts[cell % 2][grid.cells[cell]];
  std::ranges::transform(counts[0], counts[1], counts[0].begin(), std::plus());
  return grid.count_cells() - std::ranges::max(counts[0]);
}

TileClasses::TileClasses(std::span<const LevelRef> levels) {
  for (const LevelRef& level : levels) {
    if (!std::ranges::contains(games_, level.set->game)) games_.push_back(level.set->game);
  }
}

/// Past 256 classes the numbers repeat, and one pair of unlike tiles in 256 then counts as equal.
std::uint8_t TileClasses::get_class(const std::string& key) {
  return classes_.try_emplace(key, static_cast<std::uint8_t>(classes_.size())).first->second;
}

const std::vector<std::uint8_t>& TileClasses::get_classes_of_kinds(const GamePtr& game) {
  const auto [entry, is_new] = classes_by_game_.try_emplace(game);
  for (int kind = 0; is_new && kind < std::ssize(game->kinds); ++kind) {
    int base = find_base_kind(*game, kind);
    const auto lacks_base = [&](const GamePtr& other) {
      return other->family == game->family && other->kinds.size() == game->kinds.size() &&
             !can_spell(*other, base);
    };
    while (!game->kinds[base].fallback.empty() && std::ranges::any_of(games_, lacks_base))
      base = find_base_kind(*game, *game->find_kind_by_name(game->kinds[base].fallback));
    entry->second.push_back(get_class(game->family + '\n' + game->kinds[base].name));
  }
  return entry->second;
}

std::vector<ClassGrid> TileClasses::make_grids(std::span<const LevelRef> levels, const Context& context) {
  std::vector<ClassGrid> grids;
  grids.reserve(levels.size());
  std::vector<std::uint8_t> palettes;
  std::vector<std::size_t> palette_starts;
  for (const LevelRef& level : levels) {
    const Game& game = level.game();
    const std::vector<std::uint8_t>& classes = get_classes_of_kinds(level.set->game);
    palette_starts.push_back(palettes.size());
    for (const Symbol& symbol : level.level->symbols) {
      const auto kind = game.find_kind(symbol);
      palettes.push_back(kind ? classes[*kind] : get_class(symbol));
    }
    const auto sky = std::ranges::find(game.kinds, role::kEmpty, &TileKind::roles);
    grids.push_back({.width = level.level->width,
                     .height = level.level->height,
                     .orientation_count = has_gravity(game) ? Orientation{2} : kOrientationCount,
                     .sky_class = game.view == View::side && sky != game.kinds.end()
                                      ? classes[sky - game.kinds.begin()]
                                      : -1});
  }
  parallel_for(context, levels.size(), [&](std::size_t index) {
    const Level& level = *levels[index].level;
    fill_columns(grids[index], [palette = &palettes[palette_starts[index]], cells = level.cells.data(),
                                stride = std::size_t(level.width)](std::size_t x, std::size_t y) {
      return palette[cells[y * stride + x]];
    });
  });
  return grids;
}

}  // namespace levelscope::copying
