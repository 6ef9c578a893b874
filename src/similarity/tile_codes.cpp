#include "levelscope/similarity/tile_codes.hpp"

#include <algorithm>

namespace levelscope {

const std::vector<std::uint32_t>& TileCodes::codes_of_kinds(const GamePtr& game) {
  const auto [entry, is_new] = by_game_.try_emplace(game);
  if (is_new) {
    for (const TileKind& kind : game->kinds) {
      entry->second.push_back(by_kind_.try_emplace({game->family, kind.name}, size()).first->second);
    }
  }
  return entry->second;
}

CodedPalette TileCodes::palette(const LevelRef& level) {
  const std::vector<std::uint32_t>& kinds = codes_of_kinds(level.set->game);
  CodedPalette codes;
  codes.reserve(level.level->symbols.size());
  for (const Symbol& symbol : level.level->symbols) {
    const auto kind = level.game().find_kind(symbol);
    codes.push_back(kind ? kinds[*kind] : by_symbol_.try_emplace(symbol, size()).first->second);
  }
  return codes;
}

std::vector<CodedPalette> TileCodes::palettes(std::span<const LevelRef> levels) {
  std::vector<CodedPalette> all;
  all.reserve(levels.size());
  for (const LevelRef& level : levels) all.push_back(palette(level));
  return all;
}

std::vector<std::uint32_t> coded_cells(const Level& level, const CodedPalette& palette) {
  std::vector<std::uint32_t> codes(level.cells.size());
  std::ranges::transform(level.cells, codes.begin(),
                         [table = palette.data()](std::uint16_t symbol) { return table[symbol]; });
  return codes;
}

}  // namespace levelscope
