#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include "levelscope/game/game_file_entry.hpp"
#include "levelscope/game/game_rules.hpp"

// What the files that read and serve games share.
namespace levelscope {

/// Role names in the order of their bits.
inline constexpr std::array<std::string_view, 18> kRoleNames = {
    "empty",    "solid", "platform", "breakable", "hidden", "enemy", "armoured", "hazard", "reward",
    "power_up", "pipe",  "start",    "goal",      "key",    "door",  "ladder",   "rope",   "void"};

/// Symbols to kinds. Nearly all symbols are one byte long, and those take one array read.
struct SymbolIndex {
  explicit SymbolIndex(const std::vector<TileKind>& kinds);

  static constexpr std::int32_t kNone = -1;
  std::array<std::int32_t, 256> by_byte{};
  std::map<Symbol, int, std::less<>> by_text;
};

/// The colour that a symbol such as "#ff8800" or "#ff8800ff" spells.
std::optional<Color> parse_color(std::string_view text);
/// A colour that follows from the symbol alone.
Color compute_color_from_symbol(std::string_view symbol);

std::vector<std::string> get_tile_names(const Game& game);

/// Reads a name or a list of names of tiles and roles; a tile's name comes before a role's. Where
/// `allow_outside`, "outside" is the space beyond the level's edge.
TileSet read_tile_set(const GameFileEntry& entry, const Game& game, bool allow_outside = false);
/// Reads [movement], once the game has its tiles.
Movement read_movement(const GameFileEntry& table, const Game& game);
/// The defects that the game inherits, or else those that follow from its roles and movement, changed and
/// added to by [defects]. Null if none are left.
std::shared_ptr<const DefectRules> read_defects(const std::optional<GameFileEntry>& table, const Game& game);

}  // namespace levelscope
