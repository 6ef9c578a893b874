// Rows of text to a rectangle.

#include <utf8.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "io/formats/grid_builder.hpp"
#include "io/text/grid_extractor.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

struct Row {
  std::string_view text;  ///< Without the indent and trailing spaces.
  std::size_t line = 0;
  std::size_t width = 0;
  std::size_t written_width = 0;  ///< With trailing spaces.
};

class RowFitter {
 public:
  RowFitter(std::span<const TextLine> lines, char separator, bool keeps_margins, Source& source)
      : separator_(separator), source_(source) {
    std::vector<TextLine> unindented(lines.begin(), lines.end());
    if (!keeps_margins && remove_indent(unindented) && separator == kNoSeparator)
      source.record_repair(lines.front().number, "removed the indent that the rows share");
    for (const TextLine& line : unindented) {
      if (!is_ascii(line.text) && !utf8::is_valid(line.text.begin(), line.text.end()))
        fail_at(line.number, "the text is not UTF-8; save it as UTF-8");
      Row& row = rows_.emplace_back(trim_right(line.text), line.number);
      if (separator != kNoSeparator) split_cells(row.text, separator, cells_);
      row.width = separator == kNoSeparator ? count_characters(row.text) : cells_.size();
      row.written_width =
          row.width + (line.text.size() - row.text.size()) / (separator == kNoSeparator ? 1 : 2);
      const bool has_space_cell =
          separator == kNoSeparator
              ? row.text.contains(' ')
              : std::ranges::contains(cells_, ' ', [](std::string_view cell) { return cell[0]; });
      spaced_row_count_ += has_space_cell ? 1 : 0;
    }
    // Trailing spaces are cells where they make a row as wide as another is without them.
    std::set<std::size_t> widths(std::from_range, rows_ | std::views::transform(&Row::width));
    for (Row& row : rows_) {
      if (!keeps_margins && !widths.contains(row.written_width)) row.written_width = row.width;
      has_trailing_cells_ |= row.written_width > row.width;
    }
    const Game* game = source.options.find_game_with_tiles();
    has_spaces_ = (spaced_row_count_ > 0 || has_trailing_cells_) && (game == nullptr || game->find_kind(" "));
  }

  RawLevel fit() {
    choose_width();
    check_level_size(width_, rows_.size());
    if (separator_ == kNoSeparator && std::ranges::count(rows_, width_, &Row::width) == std::ssize(rows_))
      return make_level_from_text(rows_ | std::views::transform(&Row::text) | std::ranges::to<std::vector>(),
                                  width_, rows_.front().line);
    GridBuilder grid;
    grid.reserve(width_ * rows_.size());
    RawLevel raw{.first_line = rows_.front().line, .has_spaces = has_spaces_};
    std::vector<std::uint32_t> guessed_cells;
    for (const Row& row : rows_) {
      check_width(row);
      split_cells(row.text, separator_, cells_);
      const std::size_t excess = std::max(row.width, width_) - width_;
      for (std::size_t column = 0; column < width_; ++column) {
        const std::size_t cell = grid.rows() * width_ + column;
        if (column >= row.width) {
          grid.add_symbol(" ");
          raw.filler_cells.push_back(cell);
          if (!is_trimmed_ && (!has_spaces_ || column >= row.written_width)) guessed_cells.push_back(cell);
          continue;
        }
        separator_ == kNoSeparator ? grid.add_symbol(cells_[column]) : grid.add_field(cells_[column]);
        // Any of a long row's cells may be the extra ones, so this column may hold any of the next `excess`.
        if (excess > 0 &&
            std::ranges::count(std::span(cells_).subspan(column, excess + 1), cells_[column]) <= excess)
          guessed_cells.push_back(cell);
      }
      grid.end_row();
    }
    raw.level = grid.finish().level;
    raw.level.padded_cells = std::move(guessed_cells);
    return raw;
  }

 private:
  /// The width is that of most rows. A greater one counts if three rows and a fifth of all have it.
  void choose_width() {
    std::map<std::size_t, std::size_t> row_counts;
    for (const Row& row : rows_) ++row_counts[has_spaces_ ? row.written_width : row.width];
    std::size_t max_count = 0;
    for (const auto& [width, count] : row_counts) {
      if (width > 0 && (count >= max_count || (count >= 3 && 5 * count > rows_.size()))) width_ = width;
      if (width > 0) max_count = std::max(max_count, count);
    }
    if (width_ == 0) fail_at(rows_.front().line, "the level has nothing but spaces");
    // Editors strip trailing spaces. That is not the cause if a wall without spaces gives most rows their
    // width.
    const auto is_wall = [&](const Row& row) {
      return row.width == width_ && (separator_ != kNoSeparator || !row.text.contains(' '));
    };
    const bool is_walled =
        2 * row_counts[width_] > rows_.size() && (is_wall(rows_.front()) || is_wall(rows_.back()));
    const bool has_blank_row = row_counts.contains(0);
    is_trimmed_ = has_spaces_ && !has_trailing_cells_ && (!is_walled || has_blank_row) &&
                  (spaced_row_count_ > 1 || rows_.size() <= 3 || has_blank_row);
    if (is_trimmed_) width_ = row_counts.rbegin()->first;
  }

  void check_width(const Row& row) {
    const std::size_t width = has_spaces_ ? std::clamp(width_, row.width, row.written_width) : row.width;
    if (width == width_) return;
    const std::size_t limit = get_max_padding(width_);
    if (!is_trimmed_ && (width + limit < width_ || width > width_ + limit)) {
      fail_at(row.line, "row width is {}, expected {}; a row may differ by at most {}", width, width_,
              format_count(limit, "cell"));
    }
    if (width > width_) return source_.record_repair(row.line, "cut a long row to the width of the others");
    if (source_.options.is_strict)
      fail_at(row.line, "row width is {}, expected {}; `strict=` refuses padding", width, width_);
  }

  char separator_;
  Source& source_;
  std::vector<Row> rows_;
  std::vector<std::string_view> cells_;
  std::size_t spaced_row_count_ = 0;
  std::size_t width_ = 0;
  bool has_spaces_ = false;
  bool has_trailing_cells_ = false;
  bool is_trimmed_ = false;  ///< Whether short rows lack only trailing spaces, which are tiles.
};

/// The game's empty tile; in a game without one, the level's most common tile.
Symbol get_padding_symbol(const Level& level, const Game& game) {
  for (const TileKind& kind : game.kinds) {
    if (kind.roles == role::kEmpty && !kind.symbols.empty()) return kind.symbols.front();
  }
  std::vector<std::size_t> counts = count_symbols(level);
  counts[std::ranges::find(level.symbols, " ") - level.symbols.begin()] = 0;
  return level.symbols[std::ranges::max_element(counts) - counts.begin()];
}

}  // namespace

bool remove_indent(std::span<TextLine> rows) {
  const auto get_shared_indent = [](std::span<const TextLine> lines) {
    std::size_t indent = std::string_view::npos;
    for (const TextLine& line : lines) {
      if (!trim(line.text).empty()) indent = std::min(indent, get_indent(line.text));
    }
    return indent;
  };
  std::size_t indent = get_shared_indent(rows.subspan(1));
  std::string_view& first = rows.front().text;
  // A completion starts with a space, and a stripped string has lost its first indent.
  const std::size_t first_indent = get_indent(first);
  bool is_first_shifted = false;
  if (rows.size() > 2 && indent < rows[1].text.size() && first_indent != indent &&
      first.size() != rows[1].text.size()) {
    const auto has_spaces = [&](const TextLine& line) {
      return trim(line.text).contains(' ') || get_indent(line.text) > indent;
    };
    const bool fits =
        count_characters(trim(first)) ==
        count_characters(trim_right(rows[1].text).substr(std::min(indent, trim_right(rows[1].text).size())));
    const bool is_spaceless = std::ranges::none_of(rows.subspan(1), has_spaces);
    is_first_shifted = first_indent < indent        ? first_indent == 0 && fits
                       : first_indent == indent + 1 ? fits || is_spaceless
                                                    : fits && is_spaceless;
  }
  if (!is_first_shifted) indent = get_shared_indent(rows);
  for (TextLine& row : rows) {
    row.text.remove_prefix(is_first_shifted && &row.text == &first ? first_indent
                                                                   : std::min(indent, row.text.size()));
  }
  return indent > 0 || is_first_shifted;
}

RawLevel fit_rows(std::span<const TextLine> lines, char separator, bool keeps_margins, Source& source) {
  return RowFitter(lines, separator, keeps_margins, source).fit();
}

std::optional<Symbol> fill_short_rows(RawLevel& raw, const Game& game) {
  if (raw.filler_cells.empty()) return std::nullopt;
  Level& level = raw.level;
  if (raw.has_spaces && (game.kinds.empty() || game.find_kind(" ")))
    return level.padded_cells.empty() ? std::nullopt : std::optional<Symbol>(" ");
  Symbol padding = get_padding_symbol(level, game);
  const auto space = std::ranges::find(level.symbols, " ") - level.symbols.begin();
  const auto index = std::ranges::find(level.symbols, padding) - level.symbols.begin();
  if (index == std::ssize(level.symbols)) level.symbols.push_back(padding);
  for (const std::uint32_t cell : raw.filler_cells) level.cells[cell] = index;
  std::vector<std::uint32_t> guessed_cells;
  std::ranges::set_union(level.padded_cells, raw.filler_cells, std::back_inserter(guessed_cells));
  level.padded_cells = std::move(guessed_cells);
  // An unused space leaves the palette, so that nothing takes it for an unknown symbol.
  if (!std::ranges::contains(level.cells, space)) {
    std::vector<Symbol> symbols = level.symbols;
    symbols[space] = padding;
    level = replace_symbols(std::move(level), symbols);
  }
  return padding;
}

}  // namespace levelscope::io
