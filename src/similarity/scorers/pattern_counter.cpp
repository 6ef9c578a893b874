#include "similarity/scorers/pattern_counter.hpp"

#include <algorithm>
#include <charconv>

#include "levelscope/core/error.hpp"
#include "levelscope/similarity/pair_batches.hpp"

namespace levelscope {
namespace {

/// One level's patterns in numbers of its own: strips of palette entries, and patterns of those strips.
struct OwnPatterns {
  SequenceIds strips;
  SequenceIds patterns;
  std::vector<std::uint32_t> counts;
};

OwnPatterns own_tiles(const Level& level) {
  OwnPatterns own;
  const std::vector<std::size_t> counts = count_symbols(level);
  for (std::uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] == 0) continue;
    const std::uint32_t strip = own.strips.add({&symbol, 1});
    own.patterns.add({&strip, 1});
    own.counts.push_back(counts[symbol]);
  }
  return own;
}

/// Levels are mostly runs of like tiles, so both passes look a window up only if it differs from the last.
OwnPatterns own_patterns(const Level& level, Window window) {
  OwnPatterns own;
  std::vector<std::uint32_t> strip(window.rows);
  std::vector<std::uint32_t> strip_ids(level.width);
  std::vector<std::uint16_t> differs(level.width);
  for (int top = 0; top + window.rows <= level.height; ++top) {
    std::ranges::fill(differs, 0);
    for (int row = top; row < top + window.rows; ++row) {
      const std::uint16_t* cells = &level.cells[level.index(0, row)];
      for (int column = 1; column < level.width; ++column)
        differs[column] |= cells[column] ^ cells[column - 1];
    }
    int run = 0;  // How many strips in a row have repeated the one before.
    std::uint32_t pattern = 0;
    for (int column = 0; column < level.width; ++column) {
      if (column > 0 && differs[column] == 0) {
        strip_ids[column] = strip_ids[column - 1];
        ++run;
      } else {
        for (int row = 0; row < window.rows; ++row) strip[row] = level.cells[level.index(column, top + row)];
        strip_ids[column] = own.strips.add(strip);
        run = 0;
      }
      if (column + 1 < window.columns) continue;
      if (run < window.columns) {
        pattern = own.patterns.add(std::span(strip_ids).subspan(column + 1 - window.columns, window.columns));
        if (pattern == own.counts.size()) own.counts.push_back(0);
      }
      ++own.counts[pattern];
    }
  }
  return own;
}

/// Void is not content, so the patterns that touch it get the count 0.
void exclude_void_patterns(const LevelRef& ref, OwnPatterns& own) {
  if ((ref.game().roles() & role::kVoid) == 0) return;
  const auto is_void = [&](std::uint32_t symbol) {
    return (ref.game().get_roles(ref.level->symbols[symbol]) & role::kVoid) != 0;
  };
  const auto has_void = [&](std::uint32_t strip) {
    return std::ranges::any_of(own.strips.at(strip), is_void);
  };
  for (std::uint32_t pattern = 0; pattern < own.counts.size(); ++pattern) {
    if (std::ranges::any_of(own.patterns.at(pattern), has_void)) own.counts[pattern] = 0;
  }
}

/// Two symbols may spell one kind, so patterns that differed within the level may now share a number.
/// `positions` is scratch space by pattern number, whose stale entries do no harm.
PatternCounts merged_counts(std::span<const std::uint32_t> ids, std::span<const std::uint32_t> counts,
                            std::vector<std::uint32_t>& positions) {
  PatternCounts merged;
  merged.ids.reserve(ids.size());
  merged.counts.reserve(ids.size());
  for (std::size_t own = 0; own < ids.size(); ++own) {
    if (counts[own] == 0) continue;
    std::uint32_t& position = positions[ids[own]];
    if (position >= merged.ids.size() || merged.ids[position] != ids[own]) {
      position = merged.ids.size();
      merged.ids.push_back(ids[own]);
      merged.counts.push_back(0);
    }
    merged.counts[position] += counts[own];
    merged.total += counts[own];
  }
  return merged;
}

}  // namespace

Window parse_window(std::string_view text) {
  const auto side = [&](std::string_view digits) {
    int value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || value < 1) {
      fail("'{}' is no size of pattern; give rows and columns of 1 or more, such as 3x3 or 2x4", text);
    }
    return value;
  };
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return {side(text), side(text)};
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

PatternCounter::PatternCounter(Window window, bool skips_void) : window_(window), skips_void_(skips_void) {
  if (window.rows < 1 || window.columns < 1) {
    fail("a pattern cannot be {}x{}; give rows and columns of 1 or more", window.rows, window.columns);
  }
}

std::vector<PatternCounts> PatternCounter::count(std::span<const LevelRef> levels, const Context& context) {
  std::vector<PatternCounts> all(levels.size());
  study_then_merge(
      levels, context,
      [&](std::size_t index) {
        const Level& level = *levels[index].level;
        if (!fits(level)) return OwnPatterns{};
        OwnPatterns own =
            window_.rows == 1 && window_.columns == 1 ? own_tiles(level) : own_patterns(level, window_);
        if (skips_void_) exclude_void_patterns(levels[index], own);
        return own;
      },
      [&](std::size_t index, const OwnPatterns& own) {
        const auto ids =
            patterns_.merge(own.patterns, strips_.merge(own.strips, tiles_.palette(levels[index])));
        positions_.resize(size());
        all[index] = merged_counts(ids, own.counts, positions_);
      });
  return all;
}

}  // namespace levelscope
