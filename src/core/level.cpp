#include "levelscope/core/level.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

/// Fills a level's palette. The symbols that it is given must outlive it.
class PaletteFiller {
 public:
  explicit PaletteFiller(Level& level) : level_(level) {}

  std::uint16_t get_index(std::string_view symbol) {
    const auto [entry, is_new] = indices_.try_emplace(symbol, level_.symbols.size());
    if (is_new) {
      if (level_.symbols.size() == kMaxLevelSymbols) {
        fail("{}: more than {}, which is the limit", level_.name,
             format_count(kMaxLevelSymbols, "distinct symbol"));
      }
      level_.symbols.emplace_back(symbol);
    }
    return entry->second;
  }

 private:
  Level& level_;
  std::unordered_map<std::string_view, std::uint16_t> indices_;
};

}  // namespace

Level make_level_from_rows(const std::vector<std::string>& rows, std::string name) {
  Level level{.name = std::move(name), .height = static_cast<int>(rows.size())};
  if (rows.empty() || rows.front().empty()) fail("{}: a level needs at least one cell", level.name);
  PaletteFiller palette(level);
  for (int row = 0; row < level.height; ++row) {
    const std::vector<std::string_view> symbols = characters(rows[row]);
    if (row == 0) level.width = static_cast<int>(symbols.size());
    if (std::ssize(symbols) != level.width) {
      fail("{}: row {} has {} but the first has {}; make the rows equally long", level.name, row + 1,
           format_count(symbols.size(), "cell"), level.width);
    }
    for (const std::string_view symbol : symbols) level.cells.push_back(palette.get_index(symbol));
  }
  return level;
}

std::string to_text(const Level& level) {
  std::string text;
  if (std::ranges::all_of(level.symbols, [](const Symbol& symbol) { return symbol.size() == 1; })) {
    const std::string letters = join(level.symbols, "");
    text.assign(level.cells.size() + level.height, '\n');
    const char* letter_of = letters.data();
    for (int row = 0, width = level.width; row < level.height; ++row) {
      const std::uint16_t* cells = &level.cells[level.index(0, row)];
      char* line = &text[level.index(0, row) + row];
      for (int column = 0; column < width; ++column) line[column] = letter_of[cells[column]];
    }
    return text;
  }
  for (int row = 0; row < level.height; ++row) {
    for (int column = 0; column < level.width; ++column) text += level.at(column, row);
    text += '\n';
  }
  return text;
}

std::vector<std::size_t> count_symbols(const Level& level) {
  return count_values(level.cells, level.symbols.size());
}

std::vector<std::size_t> count_values(const std::vector<std::uint16_t>& cells, std::size_t values) {
  std::vector<std::size_t> counts(values);
  // Levels are mostly long runs, where adding to one counter cell by cell would wait on the previous
  // addition.
  constexpr std::size_t kRun = 8;
  std::size_t next = 0;
  for (; next + kRun < cells.size(); next += kRun) {
    if (std::memcmp(&cells[next], &cells[next + 1], kRun * sizeof(std::uint16_t)) == 0) {
      counts[cells[next]] += kRun;
    } else {
      for (std::size_t offset = 0; offset < kRun; ++offset) ++counts[cells[next + offset]];
    }
  }
  for (; next < cells.size(); ++next) ++counts[cells[next]];
  return counts;
}

Level replace_symbols(Level level, const std::vector<Symbol>& replacements) {
  level.symbols.clear();
  PaletteFiller palette(level);
  std::vector<std::uint16_t> new_index(replacements.size());
  std::ranges::transform(replacements, new_index.begin(),
                         [&](const Symbol& symbol) { return palette.get_index(symbol); });
  if (level.symbols.size() < replacements.size()) {
    for (std::uint16_t& cell : level.cells) cell = new_index[cell];
  }
  return level;
}

Level crop(const Level& level, Cell corner, int width, int height) {
  Level part{.name = level.name,
             .width = width,
             .height = height,
             .fields = level.fields,
             .is_staggered = level.is_staggered};
  part.cells.reserve(static_cast<std::size_t>(width) * height);
  // The part gets only the symbols that it uses, since a map's palette may be far larger than a room.
  std::vector<int> new_index(level.symbols.size(), -1);
  for (int row = corner.row; row < corner.row + height; ++row) {
    for (int column = corner.column; column < corner.column + width; ++column) {
      int& index = new_index[level.cells[level.index(column, row)]];
      if (index < 0) {
        index = static_cast<int>(part.symbols.size());
        part.symbols.push_back(level.at(column, row));
      }
      part.cells.push_back(index);
    }
    const std::size_t row_start = level.index(corner.column, row);
    for (auto cell = std::ranges::lower_bound(level.padded_cells, row_start);
         cell != level.padded_cells.end() && *cell < row_start + width; ++cell) {
      part.padded_cells.push_back(part.index(*cell - row_start, row - corner.row));
    }
  }
  return part;
}

Level transpose_level(Level level) {
  const std::size_t width = level.width;
  const std::size_t height = level.height;
  std::vector<std::uint16_t> cells(level.cells.size());
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t column = 0; column < width; ++column)
      cells[column * height + row] = level.cells[row * width + column];
  }
  level.cells = std::move(cells);
  for (std::uint32_t& cell : level.padded_cells) cell = cell % width * height + cell / width;
  std::ranges::sort(level.padded_cells);
  std::swap(level.width, level.height);
  return level;
}

}  // namespace levelscope
