#include "io/text/grid_extractor.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "io/formats/grid_builder.hpp"
#include "io/text/sokoban.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// Spaces at the ends of rows are cells if the rows are a rectangle as written, and do not all start or end
/// alike.
bool has_significant_margins(TextLines rows) {
  const auto get_extent = [](const TextLine& row) {
    return std::pair(get_indent(row.text), get_row_width(row));
  };
  const auto differs = [&](const TextLine& row) { return get_extent(row) != get_extent(rows.front()); };
  const auto get_written_width = [](const TextLine& row) { return count_characters(row.text); };
  return std::ranges::count(rows, get_written_width(rows.front()), get_written_width) == std::ssize(rows) &&
         std::ranges::any_of(rows, differs);
}

class GridExtractor {
 public:
  GridExtractor(TextKind kind, Source& source, const Emit& emit)
      : kind_(kind), source_(source), emit_(emit) {}

  void extract(ByteStream& text) {
    // A broken board does not look like one, so the first board of a file decides for all of its samples.
    if (kind_ == TextKind::sokoban || looks_like_sokoban(text.head(), source_.options))
      source_.diagnostics.game = "sokoban";
    has_boards_ = source_.diagnostics.game == "sokoban";
    while (auto line = text.line()) {
      while (line->ends_with('\t') || line->ends_with('\x1A')) line->remove_suffix(1);
      add_line(*line, text.line_number());
    }
    if (is_in_comment_) fail("a 'Comment:' block is never closed; end it with 'Comment-End:'");
    end_paragraph();
    read_lone_lines();
    finish();
  }

 private:
  struct GridShape {
    std::size_t width = 0;
    std::size_t height = 0;
    bool has_player = false;
    bool is_indented_row = false;
  };

  void add_line(std::string_view line, std::size_t number) {
    const bool is_full_width = !block_.empty() && line.size() == block_.back().size();
    if (has_boards_ && (is_in_comment_ || line.starts_with('C') || line.starts_with('c'))) {
      const std::string key = to_lower_case(trim(line));
      if (is_in_comment_ || key == "comment:") {
        is_in_comment_ = !key.starts_with("comment-end") && !key.starts_with("comment_end");
        return separate_paragraphs({line, number});
      }
    }
    // A line of spaces is a row if it is as wide as the row above it.
    if (get_indent(line) == line.size() &&
        (line.size() < 2 || has_boards_ || (!block_.empty() && line.size() < block_.back().size())))
      return end_paragraph();
    if (is_fence(line) && !(is_full_width && line.starts_with('"')))
      return separate_paragraphs({line, number});
    if (!is_full_width && is_heading(line)) {
      // "; 2" cannot be a row of a wider level.
      if (line.starts_with("; ") && line.find_first_not_of("; 0123456789") == std::string_view::npos &&
          line.back() > ' ' && line.back() != ';')
        return separate_paragraphs({});
      if (line.find_first_not_of("; ") < line.size() && contains_word(line)) end_paragraph();
    }
    block_.add(line, number);
  }

  void separate_paragraphs(const TextLine& line) {
    end_paragraph();
    read_lone_lines();
    previous_.reset();
    if (!line.text.empty()) drop_line(line);
  }

  /// Single lines of one width with blank lines between them are the rows of one grid.
  void end_paragraph() {
    if (block_.empty()) return;
    const std::span<const std::string_view> lines = block_.lines();
    if (lines.size() > 1 ||
        (!lone_lines_.empty() && count_characters(lines[0]) != count_characters(lone_lines_.back())))
      read_lone_lines();
    lines.size() == 1 ? lone_lines_.add(lines[0], block_.first_line())
                      : read_paragraph(lines, block_.first_line(), 1);
    block_.clear();
  }

  void read_lone_lines() {
    if (lone_lines_.empty()) return;
    read_paragraph(lone_lines_.lines(), lone_lines_.first_line(), 2);
    lone_lines_.clear();
  }

  /// The usual paragraph: an ASCII rectangle with nothing around or between its cells.
  [[nodiscard]] static bool is_plain_rectangle(std::span<const std::string_view> lines) {
    const std::size_t width = lines.front().size();
    const auto is_plain_row = [](std::string_view row) {
      // Two equal neighbours rule out a separator.
      const auto pair = std::ranges::adjacent_find(row);
      const auto is_in_row = [&](char byte) { return row.contains(byte); };
      return pair != row.end() && std::ranges::none_of(std::string_view(" \t,;:\"'`"), is_in_row) &&
             !(kDigits.contains(*pair) && row.contains('|')) && !starts_with_token(row) && !is_heading(row) &&
             !is_one_word_sentence(row);
    };
    return lines.size() >= 3 && width > 0 &&
           std::ranges::count(lines, width, &std::string_view::size) == std::ssize(lines) &&
           std::ranges::none_of(lines, [](std::string_view row) { return row.back() == ' '; }) &&
           is_plain_row(lines.front()) && is_plain_row(lines.back()) &&
           is_ascii({lines.front().begin(), lines.back().end()});
  }

  void read_paragraph(std::span<const std::string_view> lines, std::size_t first_line,
                      std::size_t line_step) {
    const bool is_plain_board =
        has_boards_ && std::ranges::all_of(lines, is_plain_board_row) && lines.front().contains("##");
    const auto is_full_board_row = [&](std::string_view row) {
      return row.size() == lines.front().size() && row.front() == '#' && row.back() == '#';
    };
    if (has_boards_ ? is_plain_board && lines.size() >= 3 && std::ranges::all_of(lines, is_full_board_row)
                    : is_plain_rectangle(lines))
      return add_grid(make_level_from_text(lines, lines.front().size(), first_line), false);
    Paragraph paragraph;
    paragraph.lines.reserve(lines.size());
    for (const std::string_view line : lines)
      paragraph.lines.push_back({line, first_line + line_step * paragraph.lines.size()});
    if (is_plain_board) return read_rows(paragraph, paragraph.lines);

    if (!known_) known_ = make_alphabet(source_.options.find_game_with_tiles());
    unwrap_rows(paragraph, *known_);
    std::deque<std::string> storage;
    if (has_boards_) {
      join_board_cells(paragraph, storage);
      mark_board_rows(paragraph.lines, storage, unpack_limit_);
    } else {
      mark_text_lines(paragraph, *known_);
    }
    for (auto line = paragraph.lines.begin(); line != paragraph.lines.end();) {
      const auto end = std::ranges::find(line, paragraph.lines.end(), true, &TextLine::is_text);
      line == end ? drop_line(*line) : read_rows(paragraph, {line, end});
      line = std::max(end, line + 1);
    }
  }

  void read_rows(const Paragraph& paragraph, TextLines rows) {
    const bool keeps_margins = !has_boards_ && paragraph.separator == kNoSeparator &&
                               (paragraph.is_quoted || !has_text_) && has_significant_margins(rows);
    while (!keeps_margins && !rows.empty() && trim(rows.front().text).empty()) rows = rows.subspan(1);
    while (!keeps_margins && !rows.empty() && trim(rows.back().text).empty())
      rows = rows.first(rows.size() - 1);
    if (rows.empty()) return;
    try {
      if (!has_boards_ && paragraph.separator == kNoSeparator && rows.size() > 1 &&
          is_text_block(rows, *known_, has_text_))
        throw NotALevel("text");
      if (rows.size() == 1 && !has_boards_) return add_lone_row(paragraph, rows.front());
      if (paragraph.trimmed_line != 0)
        source_.record_repair(paragraph.trimmed_line, "removed a stop marker, comment or label from a row");
      RawLevel raw = has_boards_ ? make_board(rows, source_)
                                 : fit_rows(rows, paragraph.separator, keeps_margins, source_);
      raw.level.is_staggered = paragraph.is_staggered;
      if (raw.level.cells.size() > 4096 && (has_boards_ || !raw.filler_cells.empty()))
        unpack_limit_.spend(raw.level.cells.size());
      add_grid(std::move(raw), get_indent(rows.front().text) > 0);
    } catch (const NotALevel&) {
      if (paragraph.separator != kNoSeparator && !has_boards_ && grid_count_ == 0 && !has_text_) throw;
      if (has_boards_ && rows.size() < 3 && !has_text_)
        return check_gap({get_row_width(rows.front()), rows.size()}, rows.front().number);
      for (const TextLine& row : rows) drop_line(row);
    } catch (const LineError& error) {
      previous_.reset();
      ++grid_count_;
      emit_({.problem = error.what(), .first_line = error.line()});
    }
  }

  /// A line on its own is the level if the file has nothing else.
  void add_lone_row(const Paragraph& paragraph, const TextLine& row) {
    const std::string_view text = trim(row.text);
    if (text.size() > 8 && contains_word(text) && !is_repetitive(text) && !known_->contains_all(text))
      return drop_line(row);
    if (kind_ == TextKind::file && !has_text_ && grid_count_ == 0 && !lone_row_)
      lone_row_ = fit_rows({&row, 1}, paragraph.separator, false, source_);
    if (paragraph.separator == kNoSeparator && is_repetitive(text) && (text.size() > 3 || !has_text_))
      check_gap({.width = get_row_width(row), .height = 1, .is_indented_row = get_indent(row.text) > 0},
                row.number);
    ++lone_row_count_;
    if (first_dropped_line_ == 0) first_dropped_line_ = row.number;
  }

  /// Among prose, a block that is very small or is unlike the first grid is a list, a path or source code.
  [[nodiscard]] bool is_stray_block(const Level& level) const {
    const std::string cells =
        has_boards_ || (!has_prose_ && (level.width > 1 || grid_count_ == 0)) ? "" : to_text(level);
    const Alphabet known = cells.empty() ? Alphabet() : make_alphabet(source_.options.find_game_with_tiles());
    const auto count_in = [&](const Alphabet& alphabet) {
      return std::ranges::count_if(cells, [&](char byte) { return byte == '\n' || alphabet.contains(byte); });
    };
    if (count_in(known) == std::ssize(cells)) return false;
    return level.width < 3 || level.height < 3 ||
           (first_symbols_.bytes.any() && 4 * (count_in(first_symbols_) - level.height) < std::ssize(cells));
  }

  void add_grid(RawLevel&& raw, bool is_indented) {
    if (is_stray_block(raw.level)) {
      for (int row = 0; row < raw.level.height; ++row) drop_line({"text", raw.first_line + row});
      return;
    }
    for (const Symbol& symbol : grid_count_ == 0 ? std::span(raw.level.symbols) : std::span<Symbol>())
      first_symbols_.add(symbol);
    const GridShape shape{static_cast<std::size_t>(raw.level.width),
                          static_cast<std::size_t>(raw.level.height), has_boards_ && has_player(raw.level)};
    if (previous_ && previous_->is_indented_row && is_indented && !has_text_) gap_line_ = raw.first_line - 1;
    if (previous_ && previous_->height > 1 && !has_boards_ && grid_count_ == 1)
      source_.add_diagnostic("read as several levels, separated by blank lines");
    check_gap(shape, raw.first_line);
    widths_differ_ |= grid_count_ > 0 && shape.width != grid_width_;
    grid_width_ = shape.width;
    ++grid_count_;
    emit_(std::move(raw));
  }

  /// Two blocks with only blank lines between them may be one level with a stray blank line.
  void check_gap(const GridShape& shape, std::size_t line) {
    if (previous_ && previous_->height != shape.height && gap_line_ == 0) {
      const GridShape& part = shape.has_player ? *previous_ : shape;
      const bool is_ornament = part.height == 1 && part.width > 2 * std::min(previous_->width, shape.width);
      if (has_boards_ ? previous_->has_player != shape.has_player && !is_ornament
                      : previous_->width == shape.width)
        gap_line_ = line - 1;
    }
    previous_ = shape;
  }

  void drop_line(const TextLine& line) {
    previous_.reset();
    if (trim(line.text).empty()) return;
    has_text_ = true;
    has_prose_ |= !is_heading(line.text);
    ++dropped_line_count_;
    // Comments, and the notes of a Sokoban collection, are part of their formats.
    const bool is_expected = is_comment(line.text) || (has_boards_ && kind_ == TextKind::sokoban);
    if (first_dropped_line_ == 0 && !is_expected) first_dropped_line_ = line.number;
  }

  void finish() {
    if (grid_count_ == 0) {
      if (has_text_ || lone_row_count_ > 1 || kind_ != TextKind::file)
        throw NotALevel(has_boards_ ? "text without a Sokoban board" : "text without a grid");
      if (!lone_row_) fail("it has no rows of tiles");
      return emit_(std::move(*lone_row_));
    }
    if (gap_line_ != 0 && (has_boards_ || !widths_differ_)) {
      fail_at(gap_line_,
              "a blank line separates blocks of rows that may be one level; remove it if they are, or put a "
              "line such as '; 2' above each level");
    }
    if (first_dropped_line_ != 0 && source_.options.is_strict)
      fail_at(first_dropped_line_, "the line is no row of a grid, and `strict=` refuses to drop it");
    source_.diagnostics.dropped_line_count += dropped_line_count_ + lone_row_count_;
  }

  TextKind kind_;
  Source& source_;
  const Emit& emit_;
  std::optional<Alphabet> known_;
  Alphabet first_symbols_;
  LineBlock block_;
  LineBlock lone_lines_;
  UnpackLimit unpack_limit_;
  std::optional<RawLevel> lone_row_;
  std::optional<GridShape> previous_;  ///< Set if only blank lines have followed it.
  std::size_t grid_count_ = 0;
  std::size_t grid_width_ = 0;
  std::size_t lone_row_count_ = 0;
  std::size_t dropped_line_count_ = 0;
  std::size_t first_dropped_line_ = 0;
  std::size_t gap_line_ = 0;
  bool widths_differ_ = false;
  bool has_text_ = false;
  bool has_prose_ = false;  ///< Whether some of that text is no heading.
  bool has_boards_ = false;
  bool is_in_comment_ = false;
};

}  // namespace

void extract_grids(ByteStream& text, TextKind kind, Source& source, const Emit& emit) {
  text.begin_text();
  GridExtractor(kind, source, emit).extract(text);
}

RawLevel make_level_from_row_list(std::span<const std::string_view> rows, std::size_t first_line,
                                  Source& source) {
  Paragraph paragraph;
  for (const std::string_view row : rows)
    paragraph.lines.push_back(
        {row.substr(0, row.find_last_not_of("\r\n") + 1), first_line + paragraph.lines.size()});
  find_cell_separator(paragraph);
  if (paragraph.separator == kNoSeparator) {
    const auto texts =
        paragraph.lines | std::views::transform(&TextLine::text) | std::ranges::to<std::vector>();
    if (is_rectangle(texts)) return make_level_from_text(texts, count_characters(texts.front()), first_line);
    if (looks_like_sokoban(texts | std::views::join_with('\n') | std::ranges::to<std::string>(),
                           source.options))
      return make_board(paragraph.lines, source);
  }
  return fit_rows(paragraph.lines, paragraph.separator, false, source);
}

}  // namespace levelscope::io
