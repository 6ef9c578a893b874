// What surrounds and separates the cells of rows.

#include <algorithm>
#include <tuple>

#include "io/formats/grid_builder.hpp"
#include "io/text/text_lines.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// Where an annotation such as "  <- start" or " // wall" starts.
std::size_t find_annotation(std::string_view line) {
  for (const std::string_view mark : {" // ", " <-", " \u2190", "  (", "  # "}) {
    const std::size_t start = line.find(mark);
    if (start != kNotFound && contains_word(line.substr(start)) && (mark != "  # " || is_letter(line.back())))
      return start;
  }
  return kNotFound;
}

/// The line without the stop marker or annotation after its row. `above` is the previous row, or empty;
/// `seen` has the symbols of the game and of the earlier rows.
std::string_view remove_suffix_text(std::string_view line, std::string_view above, const Alphabet& seen) {
  const auto is_quote = [](char byte) { return byte == '`' || byte == '"' || byte == '\''; };
  if (std::ranges::none_of(line, [&](char byte) { return is_letter(byte) || is_quote(byte); })) return line;
  const auto is_row = [&](std::string_view head) { return trim(head).size() >= 3 && !is_prose(head); };
  if (const std::size_t start = find_annotation(line); start != kNotFound && is_row(line.substr(0, start)))
    return trim_right(line.substr(0, start));
  if (above.size() < 3) return line;
  for (std::size_t start = get_indent(line) + 1; start < line.size(); ++start) {
    const bool is_boundary = line[start - 1] == ' ';
    if (!is_boundary && start != above.size() && !std::string_view("<[`\"'").contains(line[start])) continue;
    const std::string_view rest = line.substr(start);
    if (!starts_with_token(rest) && !((is_boundary || start == above.size()) && starts_with_word(rest)))
      continue;
    const bool is_uppercase =
        std::ranges::none_of(rest, [](char byte) { return byte >= 'a' && byte <= 'z'; });
    if (is_letter(rest[0]) && is_letter(line[start - 1]) && !is_uppercase) continue;
    if (seen.contains_all(rest)) return line;
    std::string_view head = trim_right(line.substr(0, start));
    if (head.ends_with('.') && head.size() < start && (head.size() != above.size() || !above.ends_with('.')))
      head.remove_suffix(1);  // Of ". END".
    if (head.size() == above.size()) return is_prose(head) ? line : head;
    // A full-width line is a row, and "### Legend" below a wall is a heading.
    if (line.size() == above.size() && !(is_boundary && is_uppercase && is_letter(line.back()))) return line;
    if (head.size() <= 4 &&
        (!is_uppercase || !above.contains(head.substr(0, 1)) || above.find_first_not_of("# ") == kNotFound))
      return line;
    return is_row(head) && seen.contains_most(head) && (seen.contains(' ') || !trim(head).contains(' '))
               ? head
               : line;
  }
  return line;
}

/// The line without the text before its row, as in `Level: #####` or `level = """#####`.
std::string_view remove_prefix_text(std::string_view line, std::string_view below, const Alphabet& known) {
  below = trim(below);
  line = trim_right(line);
  if (below.size() < 3 || line.size() < below.size() + 3) return {};
  Alphabet seen = known;
  seen.add(below);
  for (const std::size_t start : {line.size() - below.size(), line.find_last_of(" \"'`:") + 1}) {
    const std::string_view row = line.substr(start);
    if (start == 0 || !std::string_view(" \"'`:>").contains(line[start - 1]) || row.size() < 3) continue;
    const bool fits = row.size() == below.size() ||
                      (row.size() > 3 && row.size() + get_max_padding(below.size()) >= below.size());
    const std::string_view prefix = line.substr(0, start);
    const bool is_uniform = row.find_first_not_of(row[0]) == kNotFound && row.size() == below.size();
    if (fits && (is_uniform || seen.contains_most(row)) && !contains_word(row) &&
        !seen.contains_all(prefix) &&
        (contains_word(prefix) || starts_with_token(trim(prefix)) || prefix.contains("->")))
      return row;
  }
  return {};
}

void remove_adjacent_text(Paragraph& paragraph, const Alphabet& known) {
  std::string_view above;
  Alphabet seen = known;
  for (std::size_t index = 0; index < paragraph.lines.size(); ++index) {
    TextLine& line = paragraph.lines[index];
    std::string_view row;
    if (above.empty() && index + 1 < paragraph.lines.size() && !is_heading(line.text)) {
      const std::string_view below = paragraph.lines[index + 1].text;
      if (!is_prose(below)) row = remove_prefix_text(line.text, below, known);
    }
    if (row.empty()) row = remove_suffix_text(line.text, above, seen);
    if (row.size() != line.text.size()) paragraph.trimmed_line = line.number;
    line.text = row;
    above = is_prose(row) || is_heading(row) ? "" : trim_right(row);
    seen.add(trim(above));
  }
}

/// The string in a line of source code, such as `'#..#',` or `rows = ["####",`. Empty if there is not just
/// one.
std::string_view find_quoted_row(std::string_view line) {
  const std::size_t open = std::min({line.find('"'), line.find('\''), line.find('`')});
  if (open == kNotFound || std::ranges::count(line, line[open]) != 2) return {};
  const std::size_t close = line.rfind(line[open]);
  const std::string_view before = trim(line.substr(0, open));
  const std::string_view after = line.substr(close + 1);
  const std::size_t rest = after.find_first_not_of(" \t,;+\\)]}");
  if (!before.empty() && !std::string_view("[({=+").contains(before.back())) return {};
  if (rest != kNotFound && after[rest] != '#' && after[rest] != '/') return {};
  std::string_view row = line.substr(open + 1, close - open - 1);
  if (row.ends_with("\\n")) row.remove_suffix(2);
  return row;
}

bool remove_quotes(Paragraph& paragraph) {
  std::vector<TextLine>& lines = paragraph.lines;
  const auto is_quoted = [](const TextLine& line) { return !find_quoted_row(line.text).empty(); };
  const std::size_t quoted_count = std::ranges::count_if(lines, is_quoted);
  if (quoted_count < 2) return false;
  // A plain row of the same width shows that the quote is a tile.
  const std::size_t width = std::ranges::find_if(lines, is_quoted)->text.size();
  for (const TextLine& line : lines) {
    if (!is_quoted(line) && line.text.size() == width && !contains_word(line.text)) return false;
  }
  for (TextLine& line : lines) {
    line.is_text = !is_quoted(line);
    // A truncated answer ends inside a string.
    const std::string_view open = trim(line.text);
    const bool is_truncated = line.is_text && &line == &lines.back() && open.size() > 1 &&
                              (open[0] == '"' || open[0] == '\'') && !open.substr(1).contains(open[0]);
    if (is_truncated) line = {open.substr(1), line.number};
    if (!line.is_text && !is_truncated) line.text = find_quoted_row(line.text);
  }
  return true;
}

struct RowLabel {
  std::size_t size = 0;  ///< 0 if the line has none.
  long number = -1;      ///< -1 for a bullet.
};

/// "3 ", "3: ", "Row 3: ", "| 3 |", "// ", or Markdown's "> " and "- ".
RowLabel parse_row_label(std::string_view line) {
  std::size_t start = line.find_first_not_of(" |");
  if (start == kNotFound) return {};
  const std::string_view rest = line.substr(start);
  if (rest.starts_with("> ") || rest.starts_with("// ")) return {start + rest.find(' ') + 1};
  if ((rest.starts_with("- ") || rest.starts_with("* ")) && rest.size() > 4 &&
      !trim(rest.substr(2)).contains(' '))
    return {start + 2};
  if (rest.starts_with("Row ") || rest.starts_with("row ")) start = line.find_first_not_of(' ', start + 3);
  const std::size_t end = line.find_first_not_of(kDigits, start);
  if (end == kNotFound || end == start || end - start > 6) return {};
  const std::size_t size = end + (std::string_view(":.)|").contains(line[end]) ? 1 : 0);
  if (size == line.size() ||
      (line[size] != ' ' && line[size] != '\t' && line[end] != ':' && line[end] != '|'))
    return {};
  return {size, static_cast<long>(*parse_number(line.substr(start, end - start)))};
}

/// Removes bullets that all rows share, and row numbers that count up by one.
void remove_row_labels(Paragraph& paragraph) {
  std::vector<std::pair<TextLine*, RowLabel>> labelled;
  std::size_t unlabelled_count = 0;
  for (TextLine& line : paragraph.lines) {
    const RowLabel label = parse_row_label(line.text);
    if (label.size > 0 && !is_prose(line.text.substr(label.size))) {
      // Column numbers above the first row start like a row.
      if (labelled.size() == 1 && label.number >= 0 && label.number <= labelled[0].second.number)
        labelled.clear();
      labelled.emplace_back(&line, label);
    } else if (!is_prose(line.text) && !labelled.empty()) {
      ++unlabelled_count;
    }
  }
  if (labelled.size() < 3 || unlabelled_count > 0) return;
  const long first = labelled[0].second.number;
  const bool has_numeric_cells = labelled[0].first->text.find_first_not_of("0123456789 \t") == kNotFound;
  if (first > 1 || (has_numeric_cells && labelled.size() < 4)) return;
  for (std::size_t index = 0; index < labelled.size(); ++index) {
    if (labelled[index].second.number != (first < 0 ? first : first + static_cast<long>(index))) return;
  }
  for (TextLine& line : paragraph.lines) line.is_text = true;
  const bool is_aligned = labelled.front().first->text.size() == labelled.back().first->text.size();
  for (auto& [line, label] : labelled) {
    *line = {line->text.substr(is_aligned ? labelled.back().second.size : label.size), line->number};
  }
  paragraph.trimmed_line = labelled[0].first->number;
}

/// The number of cells if the line is a row with this separator, else 0. A row has single characters or
/// numbers.
std::size_t count_separated_cells(std::string_view line, char separator,
                                  std::vector<std::string_view>& cells) {
  line = trim(line);
  if (separator == kSingleSpace) {
    std::size_t count = 0;
    for (const char byte : line) {
      // The continuation bytes of UTF-8 belong to the previous character.
      if ((byte & 0xC0) != 0x80 && count++ % 2 == 1 && byte != ' ') return 0;
    }
    return (count + 1) / 2;
  }
  if (separator != kWhiteSpace && line.contains(std::string(2, separator))) return 0;  // It is a tile.
  split_cells(line, separator, cells);
  const bool has_quotes = separator == ',' && (line.contains("['") || line.contains("[\"")) &&
                          (line.contains("',") || line.contains("\",")) && !cells.empty() &&
                          are_tile_names(cells);
  const auto is_cell = [&](std::string_view cell) {
    return cell.size() == 1 || has_quotes || is_numeral(cell) ||
           count_characters(cell) <= (separator == kWhiteSpace ? 1 : 2);
  };
  return std::ranges::all_of(cells, is_cell) ? cells.size() : 0;
}

/// The |---|---| of a Markdown table.
bool is_table_rule(std::string_view line) {
  return line.contains('|') && line.contains("--") && line.find_first_not_of("|-: ") == kNotFound;
}

/// The number of rows with this separator; 0 if a line contradicts it. Sets `is_even` if they have one width.
std::size_t count_separated_rows(const Paragraph& paragraph, char separator, bool& is_even) {
  std::vector<std::string_view> cells;
  std::size_t row_count = 0;
  std::size_t other_count = 0;
  std::size_t width = 0;
  is_even = true;
  for (const TextLine& line : paragraph.lines) {
    if (line.is_text || (separator == '|' && is_table_rule(line.text))) continue;
    const std::size_t count = count_separated_cells(line.text, separator, cells);
    const bool is_numeric = separator != kSingleSpace && count == 2 && std::ranges::all_of(cells, is_numeral);
    if (count >= 3 || (is_numeric && !line.text.contains('['))) {
      is_even &= row_count++ == 0 || count == width;
      width = count;
    } else if (trim(line.text).size() >= 3 && (count == 0 || line.text.size() > 3) && !is_prose(line.text) &&
               !is_heading(line.text) && !contains_word(line.text) &&
               trim(line.text).find_first_not_of("=[](){},;") != kNotFound) {
      const bool has_separator =
          trim(line.text).find_first_of(separator == kWhiteSpace ? " \t" : std::string(1, separator)) !=
          kNotFound;
      if (!has_separator || (count == 0 && ++other_count > 1)) return 0;
    }
  }
  return row_count > other_count ? row_count : 0;
}

/// Sets `is_text` for the lines of a separated grid that are no rows, and erases a Markdown table's rule.
void mark_unseparated_lines(Paragraph& paragraph) {
  if (paragraph.separator == '|')
    std::erase_if(paragraph.lines, [](const TextLine& line) { return is_table_rule(line.text); });
  std::vector<std::string_view> cells;
  for (TextLine& line : paragraph.lines) {
    const bool is_syntax = line.text.find_first_not_of(" \t=[](){},;|") == kNotFound;
    const bool is_caption = is_heading(line.text) || contains_word(line.text) || is_prose(line.text);
    line.is_text |=
        is_syntax || (is_caption && count_separated_cells(line.text, paragraph.separator, cells) < 3);
  }
}

/// The items of `[1, 0, 1],` or `grid = [['#', '.'],`.
std::string_view remove_brackets(std::string_view row) {
  const std::size_t open = row.substr(0, row.find_first_of(",\"'")).find_last_of("[{");
  if (open == kNotFound || open + 1 == row.size() || row[open + 1] == ',') return row;
  row.remove_prefix(open + 1);
  for (std::size_t close = row.find_first_of("]}"); close != kNotFound;
       close = row.find_first_of("]}", close + 1)) {
    const bool is_cell =
        close > 0 && close + 1 < row.size() && (row[close + 1] == '"' || row[close + 1] == '\'');
    if (!is_cell) return row.substr(0, close);
  }
  return row;
}

}  // namespace

void find_cell_separator(Paragraph& paragraph) {
  // Of many lines, those at both ends decide.
  constexpr std::ptrdiff_t kSampledLineCount = 32;
  if (std::ssize(paragraph.lines) > 2 * kSampledLineCount) {
    Paragraph sample{.lines = {paragraph.lines.begin(), paragraph.lines.begin() + kSampledLineCount}};
    sample.lines.insert(sample.lines.end(), paragraph.lines.end() - kSampledLineCount, paragraph.lines.end());
    find_cell_separator(sample);
    paragraph.separator = sample.separator;
    return;
  }
  std::size_t max_row_count = paragraph.lines.size() == 1 ? 0 : 1;
  bool was_even = false;
  for (const char separator : {',', ';', '|', kWhiteSpace, kSingleSpace}) {
    const auto has_separator = [&](const TextLine& line) {
      return line.text.contains(separator) || (separator == kWhiteSpace && line.text.contains(' '));
    };
    if (std::ranges::none_of(paragraph.lines, has_separator)) continue;
    bool is_even = false;
    const std::size_t row_count = count_separated_rows(paragraph, separator, is_even);
    const bool has_space_cells = separator == kSingleSpace && paragraph.separator == kWhiteSpace && !was_even;
    if (row_count < max_row_count || (row_count == max_row_count && !has_space_cells)) continue;
    std::tie(paragraph.separator, max_row_count, was_even) = std::tuple(separator, row_count, is_even);
  }
}

void unwrap_rows(Paragraph& paragraph, const Alphabet& known) {
  paragraph.is_quoted = remove_quotes(paragraph);
  if (!paragraph.is_quoted) {
    remove_row_labels(paragraph);
    remove_adjacent_text(paragraph, known);
  }
  find_cell_separator(paragraph);
  if (paragraph.separator != kNoSeparator) mark_unseparated_lines(paragraph);
}

void split_cells(std::string_view row, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  if (separator == kNoSeparator || separator == kSingleSpace) {
    const std::vector<std::string_view> all = characters(row);
    const std::size_t step = separator == kSingleSpace ? 2 : 1;
    for (std::size_t index = get_indent(row) % step; index < all.size(); index += step)
      cells.push_back(all[index]);
    return;
  }
  row = trim(separator == ',' ? remove_brackets(row) : row);
  if (separator == '|' && row.starts_with('|')) row.remove_prefix(1);
  const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t'; };
  for (std::size_t start = 0; start < row.size();) {
    while (start + 1 < row.size() && is_blank(row[start])) ++start;
    const bool is_quoted =
        separator == ',' && start + 2 < row.size() && (row[start] == '"' || row[start] == '\'');
    const std::size_t close = is_quoted ? row.find(row[start], start + 2) : kNotFound;
    std::size_t end = close == kNotFound ? start : close;
    while (end < row.size() && row[end] != separator && !(separator == kWhiteSpace && row[end] == ' ')) ++end;
    std::string_view cell =
        close == kNotFound ? row.substr(start, end - start) : row.substr(start + 1, close - start - 1);
    while (close == kNotFound && !cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    cells.push_back(cell.empty() ? " " : cell);
    start = end + 1;
  }
}

}  // namespace levelscope::io
