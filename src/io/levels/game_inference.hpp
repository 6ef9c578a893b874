#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "io/levels/file_discovery.hpp"
#include "io/levels/symbol_histogram.hpp"
#include "levelscope/core/context.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope::io {

/// A set as the choice of its game sees it.
struct SetSymbols {
  std::string name;
  std::size_t argument = 0;  ///< The index of the path that led to it.
  const SymbolHistogram* histogram = nullptr;
  GamePtr game;  ///< What it is read as unless the user says otherwise; null to infer it.
};

/// What the user said of games, and the choice that follows for each set.
class GameChoice {
 public:
  /// Loads the games that are named, so that a bad one fails before any reading.
  GameChoice(const ReadOptions& options, std::vector<std::string> arguments);

  /// The game that the user named for a directory, as far as that is known before sets have their names.
  [[nodiscard]] GamePtr find_named_game(const Directory& directory) const;
  /// Whether the user named a game that takes an image's colours for symbols.
  [[nodiscard]] bool names_game_of_colors() const;

  /// A game for each set. Notes those that were inferred.
  [[nodiscard]] std::vector<GamePtr> resolve_games(const std::vector<SetSymbols>& sets,
                                                   const Context& context) const;

 private:
  [[nodiscard]] std::vector<GamePtr> list_given_games(const std::vector<SetSymbols>& sets) const;
  [[nodiscard]] std::vector<GamePtr> list_named_games() const;

  std::vector<std::string> arguments_;
  std::vector<GamePtr> plain_;
  std::vector<std::pair<std::string, GamePtr>> by_name_;
};

/// Notes the symbols that the game lacks.
void note_unknown_symbols(const Game& game, const SymbolHistogram& histogram, const Context& context);

/// Sturgeon marks the start with { and the goal with }. The game's own symbol for such a marker, if it has
/// both roles and lacks both symbols.
std::optional<Symbol> get_symbol_of_marker(const Game& game, const Symbol& marker);

/// The game's symbol for an image's "#rrggbbaa", if exactly one of its kinds is drawn in that colour.
std::optional<Symbol> get_symbol_of_color(const Game& game, const Symbol& color);

}  // namespace levelscope::io
