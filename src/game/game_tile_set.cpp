#include <algorithm>
#include <bit>

#include "game/game_parts.hpp"

namespace levelscope {

bool TileSet::empty() const { return !outside && std::ranges::count(kinds, true) == 0; }

TileSet list_tiles_with(const Game& game, Roles roles) {
  TileSet tiles;
  for (const TileKind& kind : game.kinds) tiles.kinds.push_back((kind.roles & roles) != 0);
  return tiles;
}

std::vector<std::string> get_tile_names(const Game& game) {
  std::vector<std::string> names(game.kinds.size());
  std::ranges::transform(game.kinds, names.begin(), &TileKind::name);
  return names;
}

TileSet read_tile_set(const GameFileEntry& entry, const Game& game, bool allow_outside) {
  std::vector<std::string> names = get_tile_names(game);
  std::vector<Roles> roles(names.size());
  for (Roles left = game.roles(); left != 0; left &= left - 1) {
    const int bit = std::countr_zero(left);
    names.emplace_back(kRoleNames[bit]);
    roles.push_back(1U << bit);
  }
  if (allow_outside) names.emplace_back("outside");

  Roles chosen_roles = 0;
  TileSet tiles = list_tiles_with(game, 0);
  for (const GameFileEntry& item : entry.items()) {
    const std::size_t chosen = item.choice("tile or role", names);
    if (chosen < game.kinds.size()) {
      tiles.kinds[chosen] = true;
    } else if (chosen < roles.size()) {
      chosen_roles |= roles[chosen];
    } else {
      tiles.outside = true;
    }
  }
  for (std::size_t kind = 0; kind < game.kinds.size(); ++kind) {
    if ((game.kinds[kind].roles & chosen_roles) != 0) tiles.kinds[kind] = true;
  }
  return tiles;
}

}  // namespace levelscope
