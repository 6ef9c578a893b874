#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {

/// A code for each entry of a level's palette.
using CodedPalette = std::vector<std::uint32_t>;

/// Numbers tiles from 0 so that levels compare: one code for each kind of a family, whatever the alphabet,
/// and one for each symbol that a level's game lacks.
class TileCodes {
 public:
  CodedPalette palette(const LevelRef& level);
  std::vector<CodedPalette> palettes(std::span<const LevelRef> levels);
  /// The number of codes given out.
  [[nodiscard]] std::size_t size() const { return by_kind_.size() + by_symbol_.size(); }

 private:
  const std::vector<std::uint32_t>& codes_of_kinds(const GamePtr& game);

  std::map<std::pair<std::string, std::string>, std::uint32_t> by_kind_;  ///< By family and name.
  std::unordered_map<Symbol, std::uint32_t> by_symbol_;
  std::map<GamePtr, std::vector<std::uint32_t>> by_game_;
};

/// The level's cells as codes, row by row.
std::vector<std::uint32_t> coded_cells(const Level& level, const CodedPalette& palette);

}  // namespace levelscope
