#include "binding.hpp"
#include "levelscope/game/games_table.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope::python {
namespace {

/// A built-in game stays the one object that it is after pickling, since the library tells games apart by
/// address.
GamePtr parse_or_find_game(const std::string& toml) {
  for (const GamePtr& game : list_builtin_games()) {
    if (game->source == toml) return game;
  }
  return parse_game(toml, "game");
}

/// Whether integers can be the game's symbols as they are: it has no symbols of its own, or mostly numerals.
bool takes_ids(const Game& game) {
  int balance = 0;
  for (const TileKind& kind : game.kinds) {
    for (const Symbol& symbol : kind.symbols)
      balance += symbol.back() >= '0' && symbol.back() <= '9' ? 1 : -1;
  }
  return balance >= 0;
}

void bind_games(nb::module_& module) {
  nb::class_<Game>(module, "Game")
      .def_ro("name", &Game::name)
      .def_ro("source", &Game::source)
      .def("knows", [](const Game& game,
                       const Symbol& symbol) { return game.kinds.empty() || game.find_kind(symbol); })
      .def("takes_ids", takes_ids);
  module.def("load", [](const std::filesystem::path& name) { return load_game(name.native()); });
  module.def("parse", parse_or_find_game);
  module.def("games", [] { return to_frame(make_games_table()); });
  module.def("tiles", [](const Game& game) { return to_frame(make_tiles_table(game)); });
}

const Submodule kGames("games", bind_games);

}  // namespace
}  // namespace levelscope::python
