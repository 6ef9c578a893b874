#include "io/levels/game_inference.hpp"

#include <algorithm>
#include <map>

#include "io/levels/diagnostics.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"
#include "levelscope/io/read_levels.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope::io {
namespace {

using Games = std::vector<GamePtr>;

constexpr std::size_t kMaxSymbolsNamed = 20;

bool is_color(const Symbol& symbol) { return symbol.size() == 9 && symbol[0] == '#'; }

std::size_t count_unknown_cells(const Game& game, const SymbolHistogram& histogram) {
  std::size_t cells = 0;
  for (const SymbolHistogram::SymbolCount& symbol_count : histogram.get_counts())
    cells += game.find_kind(symbol_count.symbol) ? 0 : symbol_count.count;
  return cells;
}

/// Why the levels are not the game's although it knows their symbols, or nearly all; empty if they may be.
std::string find_misfit(const Game& game, const SymbolHistogram& histogram) {
  constexpr std::size_t kMaxStartsPerLevel = 4;
  if (histogram.has("{") && histogram.has("}") && !game.find_kind("{"))
    return "lacks Sturgeon's start and goal, '{' and '}'";
  const bool scrolls_right = game.movement && game.movement->start.side == Side::left &&
                             game.movement->goal.side == Side::right && (game.roles() & role::kVoid) == 0;
  if (scrolls_right && histogram.has_tall_levels())
    return "is played from left to right, and most levels are too tall for that";
  std::size_t start_count = 0;
  for (const SymbolHistogram::SymbolCount& symbol_count : histogram.get_counts())
    start_count += (game.get_roles(symbol_count.symbol) & role::kStart) != 0 ? symbol_count.count : 0;
  if (start_count > kMaxStartsPerLevel * histogram.get_level_count() &&
      count_unknown_cells(game, histogram) > 0)
    return format_text("lacks some symbols, and would read {} as the start",
                       format_count(start_count, "cell"));
  return "";
}

/// The games that know all but at most `percent` of the cells, the best first; the game that names a family
/// before its alphabets.
Games list_candidates(const SymbolHistogram& histogram, std::size_t percent) {
  Games found;
  for (const GamePtr& game : list_builtin_games()) {
    if (game->is_inferred && !game->kinds.empty() &&
        100 * count_unknown_cells(*game, histogram) <= percent * histogram.count_cells())
      found.push_back(game);
  }
  std::ranges::stable_sort(found, {}, [&](const GamePtr& game) {
    return std::pair(count_unknown_cells(*game, histogram), game->name != game->family);
  });
  return found;
}

/// The candidates that lack the fewest cells, if the levels fit any of those. A misfit stays among them,
/// since a level's shape is too little to decide between games that both know its symbols.
Games list_fitting_games(const SymbolHistogram& histogram, std::size_t percent) {
  Games found = list_candidates(histogram, percent);
  if (found.empty() || histogram.has_editor_ids()) return {};
  const std::size_t min_unknown = count_unknown_cells(*found.front(), histogram);
  std::erase_if(found,
                [&](const GamePtr& game) { return count_unknown_cells(*game, histogram) > min_unknown; });
  const auto fits = [&](const GamePtr& game) { return find_misfit(*game, histogram).empty(); };
  return std::ranges::any_of(found, fits) ? found : Games();
}

std::string get_reading(const Game& game, const Symbol& symbol) {
  const auto kind = game.find_kind(symbol);
  return kind ? game.kinds[*kind].name : "unknown";
}

/// The most common symbol that the games would read differently. Kinds of different families always differ.
const SymbolHistogram::SymbolCount* find_disputed_symbol(const Games& games,
                                                         const SymbolHistogram& histogram) {
  const SymbolHistogram::SymbolCount* disputed = nullptr;
  for (const SymbolHistogram::SymbolCount& symbol_count : histogram.get_counts()) {
    const auto kind = games.front()->find_kind(symbol_count.symbol);
    const bool differs = std::ranges::any_of(games, [&](const GamePtr& game) {
      return game->find_kind(symbol_count.symbol) != kind || (kind && game->family != games.front()->family);
    });
    if (differs && (!disputed || symbol_count.count > disputed->count)) disputed = &symbol_count;
  }
  return disputed;
}

GamePtr find_agreed_game(const Games& games, const SymbolHistogram& histogram) {
  const SymbolHistogram::SymbolCount* disputed = find_disputed_symbol(games, histogram);
  if (!disputed) return games.front();
  if (const auto& named = histogram.format_games(); named.size() == 1) {
    const auto game = std::ranges::find(games, get_builtin_game(*named.begin()));
    if (game != games.end()) return *game;
  }
  std::vector<std::string> names;
  std::vector<std::string> readings;
  for (const GamePtr& game : games) {
    names.push_back(game->name);
    readings.push_back(format_text("{} in {}", get_reading(*game, disputed->symbol), game->name));
  }
  fail(
      "the levels fit several games that read them differently: {} (first at {}) is {}; choose with `game=`: "
      "{}, "
      "or generic for tiles without roles",
      quote_symbol(disputed->symbol), disputed->first_location, join(readings), join(names));
}

/// For each argument, the alphabets of one family that know it in full. Empty unless just one family has
/// them.
std::map<std::size_t, Games> find_alphabets_by_argument(
    const std::map<std::size_t, SymbolHistogram>& histograms) {
  std::map<std::string, std::map<std::size_t, Games>> by_family;
  for (const auto& [argument, histogram] : histograms) {
    for (const GamePtr& game : list_fitting_games(histogram, 0)) {
      by_family[game->family][argument].push_back(game);
    }
  }
  std::erase_if(by_family, [&](const auto& family) { return family.second.size() < histograms.size(); });
  return by_family.size() == 1 ? by_family.begin()->second : std::map<std::size_t, Games>();
}

std::string explain_generic_game(const SymbolHistogram& histogram) {
  const GamePtr nearest = list_candidates(histogram, 100).front();
  const std::size_t unknown = count_unknown_cells(*nearest, histogram);
  const std::string note = "inferred the game generic, whose tiles have no roles";
  constexpr std::string_view kRemedy = "`levelscope draft` writes a game file for them";
  if (histogram.has_editor_ids())
    return format_text("{}: the maps have their own project's tiles; {}", note, kRemedy);
  if (4 * unknown > histogram.count_cells())
    return format_text("{}: no one built-in game knows these symbols; {}", note, kRemedy);
  if (const std::string misfit = find_misfit(*nearest, histogram); !misfit.empty())
    return format_text("{}: the nearest, {}, {}; name a game with `game=`, or {}", note, nearest->name,
                       misfit, kRemedy);
  if (unknown == 0) return format_text("{}; {}", note, kRemedy);
  const SymbolHistogram::SymbolCount* worst = nullptr;
  for (const SymbolHistogram::SymbolCount& symbol_count : histogram.get_counts()) {
    if (!nearest->find_kind(symbol_count.symbol) && (!worst || symbol_count.count > worst->count))
      worst = &symbol_count;
  }
  return format_text(
      "{}: the nearest, {}, lacks the symbols of {:.1f}% of the cells, such as {} (first at {}); "
      "`game=` {} reads them all the same",
      note, nearest->name, 100.0 * unknown / histogram.count_cells(), quote_symbol(worst->symbol),
      worst->first_location, nearest->name);
}

/// A game for each argument: one for all if there is one, else alphabets of one family.
std::map<std::size_t, GamePtr> infer_games(const std::map<std::size_t, SymbolHistogram>& histograms,
                                           const std::vector<std::string>& arguments,
                                           const Context& context) {
  SymbolHistogram joint;
  for (const auto& [argument, histogram] : histograms) joint.add(histogram);
  std::map<std::size_t, GamePtr> games;
  Games found = list_fitting_games(joint, 0);
  if (found.empty()) {
    found = list_fitting_games(joint, 1);
    const std::map<std::size_t, Games> alphabets = find_alphabets_by_argument(histograms);
    const bool all_agreed = std::ranges::none_of(alphabets, [&](const auto& entry) {
      return find_disputed_symbol(entry.second, histograms.at(entry.first)) != nullptr;
    });
    if (!alphabets.empty() && (all_agreed || found.empty())) {
      Diagnostics notes;
      for (const auto& [argument, choices] : alphabets) {
        games[argument] = find_agreed_game(choices, histograms.at(argument));
        notes.add("inferred the game " + games[argument]->name, arguments[argument]);
      }
      notes.send(context, "path");
      return games;
    }
  }
  const GamePtr game = found.empty() ? get_builtin_game("generic") : find_agreed_game(found, joint);
  context.log_message(found.empty() ? explain_generic_game(joint) : "inferred the game " + game->name);
  for (const auto& [argument, histogram] : histograms) games[argument] = game;
  return games;
}

/// The game with a void tile for the space between a world's rooms, where it has none and its file can take
/// one.
GamePtr add_void_tile(const GamePtr& game) {
  if (game->simulator_type != "grid" || (game->roles() & role::kVoid) != 0) return game;
  try {
    return parse_game(game->source + "\n[tiles.between_rooms]\nsymbols = [\"void\"]\nroles = [\"void\"]\n",
                      game->name + ".toml");
  } catch (const Error&) {
    return game;  // An alphabet, or [tiles] as an inline table.
  }
}

bool is_same_path(std::string_view first, std::string_view second) {
  return (std::filesystem::path(first) / "").lexically_normal() ==
         (std::filesystem::path(second) / "").lexically_normal();
}

}  // namespace

void note_unknown_symbols(const Game& game, const SymbolHistogram& histogram, const Context& context) {
  if (game.kinds.empty()) return;
  std::size_t unknown = 0;
  for (const SymbolHistogram::SymbolCount& symbol_count : histogram.get_counts()) {
    const Symbol& symbol = symbol_count.symbol;
    const bool is_marker = histogram.has("{") && histogram.has("}") && get_symbol_of_marker(game, symbol);
    if (game.find_kind(symbol) || get_symbol_of_color(game, symbol) || is_marker ||
        ++unknown > kMaxSymbolsNamed)
      continue;
    context.log_message(format_text("{} has no symbol {}: {}, first at {}; kept as a tile with no role",
                                    game.name, quote_symbol(symbol_count.symbol),
                                    format_count(symbol_count.count, "cell"), symbol_count.first_location));
  }
  if (unknown > kMaxSymbolsNamed) {
    context.log_message(format_text("{} lacks {} as well", game.name,
                                    format_count(unknown - kMaxSymbolsNamed, "more symbol")));
  }
}

std::optional<Symbol> get_symbol_of_marker(const Game& game, const Symbol& marker) {
  const auto find_symbol = [&](Roles role) -> std::optional<Symbol> {
    for (const TileKind& kind : game.kinds) {
      if ((kind.roles & role) != 0 && !kind.symbols.empty()) return kind.symbols.front();
    }
    return std::nullopt;
  };
  if ((marker != "{" && marker != "}") || game.find_kind("{") || game.find_kind("}") ||
      !find_symbol(role::kStart) || !find_symbol(role::kGoal))
    return std::nullopt;
  return find_symbol(marker == "{" ? role::kStart : role::kGoal);
}

std::optional<Symbol> get_symbol_of_color(const Game& game, const Symbol& color) {
  if (!is_color(color) || game.find_kind(color)) return std::nullopt;
  std::optional<Symbol> symbol;
  for (const TileKind& kind : game.kinds) {
    const auto [red, green, blue] = kind.color;
    if (kind.symbols.empty() || color != format_text("#{:02x}{:02x}{:02x}ff", red, green, blue)) continue;
    if (symbol) return std::nullopt;
    symbol = kind.symbols.front();
  }
  return symbol;
}

GameChoice::GameChoice(const ReadOptions& options, std::vector<std::string> arguments)
    : arguments_(std::move(arguments)) {
  std::map<std::string, GamePtr> loaded;  // So that a file named twice is one game.
  for (const GamePtr& game : options.own_games) loaded[game->name] = game;
  const auto load = [&](const std::string& name) {
    GamePtr& game = loaded[name];
    if (!game) game = load_game(name);
    return options.join_world ? game = add_void_tile(game) : game;
  };
  for (const std::string& value : options.games) {
    const std::size_t equals = value.rfind('=');
    std::error_code ignored;
    if (equals == std::string::npos || loaded.contains(value) ||
        std::filesystem::is_regular_file(value, ignored)) {
      plain_.push_back(load(value));
    } else {
      by_name_.emplace_back(value.substr(0, equals), load(value.substr(equals + 1)));
    }
  }
  if (plain_.size() > 1 && plain_.size() != arguments_.size()) {
    fail("{} for {}; give one `game=` for all, one for each path in order, or `game=` SET=GAME",
         format_count(plain_.size(), "game"), format_count(arguments_.size(), "path"));
  }
}

std::vector<GamePtr> GameChoice::list_named_games() const {
  Games games = plain_;
  for (const auto& [name, game] : by_name_) games.push_back(game);
  return games;
}

GamePtr GameChoice::find_named_game(const Directory& directory) const {
  GamePtr named = plain_.empty() ? directory.game : plain_[plain_.size() == 1 ? 0 : directory.argument];
  for (const auto& [name, game] : by_name_) {
    const std::string path = '/' + join(directory.parts, "/");
    const bool is_file = directory.origin == Directory::Origin::file;
    if (path.ends_with('/' + name) || (is_file && get_file_stem(path).ends_with('/' + name)) ||
        is_same_path(arguments_[directory.argument], name))
      named = game;
  }
  return named;
}

bool GameChoice::names_game_of_colors() const {
  return std::ranges::any_of(list_named_games(), [](const GamePtr& game) {
    return game->kinds.empty() || std::ranges::any_of(game->kinds, [](const TileKind& kind) {
             return std::ranges::any_of(kind.symbols, is_color);
           });
  });
}

std::vector<GamePtr> GameChoice::list_given_games(const std::vector<SetSymbols>& sets) const {
  Games games(sets.size());
  for (std::size_t set = 0; set < sets.size(); ++set) {
    games[set] = plain_.empty() ? sets[set].game : plain_[plain_.size() == 1 ? 0 : sets[set].argument];
  }
  for (const auto& [name, game] : by_name_) {
    std::vector<std::string> names;
    bool is_used = false;
    for (std::size_t set = 0; set < sets.size(); ++set) {
      names.push_back(sets[set].name);
      if (sets[set].name != name && !is_same_path(arguments_[sets[set].argument], name)) continue;
      games[set] = game;
      is_used = true;
    }
    if (!is_used) fail_unknown("set", name, names);
  }
  return games;
}

std::vector<GamePtr> GameChoice::resolve_games(const std::vector<SetSymbols>& sets,
                                               const Context& context) const {
  Games games = list_given_games(sets);
  std::map<std::size_t, SymbolHistogram> open;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    if (!games[set]) open[sets[set].argument].add(*sets[set].histogram);
  }
  const auto inferred =
      open.empty() ? std::map<std::size_t, GamePtr>() : infer_games(open, arguments_, context);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    if (!games[set]) games[set] = inferred.at(sets[set].argument);
  }
  return games;
}

}  // namespace levelscope::io

namespace levelscope {

GamePtr load_game(std::string_view name_or_path) {
  if (GamePtr game = find_builtin_game(name_or_path)) return game;
  const std::string name = to_lower_case(name_or_path);
  std::error_code ignored;
  const bool is_path = name.ends_with(".toml") || name.contains('/') ||
                       std::filesystem::is_regular_file(name_or_path, ignored);
  return is_path ? parse_game(read_file(name_or_path), name_or_path) : get_builtin_game(name_or_path);
}

}  // namespace levelscope
