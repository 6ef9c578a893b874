// Reads game files, which docs/games.md describes.
#include <algorithm>
#include <climits>
#include <filesystem>
#include <map>
#include <mutex>

#include "game/game_parts.hpp"
#include "levelscope/core/embedded_file.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_file_entry.hpp"

namespace levelscope {

std::span<const EmbeddedFile> builtin_game_files();

namespace {

constexpr int kGameFormat = 1;
constexpr std::size_t kMaxGameFileBytes = 1 << 20;
constexpr std::size_t kMaxTileKinds = 4096;

/// A built-in game has the name of its file.
std::string_view get_builtin_name(const EmbeddedFile& file) {
  return file.name.substr(0, file.name.rfind('.'));
}

std::vector<std::string> list_builtin_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : builtin_game_files()) names.emplace_back(get_builtin_name(file));
  std::ranges::sort(names);
  return names;
}

/// Reads the symbols of one kind after another, and lets no two share one.
class SymbolReader {
 public:
  std::vector<Symbol> read(const GameFileEntry& entry, const std::string& kind) {
    std::vector<Symbol> symbols;
    if (entry.is_list() || entry.is_integer()) {
      for (const GameFileEntry& item : entry.items()) symbols.push_back(read_whole_symbol(item));
    } else {
      const std::string text = entry.text();
      for (const std::string_view character : characters(text)) symbols.emplace_back(character);
    }
    for (const Symbol& symbol : symbols) {
      const auto [owner, is_new] = owners_.emplace(symbol, kind);
      if (is_new) continue;
      entry.reject(
          format_text("'{}' already stands for the tile {}; use each symbol once{}", symbol, owner->second,
                      entry.is_list() ? "" : " (each character here is one; list longer ones in [ ])"));
    }
    return symbols;
  }

 private:
  static Symbol read_whole_symbol(const GameFileEntry& item) {
    if (item.is_integer()) return std::to_string(item.integer(INT64_MIN, INT64_MAX));
    Symbol symbol = item.text();
    if (symbol.empty()) item.reject("a symbol cannot be empty; write a space as \" \"");
    // Images spell their pixels in lower case and with opacity.
    if (parse_color(symbol)) return to_lower_case(symbol) + (symbol.size() == 7 ? "ff" : "");
    return symbol;
  }

  std::map<Symbol, std::string> owners_;
};

/// The colour of a tile whose file gives none: its most telling role's, unless another tile has that one.
Color get_default_color(const TileKind& kind, const std::vector<TileKind>& earlier) {
  static constexpr std::pair<Roles, Color> kByRole[] = {
      {role::kStart, {0x00, 0x72, 0xb2}},     {role::kGoal, {0x00, 0x9e, 0x73}},
      {role::kEnemy, {0xb0, 0x32, 0x3c}},     {role::kHazard, {0xd5, 0x5e, 0x00}},
      {role::kKey, {0xe6, 0x9f, 0x00}},       {role::kDoor, {0xcc, 0x79, 0xa7}},
      {role::kReward, {0xf0, 0xcf, 0x2a}},    {role::kLadder, {0xa9, 0x7b, 0x3c}},
      {role::kRope, {0x8a, 0x7a, 0x5a}},      {role::kPlatform, {0x5f, 0x9e, 0x6e}},
      {role::kBreakable, {0xc0, 0x7a, 0x45}}, {role::kSolid, {0x55, 0x5b, 0x66}},
      {role::kVoid, {0x1c, 0x1e, 0x22}},      {role::kEmpty, {0xf1, 0xef, 0xe8}}};
  const Symbol& symbol = kind.symbols.empty() ? kind.name : kind.symbols.front();
  if (const auto spelled = parse_color(symbol)) return *spelled;
  for (const auto& [roles, color] : kByRole) {
    if ((kind.roles & roles) == 0) continue;
    if (std::ranges::count(earlier, color, &TileKind::color) == 0) return color;
    break;
  }
  return compute_color_from_symbol(symbol);
}

TileKind read_kind(const GameFileEntry& tile, SymbolReader& symbols, const std::vector<TileKind>& earlier) {
  if (!tile.is_table()) tile.reject(R"(expected a table, such as { symbols = "#", roles = ["solid"] })");
  tile.allow_keys({"symbols", "roles", "color", "fallback"});
  TileKind kind{.name = tile.key(), .symbols = symbols.read(tile.require("symbols", "\"#\""), tile.key())};
  if (const auto roles = tile.find("roles")) {
    for (const GameFileEntry& name : roles->items())
      kind.roles |= 1U << name.choice("role", get_role_names(~Roles{0}));
  }
  kind.color = get_default_color(kind, earlier);
  if (const auto entry = tile.find("color")) {
    const auto color = parse_color(entry->text());
    if (!color) entry->reject("expected six hexadecimal digits after #, such as \"#ff8800\"");
    kind.color = *color;
  }
  return kind;
}

void read_fallbacks(const std::vector<GameFileEntry>& tiles, Game& game) {
  const auto names = get_tile_names(game);
  std::vector<int> next(tiles.size(), -1);
  for (int kind = 0; kind < std::ssize(tiles); ++kind) {
    const auto fallback = tiles[kind].find("fallback");
    if (!fallback) continue;
    next[kind] = static_cast<int>(fallback->choice("tile", names));
    game.kinds[kind].fallback = names[next[kind]];
    for (int other = next[kind]; other >= 0; other = next[other]) {
      if (other == kind) fallback->reject("the fallbacks lead back to this tile; remove one of them");
    }
  }
}

void read_tiles(const GameFileEntry& table, Game& game) {
  const std::vector<GameFileEntry> tiles = table.entries();
  if (tiles.size() > kMaxTileKinds) {
    table.reject(format_text("over {} tiles; give several symbols to one tile", kMaxTileKinds));
  }
  SymbolReader symbols;
  for (const GameFileEntry& tile : tiles) game.kinds.push_back(read_kind(tile, symbols, game.kinds));
  read_fallbacks(tiles, game);
}

Game read_own_game(const GameFileEntry& file) {
  if (const auto symbols = file.find("symbols")) {
    symbols->reject("[symbols] belongs to a file with alphabet_of; a game of your own lists [tiles]");
  }
  file.allow_keys({"format", "name", "description", "view", "inferred", "layers", "tiles", "simulator",
                   "movement", "defects"});
  Game game;
  if (const auto tiles = file.find("tiles")) read_tiles(*tiles, game);
  if (const auto movement = file.find("movement")) {
    game.movement = std::make_shared<const Movement>(read_movement(*movement, game));
    if (game.movement->model == Movement::Model::platformer) game.view = View::side;
  }
  if (const auto simulator = file.find("simulator")) {
    game.simulator_type = to_lower_case(simulator->require("type", "\"grid\"").text());
    game.simulator_table = std::make_shared<const GameFileEntry>(*simulator);
  } else if (game.movement) {
    game.simulator_type = "grid";
  }
  if (const auto view = file.find("view")) {
    game.view = view->choice("view", {"side", "top"}) == 0 ? View::side : View::top;
  }
  return game;
}

Game read_alphabet(const GameFileEntry& file, const GameFileEntry& base) {
  file.allow_keys(
      {"format", "name", "description", "inferred", "layers", "alphabet_of", "symbols", "defects"});
  const std::vector<std::string> names = list_builtin_names();
  Game game = *get_builtin_game(names[base.choice("built-in game", names)]);
  if (game.kinds.empty()) base.reject("that game has no tiles to spell; list [tiles] of your own instead");
  for (TileKind& kind : game.kinds) kind.symbols.clear();
  const GameFileEntry table = file.require("symbols", "{ empty = \"-\" }");
  table.allow_keys(get_tile_names(game));
  SymbolReader symbols;
  for (const GameFileEntry& entry : table.entries()) {
    game.kinds[*game.find_kind_by_name(entry.key())].symbols = symbols.read(entry, entry.key());
  }
  return game;
}

/// A user's game may bear a built-in one's name, but joins that family only with the same tiles.
std::string get_family(const Game& game) {
  const GamePtr original = find_builtin_game(game.name);
  const bool clashes =
      original && original->family == game.name && get_tile_names(*original) != get_tile_names(game);
  return clashes ? game.name + " (own)" : game.name;
}

/// A file without [simulator] that joins a built-in game's family has that game's simulator, unless it adds a
/// [movement] table that the built-in game lacks.
void inherit_simulator(Game& game) {
  const GamePtr original = find_builtin_game(game.family);
  if (game.simulator_table || !original || original->name != game.family || !original->simulator_table)
    return;
  if (game.movement && !original->movement) return;
  game.simulator_type = original->simulator_type;
  game.simulator_table = original->simulator_table;
}

void read_input_keys(const GameFileEntry& file, Game& game) {
  if (const auto inferred = file.find("inferred")) game.is_inferred = inferred->boolean();
  const auto layers = file.find("layers");
  if (!layers) return;
  game.layers.clear();
  for (const GameFileEntry& layer : layers->items())
    game.layers.push_back(layer.is_integer() ? std::to_string(layer.integer(1, INT_MAX)) : layer.text());
}

GamePtr read_game(std::string_view toml, std::string_view file_name, bool is_builtin) {
  const GameFileEntry file = GameFileEntry::parse(toml, file_name);
  const GameFileEntry format = file.require("format", std::to_string(kGameFormat));
  if (format.integer(1, INT_MAX) != kGameFormat) {
    format.reject(format_text("this levelscope reads format {} only; update levelscope", kGameFormat));
  }
  const auto base = file.find("alphabet_of");
  Game game = base ? read_alphabet(file, *base) : read_own_game(file);
  read_input_keys(file, game);
  game.defects = read_defects(file.find("defects"), game);
  const auto name = file.find("name");
  const auto description = file.find("description");
  game.name = name ? name->text() : std::filesystem::path(file_name).stem().string();
  if (name && game.name.empty()) name->reject("the name cannot be empty");
  game.description = description ? description->text() : "";
  if (!base) game.family = is_builtin ? game.name : get_family(game);
  if (!is_builtin) inherit_simulator(game);
  game.source = toml;
  game.index = std::make_shared<const SymbolIndex>(game.kinds);
  return std::make_shared<const Game>(std::move(game));
}

}  // namespace

GamePtr parse_game(std::string_view toml, std::string_view file_name) {
  if (toml.size() > kMaxGameFileBytes) {
    fail("{}: over 1 MiB, the limit for a game file; is this the right file?", file_name);
  }
  return read_game(toml, file_name, false);
}

GamePtr find_builtin_game(std::string_view name) {
  struct LazyGame {
    std::once_flag is_parsed;
    GamePtr game;
  };
  const std::span<const EmbeddedFile> files = builtin_game_files();
  static std::vector<LazyGame> games(files.size());
  const auto file = std::ranges::find(files, to_lower_case(name), get_builtin_name);
  if (file == files.end()) return nullptr;
  LazyGame& lazy = games[file - files.begin()];
  std::call_once(lazy.is_parsed, [&] { lazy.game = read_game(file->bytes, file->name, true); });
  return lazy.game;
}

const std::vector<GamePtr>& list_builtin_games() {
  static const std::vector<GamePtr> games = [] {
    std::vector<GamePtr> all;
    for (const std::string& name : list_builtin_names()) all.push_back(find_builtin_game(name));
    return all;
  }();
  return games;
}

GamePtr get_builtin_game(std::string_view name) {
  if (GamePtr game = find_builtin_game(name)) return game;
  fail_unknown("game", name, list_builtin_names());
}

}  // namespace levelscope
