#include "levelscope/game/game.hpp"

#include <algorithm>
#include <charconv>

#include "game/game_parts.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/random.hpp"

namespace levelscope {
namespace {

/// A spelling that `to` reads as no tile, for a symbol that meant nothing where it came from.
Symbol make_unknown_symbol(const Symbol& symbol, const Game& to) {
  if (!to.find_kind(symbol)) return symbol;
  if (symbol.size() > 1 || symbol[0] <= ' ') return "\uFFFD";
  // Its full-width twin still looks like it, and keeps unknown symbols apart from each other.
  const int code = 0xFEE0 + symbol[0];
  return {'\xEF', static_cast<char>(0x80 | ((code >> 6) & 0x3F)), static_cast<char>(0x80 | (code & 0x3F))};
}

/// Follows fallbacks, which the reader has checked to end. Null if the game can spell none of them.
const Symbol* find_nearest_spelling(int kind, const Game& game) {
  while (game.kinds[kind].symbols.empty()) {
    const auto fallback = game.find_kind_by_name(game.kinds[kind].fallback);
    if (!fallback) return nullptr;
    kind = *fallback;
  }
  return &game.kinds[kind].symbols.front();
}

}  // namespace

SymbolIndex::SymbolIndex(const std::vector<TileKind>& kinds) {
  by_byte.fill(kNone);
  for (int kind = 0; kind < std::ssize(kinds); ++kind) {
    for (const Symbol& symbol : kinds[kind].symbols) {
      if (symbol.size() == 1) {
        by_byte[static_cast<unsigned char>(symbol[0])] = kind;
      } else {
        by_text.emplace(symbol, kind);
        // The image reader spells every fully transparent pixel the same.
        if (symbol.size() == 9 && symbol.ends_with("00") && parse_color(symbol))
          by_text.emplace("#00000000", kind);
      }
    }
  }
}

std::optional<Color> parse_color(std::string_view text) {
  if ((text.size() != 7 && text.size() != 9) || text[0] != '#') return std::nullopt;
  std::uint32_t bits = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, bits, 16).ptr != end) return std::nullopt;
  if (text.size() == 9) bits >>= 8;
  return Color{static_cast<std::uint8_t>(bits >> 16), static_cast<std::uint8_t>(bits >> 8),
               static_cast<std::uint8_t>(bits)};
}

Color compute_color_from_symbol(std::string_view symbol) {
  if (const auto spelled = parse_color(symbol)) return *spelled;
  // By wide custom these are open space and wall, and an image reads better if they look it.
  if (symbol == " " || symbol == "0") return {0xf7, 0xf7, 0xf4};
  if (symbol == "-") return {0xdc, 0xec, 0xf7};
  if (symbol == ".") return {0xe9, 0xe4, 0xd8};
  if (symbol == "#") return {0x45, 0x4b, 0x57};
  if (symbol == "X") return {0x7a, 0x5c, 0x44};
  std::uint64_t hash = 0;
  for (const char byte : symbol) hash = mix_bits(hash + static_cast<unsigned char>(byte));
  const auto channel = [&](int shift) { return static_cast<std::uint8_t>(32 + (hash >> shift) % 192); };
  return {channel(0), channel(16), channel(32)};
}

std::vector<std::string> get_role_names(Roles roles) {
  std::vector<std::string> names;
  for (std::size_t bit = 0; bit < kRoleNames.size(); ++bit) {
    if ((roles >> bit & 1U) != 0) names.emplace_back(kRoleNames[bit]);
  }
  return names;
}

std::optional<int> Game::find_kind_by_name(std::string_view kind_name) const {
  const auto found = std::ranges::find(kinds, kind_name, &TileKind::name);
  if (found == kinds.end()) return std::nullopt;
  return static_cast<int>(found - kinds.begin());
}

std::optional<int> Game::find_kind(std::string_view symbol) const {
  if (!index) return std::nullopt;
  if (symbol.size() == 1) {
    const int kind = index->by_byte[static_cast<unsigned char>(symbol[0])];
    return kind == SymbolIndex::kNone ? std::nullopt : std::optional(kind);
  }
  auto found = index->by_text.find(symbol);
  if (found == index->by_text.end()) {
    // Keyboards differ in whether they put this variation selector after an emoji.
    constexpr std::string_view kSelector = "\uFE0F";
    found = index->by_text.find(symbol.ends_with(kSelector)
                                    ? std::string(symbol.substr(0, symbol.size() - kSelector.size()))
                                    : std::string(symbol).append(kSelector));
  }
  return found == index->by_text.end() ? std::nullopt : std::optional(found->second);
}

Roles Game::get_roles(std::string_view symbol) const {
  const auto kind = find_kind(symbol);
  return kind ? kinds[*kind].roles : 0;
}

Color Game::get_color(std::string_view symbol) const {
  const auto kind = find_kind(symbol);
  return kind ? kinds[*kind].color : compute_color_from_symbol(symbol);
}

Roles Game::roles() const {
  Roles all = 0;
  for (const TileKind& kind : kinds) all |= kind.roles;
  return all;
}

Level translate(const Level& level, const Game& from, const Game& to) {
  if (&from == &to || from.source == to.source) return level;
  if (from.family != to.family || from.kinds.size() != to.kinds.size()) {
    fail("{} and {} are different games, so levels of one cannot be written in the other's symbols",
         from.name, to.name);
  }
  std::vector<Symbol> replacements;
  replacements.reserve(level.symbols.size());
  for (const Symbol& symbol : level.symbols) {
    const auto kind = from.find_kind(symbol);
    const Symbol* spelling = kind ? find_nearest_spelling(*kind, to) : nullptr;
    if (kind && spelling == nullptr && count_symbols(level)[replacements.size()] > 0) {
      fail("{}: {} has no symbol for the tile {} ('{}'); choose an alphabet that has one", level.name,
           to.name, from.kinds[*kind].name, symbol);
    }
    replacements.push_back(spelling != nullptr ? *spelling : make_unknown_symbol(symbol, to));
  }
  return replace_symbols(level, replacements);
}

KindGrid make_kind_grid(const Level& level, const Game& game) {
  KindGrid grid{.width = level.width, .height = level.height};
  grid.roles.reserve(game.kinds.size());
  for (const TileKind& kind : game.kinds) grid.roles.push_back(kind.roles);

  std::vector<std::uint16_t> kind_by_symbol;
  kind_by_symbol.reserve(level.symbols.size());
  for (const Symbol& symbol : level.symbols) {
    const auto kind = game.find_kind(symbol);
    kind_by_symbol.push_back(static_cast<std::uint16_t>(kind ? *kind : grid.roles.size()));
    if (!kind) grid.roles.push_back(0);
  }
  if (grid.roles.size() > kMaxLevelSymbols) {
    fail("{}: the level and {} have over {} kinds of tile between them; read it as the game generic",
         level.name, game.name, kMaxLevelSymbols);
  }
  grid.cells.resize(level.cells.size());
  std::ranges::transform(level.cells, grid.cells.begin(),
                         [kinds = kind_by_symbol.data()](std::uint16_t symbol) { return kinds[symbol]; });
  return grid;
}

}  // namespace levelscope
