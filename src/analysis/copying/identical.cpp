#include "analysis/copying/identical.hpp"

#include <algorithm>
#include <bit>

#include "levelscope/analysis/duplicates.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"

namespace levelscope {
namespace copying {
namespace {

std::vector<std::uint64_t> hash_levels(std::span<const LevelRef> levels,
                                       const std::vector<CodedPalette>& palettes, const Context& context) {
  std::vector<std::uint64_t> hashes(levels.size());
  parallel_for(context, levels.size(), [&](std::size_t index) {
    const std::vector<std::uint16_t>& cells = levels[index].level->cells;
    const std::uint32_t* codes = palettes[index].data();
    std::uint64_t hash = mix_bits(levels[index].level->width);
    const auto add_word = [&](std::uint64_t word) {
      hash = (std::rotl(hash, 23) + word) * 0x9e3779b97f4a7c15;
    };
    std::size_t cell = 0;
    for (; cell + 4 <= cells.size(); cell += 4) {
      add_word(codes[cells[cell]] + (std::uint64_t{codes[cells[cell + 1]]} << 16) +
               (std::uint64_t{codes[cells[cell + 2]]} << 32) + (std::uint64_t{codes[cells[cell + 3]]} << 48));
    }
    for (; cell < cells.size(); ++cell) add_word(codes[cells[cell]]);
    hashes[index] = hash;
  });
  return hashes;
}

}  // namespace

IdenticalIndex::IdenticalIndex(std::span<const LevelRef> levels, const Context& context)
    : levels_(std::from_range, levels), palettes_(codes_.palettes(levels)), by_hash_(levels.size()) {
  const std::vector<std::uint64_t> hashes = hash_levels(levels, palettes_, context);
  for (std::size_t index = 0; index < levels.size(); ++index) {
    first_identical.push_back(
        find_level(*levels[index].level, palettes_[index], hashes[index]).value_or(index));
    if (first_identical.back() != index) continue;
    by_hash_.emplace(hashes[index], index);
    distinct_levels.push_back(index);
  }
}

std::optional<std::size_t> IdenticalIndex::find_level(const Level& level, const CodedPalette& palette,
                                                      std::uint64_t hash) const {
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    const Level& other = *levels_[entry->second].level;
    const CodedPalette& other_palette = palettes_[entry->second];
    const auto is_same_tile = [&](std::uint16_t a, std::uint16_t b) {
      return palette[a] == other_palette[b];
    };
    if (level.width == other.width && ((palette == other_palette && level.cells == other.cells) ||
                                       std::ranges::equal(level.cells, other.cells, is_same_tile))) {
      return entry->second;
    }
  }
  return std::nullopt;
}

std::vector<std::optional<std::size_t>> IdenticalIndex::find_levels(std::span<const LevelRef> levels,
                                                                    const Context& context) {
  const std::vector<CodedPalette> palettes = codes_.palettes(levels);
  const std::vector<std::uint64_t> hashes = hash_levels(levels, palettes, context);
  std::vector<std::optional<std::size_t>> found(levels.size());
  for (std::size_t index = 0; index < levels.size(); ++index)
    found[index] = find_level(*levels[index].level, palettes[index], hashes[index]);
  return found;
}

}  // namespace copying

std::vector<std::size_t> find_first_identical(std::span<const LevelRef> levels, const Context& context) {
  return copying::IdenticalIndex(levels, context).first_identical;
}

}  // namespace levelscope
