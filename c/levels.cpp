#include <span>
#include <unordered_map>

#include "boundary.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::c {
namespace {

/// `symbol_of` spells each distinct value of the buffer.
template <typename Value, typename Speller>
Level make_level_from_buffer(const Value* cells, int width, int height, const Speller& symbol_of) {
  if (width < 1 || height < 1 || static_cast<std::size_t>(width) * height > kMaxLevelCells) {
    fail("the level is {} wide and {} high; it must have 1 to {} cells", width, height, kMaxLevelCells);
  }
  Level level{.name = "level", .width = width, .height = height};
  level.cells.reserve(level.index(0, height));
  std::unordered_map<Value, std::uint16_t> entries;
  for (const Value value : std::span(required(cells, "cells"), level.index(0, height))) {
    const auto [entry, is_new] = entries.try_emplace(value, level.symbols.size());
    if (is_new) level.symbols.push_back(symbol_of(value));
    if (entries.size() > kMaxLevelSymbols) fail("the level has more than {} kinds of tile", kMaxLevelSymbols);
    level.cells.push_back(entry->second);
  }
  const std::vector<Symbol> symbols = level.symbols;
  return replace_symbols(std::move(level), symbols);  // Two ids may share a symbol.
}

Level make_level_from_lines(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<std::string> rows;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!line.empty() || !rows.empty()) rows.emplace_back(line);
  }
  while (!rows.empty() && rows.back().empty()) rows.pop_back();
  return make_level_from_rows(rows);
}

/// There is nowhere to send a note, and a tile without roles would be played as empty space, unseen.
LevelscopeLevel checked_level(const LevelscopeGame* handle, Level level) {
  const GamePtr& game = required(handle, "game")->game;
  for (std::size_t entry = 0; entry < level.symbols.size() && !game->kinds.empty(); ++entry) {
    if (game->find_kind(level.symbols[entry])) continue;
    const auto first = std::ranges::find(level.cells, entry) - level.cells.begin();
    fail("{} has no symbol '{}', first at column {} of row {}, counted from 0", game->name,
         level.symbols[entry], first % level.width, first / level.width);
  }
  return {game, std::move(level), handle->simulator};
}

}  // namespace
}  // namespace levelscope::c

using namespace levelscope;
using namespace levelscope::c;

const char* levelscope_version() { return LEVELSCOPE_VERSION; }

int32_t levelscope_game_builtin(const char* name, LevelscopeGame** game, LevelscopeText* error) {
  return create(game, error,
                [&] { return LevelscopeGame{get_builtin_game(to_lower_case(required(name, "name")))}; });
}

int32_t levelscope_game_parse(const char* toml, LevelscopeGame** game, LevelscopeText* error) {
  return create(game, error, [&] { return LevelscopeGame{parse_game(required(toml, "toml"), "game")}; });
}

void levelscope_game_free(LevelscopeGame* game) { delete game; }

int32_t levelscope_level_from_bytes(const LevelscopeGame* game, const uint8_t* cells, int32_t width,
                                    int32_t height, LevelscopeLevel** level, LevelscopeText* error) {
  const auto symbol_of = [](std::uint8_t byte) {
    if (byte < ' ' || byte > '~')
      fail("the byte {} is no ASCII symbol; for numbers use levelscope_level_from_ids", byte);
    return Symbol(1, static_cast<char>(byte));
  };
  return create(level, error,
                [&] { return checked_level(game, make_level_from_buffer(cells, width, height, symbol_of)); });
}

int32_t levelscope_level_from_ids(const LevelscopeGame* game, const int32_t* cells, int32_t width,
                                  int32_t height, const char* symbols, LevelscopeLevel** level,
                                  LevelscopeText* error) {
  return create(level, error, [&] {
    const std::vector<std::string_view> legend = characters(symbols != nullptr ? symbols : "");
    const auto symbol_of = [&](std::int32_t id) {
      if (symbols == nullptr) return std::to_string(id);
      if (id < 0 || id >= std::ssize(legend))
        fail("a cell holds the id {}, but symbols has {}", id, format_count(legend.size(), "character"));
      return Symbol(legend[id]);
    };
    return checked_level(game, make_level_from_buffer(cells, width, height, symbol_of));
  });
}

int32_t levelscope_level_from_text(const LevelscopeGame* game, const char* text, LevelscopeLevel** level,
                                   LevelscopeText* error) {
  return create(level, error,
                [&] { return checked_level(game, make_level_from_lines(required(text, "text"))); });
}

void levelscope_level_free(LevelscopeLevel* level) { delete level; }
