// Levels as the bytes of files. Each format reads back as the same symbols.

#include "io/levels/encode_levels.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "io/formats/grid_builder.hpp"
#include "io/json_text.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/array.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope::io {
namespace {

using LevelPointers = std::span<const Level* const>;

std::optional<std::int32_t> id_of_symbol(const Symbol& symbol) {
  std::int32_t id = 0;
  std::from_chars(symbol.data(), symbol.data() + symbol.size(), id);
  return std::to_string(id) == symbol ? std::optional(id) : std::nullopt;
}

/// Whether every symbol that some cell has passes the test.
template <typename Test>
bool list_all_used_symbols(LevelPointers levels, Test test) {
  return std::ranges::all_of(levels, [&](const Level* level) {
    if (std::ranges::all_of(level->symbols, test)) return true;
    const std::vector<std::size_t> counts = count_symbols(*level);
    for (std::size_t index = 0; index < counts.size(); ++index) {
      if (counts[index] > 0 && !test(level->symbols[index])) return false;
    }
    return true;
  });
}

bool are_ids(LevelPointers levels) {
  return list_all_used_symbols(levels, [](const Symbol& symbol) { return id_of_symbol(symbol).has_value(); });
}

/// Turns a level's rows into bytes, given the bytes of each entry of its palette.
class RowSpeller {
 public:
  template <typename Spell>
  RowSpeller(const Level& level, Spell spell) : level_(level) {
    for (const Symbol& symbol : level.symbols) {
      std::string& spelling = spellings_.emplace_back(spell(symbol));
      Word& word = words_.emplace_back(Word{.size = spelling.size()});
      spelling.copy(word.start.data(), word.start.size());
      longest_ = std::max(longest_, spelling.size());
    }
  }

  void append(int row, std::string& out) const {
    const auto cells = std::span(level_.cells).subspan(level_.index(0, row), level_.width);
    if (longest_ > kWordBytes) {
      for (const std::uint16_t cell : cells) out += spellings_[cell];
      return;
    }
    // Copies of one size need no call; each next one overwrites what was too much.
    const std::size_t start = out.size();
    out.resize(start + cells.size() * longest_ + kWordBytes);
    char* next = &out[start];
    const Word* words = words_.data();
    for (const std::uint16_t cell : cells) {
      const Word word = words[cell];
      std::memcpy(next, word.start.data(), kWordBytes);
      next += word.size;
    }
    out.resize(next - out.data());
  }

 private:
  static constexpr std::size_t kWordBytes = 8;
  struct Word {
    std::array<char, kWordBytes> start{};
    std::size_t size = 0;
  };

  const Level& level_;
  std::vector<std::string> spellings_;
  std::vector<Word> words_;
  std::size_t longest_ = 0;
};

/// Writes what `append(index, out)` gives for each level, holding only a little of it at a time.
template <typename Append>
void write_each(LevelPointers levels, AtomicFile& file, Append append) {
  std::string out;
  for (std::size_t index = 0; index < levels.size(); ++index) {
    append(index, out);
    if (out.size() < kMebibyte / 4 && index + 1 < levels.size()) continue;
    file.write(out);
    out.clear();
  }
}

void write_text(LevelPointers levels, AtomicFile& file) {
  write_each(levels, file, [&](std::size_t index, std::string& out) {
    if (!fits_in_text(*levels[index])) {
      fail(
          "{} has symbols of several characters, which text cannot hold; choose the format json, npy or tmx, "
          "or another alphabet",
          levels[index]->name);
    }
    if (levels.size() > 1) out += format_text("{}; {}\n", index > 0 ? "\n" : "", index + 1);
    out += to_text(*levels[index]);
  });
}

void write_json(LevelPointers levels, AtomicFile& file) {
  const bool as_numbers = are_ids(levels);
  const auto spell = [&](const Symbol& symbol) {
    std::string text = as_numbers ? symbol : "";
    if (!as_numbers) append_json_text(text, symbol);
    return text + ',';
  };
  write_each(levels, file, [&](std::size_t index, std::string& out) {
    const RowSpeller speller(*levels[index], spell);
    out += index > 0 ? ",\n[" : levels.size() > 1 ? "[[" : "[";
    for (int row = 0; row < levels[index]->height; ++row) {
      out += row == 0 ? "\n  [" : ",\n  [";
      speller.append(row, out);
      out.back() = ']';
    }
    out += "\n]";
    if (index + 1 == levels.size()) out += levels.size() > 1 ? "]\n" : "\n";
  });
}

/// Ids become int32, and other symbols NumPy's strings.
void write_array(LevelPointers levels, AtomicFile& file) {
  const Level& first = *levels.front();
  const bool as_numbers = are_ids(levels);
  std::size_t length = 1;
  for (const Level* level : levels) {
    if (level->width != first.width || level->height != first.height) {
      fail("{} and {} differ in size, so one array cannot hold both; write a directory", first.name,
           level->name);
    }
    for (const Symbol& symbol : level->symbols)
      length = as_numbers ? 1 : std::max(length, utf8::utf8to32(symbol).size());
  }
  std::vector<std::size_t> shape{static_cast<std::size_t>(first.height),
                                 static_cast<std::size_t>(first.width)};
  if (levels.size() > 1) shape.insert(shape.begin(), levels.size());
  const auto spell = [&](const Symbol& symbol) {
    std::u32string element =
        as_numbers ? std::u32string(1, id_of_symbol(symbol).value_or(0)) : utf8::utf8to32(symbol);
    element.resize(length);
    return std::string(reinterpret_cast<const char*>(element.data()), 4 * length);
  };
  write_each(levels, file, [&](std::size_t index, std::string& out) {
    if (index == 0)
      out = make_npy_header({.kind = as_numbers ? 'i' : 'U', .size = static_cast<int>(4 * length)}, shape);
    const RowSpeller speller(*levels[index], spell);
    for (int row = 0; row < first.height; ++row) speller.append(row, out);
  });
}

/// Global ids by symbol. Without a game, ids stay as they are. Else the game's symbols come first, so that
/// all of its maps number them alike.
std::map<Symbol, std::int32_t> number_tiles(const Level& level, const Game& game, bool keep_ids) {
  std::map<Symbol, std::int32_t> gids;
  for (const TileKind& kind : game.kinds) {
    for (const Symbol& symbol : kind.symbols) gids.emplace(symbol, gids.size() + 1);
  }
  const std::vector<std::size_t> counts = count_symbols(level);
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const Symbol& symbol = level.symbols[index];
    if (counts[index] > 0) gids.emplace(symbol, keep_ids ? *id_of_symbol(symbol) : gids.size() + 1);
  }
  return gids;
}

void describe_tiles(const std::map<Symbol, std::int32_t>& gids, const Game& game, pugi::xml_node tile_set) {
  std::map<std::int32_t, Symbol> symbols;
  for (const auto& [symbol, gid] : gids) symbols[gid] = symbol;
  for (const auto& [gid, symbol] : symbols) {
    pugi::xml_node tile = tile_set.append_child("tile");
    tile.append_attribute("id") = gid - 1;
    if (const auto kind = game.find_kind(symbol))
      tile.append_attribute("type") = game.kinds[*kind].name.c_str();
    pugi::xml_node property = tile.append_child("properties").append_child("property");
    property.append_attribute("name") = "symbol";
    property.append_attribute("value") = symbol.c_str();
  }
}

void write_tmx(LevelPointers levels, const Game& game, AtomicFile& file) {
  if (levels.size() > 1)
    fail("a TMX file holds one level, and there are {}; write a directory", levels.size());
  const Level& level = *levels.front();
  const bool keep_ids = game.kinds.empty() && list_all_used_symbols(levels, [](const Symbol& symbol) {
                          const std::int32_t id = id_of_symbol(symbol).value_or(-1);
                          return id >= 0 && id < 1 << 28;
                        });
  const std::map<Symbol, std::int32_t> gids = number_tiles(level, game, keep_ids);

  pugi::xml_document document;
  const auto add = [](pugi::xml_node parent, const char* name,
                      std::initializer_list<std::pair<const char*, std::string>> attributes) {
    pugi::xml_node node = parent.append_child(name);
    for (const auto& [key, value] : attributes) node.append_attribute(key) = value.c_str();
    return node;
  };
  const std::string width = std::to_string(level.width);
  const std::string height = std::to_string(level.height);
  const std::int32_t tiles =
      std::ranges::max_element(gids, {}, [](const auto& entry) { return entry.second; })->second;
  const pugi::xml_node map = add(document, "map",
                                 {{"version", "1.10"},
                                  {"orientation", "orthogonal"},
                                  {"renderorder", "right-down"},
                                  {"width", width},
                                  {"height", height},
                                  {"tilewidth", "16"},
                                  {"tileheight", "16"},
                                  {"infinite", "0"},
                                  {"nextlayerid", "2"},
                                  {"nextobjectid", "1"}});
  const pugi::xml_node tile_set = add(map, "tileset",
                                      {{"firstgid", "1"},
                                       {"name", game.name},
                                       {"tilewidth", "16"},
                                       {"tileheight", "16"},
                                       {"tilecount", std::to_string(tiles)},
                                       {"columns", "0"}});
  if (!keep_ids) describe_tiles(gids, game, tile_set);

  const RowSpeller speller(level, [&](const Symbol& symbol) {
    return std::to_string(gids.contains(symbol) ? gids.at(symbol) : 0) + ',';
  });
  std::string cells;
  for (int row = 0; row < level.height; ++row) speller.append(row, cells += '\n');
  cells.back() = '\n';
  const pugi::xml_node layer =
      add(map, "layer", {{"id", "1"}, {"name", "Tiles"}, {"width", width}, {"height", height}});
  add(layer, "data", {{"encoding", "csv"}}).text() = cells.c_str();
  std::ostringstream text;
  document.save(text, " ");
  file.write(text.view());
}

}  // namespace

bool fits_in_text(const Level& level) {
  const Level* const pointer = &level;
  return list_all_used_symbols({&pointer, 1}, [](const Symbol& symbol) {
    return count_characters(symbol) == 1 && symbol != "\n" && symbol != "\r";
  });
}

void write_level_file(const std::filesystem::path& path, std::span<const Level* const> levels,
                      const Game& game, LevelFormat format) {
  if (levels.empty()) fail("there are no levels to write");
  AtomicFile file(path);
  switch (format) {
    case LevelFormat::text:
      write_text(levels, file);
      break;
    case LevelFormat::json:
      write_json(levels, file);
      break;
    case LevelFormat::npy:
      write_array(levels, file);
      break;
    case LevelFormat::tmx:
      write_tmx(levels, game, file);
      break;
  }
  file.commit();
}

}  // namespace levelscope::io
