#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/core/corpus.hpp"

namespace levelscope {

/// What tiles are for, as bits. Metrics and movement read roles, so that they work for any game.
using Roles = std::uint32_t;
namespace role {
inline constexpr Roles kEmpty = 1U << 0;      ///< Nothing is here.
inline constexpr Roles kSolid = 1U << 1;      ///< Stops the player from every side.
inline constexpr Roles kPlatform = 1U << 2;   ///< Carries the player, who passes it from below and the sides.
inline constexpr Roles kBreakable = 1U << 3;  ///< Solid until broken or dug.
inline constexpr Roles kHidden = 1U << 4;     ///< Unseen until found.
inline constexpr Roles kEnemy = 1U << 5;      ///< Is or releases an enemy.
inline constexpr Roles kArmoured = 1U << 6;   ///< An enemy that the basic attack cannot defeat.
inline constexpr Roles kHazard = 1U << 7;     ///< Kills on touch and never moves.
inline constexpr Roles kReward = 1U << 8;     ///< Is or holds something worth taking.
inline constexpr Roles kPowerUp = 1U << 9;    ///< A reward that makes the game easier.
inline constexpr Roles kPipe = 1U << 10;
inline constexpr Roles kStart = 1U << 11;
inline constexpr Roles kGoal = 1U << 12;
inline constexpr Roles kKey = 1U << 13;
inline constexpr Roles kDoor = 1U << 14;
inline constexpr Roles kLadder = 1U << 15;
inline constexpr Roles kRope = 1U << 16;
inline constexpr Roles kVoid = 1U << 17;  ///< Outside the playing field.
}  // namespace role

/// The names that game files use for these roles, such as "power_up".
std::vector<std::string> get_role_names(Roles roles);

struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  bool operator==(const Color&) const = default;
};

struct TileKind {
  std::string name;
  /// All read as this kind; the first is written. Empty where an alphabet lacks the kind.
  std::vector<Symbol> symbols;
  Roles roles = 0;
  Color color;
  /// The kind to write in an alphabet that lacks this one; empty if none is near enough.
  std::string fallback;
};

enum class View { side, top };

struct Movement;     // game/game_rules.hpp
struct DefectRules;  // game/game_rules.hpp
struct SymbolIndex;
class GameFileEntry;  // game/game_file_entry.hpp

/// One alphabet of one game, as parse_game makes it. The alphabets of a family have the same kinds in the
/// same order, and the same rules.
struct Game {
  std::string name;
  std::string family;  ///< The name of the game that this is an alphabet of, else its own.
  std::string description;
  View view = View::top;
  bool is_inferred = true;  ///< False if the game is used only where it is named.
  /// The layers of editor maps to read, lowest first, unless ReadOptions::layers is set. Empty: all visible.
  std::vector<std::string> layers;
  std::vector<TileKind> kinds;  ///< Empty for `generic`, where each symbol is a kind of its own.
  std::string source;           ///< The game file's text, from which parse_game makes this game again.
  /// The `type` of [simulator], which selects the GameModel; "grid" with [movement] alone; else empty.
  std::string simulator_type;
  std::shared_ptr<const GameFileEntry> simulator_table;  ///< The model parses it. Null without [simulator].
  std::shared_ptr<const Movement> movement;              ///< Null if the game declares none.
  std::shared_ptr<const DefectRules> defects;            ///< Null if the game declares none.
  std::shared_ptr<const SymbolIndex> index;              ///< What makes find_kind quick.

  /// The index into `kinds` of the kind of this name.
  [[nodiscard]] std::optional<int> find_kind_by_name(std::string_view kind_name) const;
  /// The index into `kinds` of the kind that a symbol spells.
  [[nodiscard]] std::optional<int> find_kind(std::string_view symbol) const;
  /// No roles for a symbol that the game lacks.
  [[nodiscard]] Roles get_roles(std::string_view symbol) const;
  /// The game's colour, or for a symbol that it lacks one that follows from the symbol alone.
  [[nodiscard]] Color get_color(std::string_view symbol) const;
  /// Every role that some kind has.
  [[nodiscard]] Roles roles() const;
};

/// Reads a game file's text. Errors name `file_name` and the line.
GamePtr parse_game(std::string_view toml, std::string_view file_name);

/// The built-in games in order of name.
const std::vector<GamePtr>& list_builtin_games();
/// Null if there is no such game. Only the requested game's file is parsed.
GamePtr find_builtin_game(std::string_view name);
/// Throws an Error that lists the choices if there is no such game.
GamePtr get_builtin_game(std::string_view name);

/// The level in another alphabet of the same family. A kind that `to` lacks becomes its fallback, and a
/// symbol that `from` lacks never takes on a meaning. Where both are the same game, the level is returned as
/// it is.
Level translate(const Level& level, const Game& from, const Game& to);

/// A level's cells as kinds, row by row: indices into Game::kinds, and past those one number for each symbol
/// of this level that the game lacks.
struct KindGrid {
  int width = 0;
  int height = 0;
  std::vector<std::uint16_t> cells;
  std::vector<Roles> roles;  ///< By kind, with an entry for every number in `cells`.
};
KindGrid make_kind_grid(const Level& level, const Game& game);

}  // namespace levelscope
