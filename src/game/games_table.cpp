#include "levelscope/game/games_table.hpp"

#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

std::string format_symbols(const std::vector<Symbol>& symbols) {
  Texts shown;
  for (const Symbol& symbol : symbols) shown.push_back(symbol == " " ? "space" : symbol);
  return join(shown, " ");
}

std::string list_all_symbols(const GamePtr& game) {
  std::vector<Symbol> all;
  for (const TileKind& kind : game->kinds) all.insert(all.end(), kind.symbols.begin(), kind.symbols.end());
  return all.empty() ? "any" : format_symbols(all);
}

}  // namespace

Table make_games_table(const std::vector<GamePtr>& games) {
  Table table;
  table.add("game", games, &Game::name);
  table.add("alphabet_of", games,
            [](const GamePtr& game) { return game->family == game->name ? "" : game->family; });
  table.add("view", games, [](const GamePtr& game) { return game->view == View::side ? "side" : "top"; });
  table.add("symbols", games, list_all_symbols);
  table.add("description", games, &Game::description);
  return table;
}

Table make_tiles_table(const Game& game) {
  std::vector<TileKind> kinds = game.kinds;
  std::erase_if(kinds, [](const TileKind& kind) { return kind.symbols.empty(); });
  Table table;
  table.add("tile", kinds, &TileKind::name);
  table.add("symbols", kinds, [](const TileKind& kind) { return format_symbols(kind.symbols); });
  table.add("roles", kinds, [](const TileKind& kind) { return join(get_role_names(kind.roles), " "); });
  table.add("color", kinds, [](const TileKind& kind) {
    return format_text("#{:02x}{:02x}{:02x}", kind.color.red, kind.color.green, kind.color.blue);
  });
  return table;
}

}  // namespace levelscope
