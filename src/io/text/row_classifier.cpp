// Which lines of a paragraph are rows.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "io/text/text_lines.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// Column numbers: "0 1 2 3", "|   | 1 | 2 | 3 | 4 |" or "0123456789".
bool is_ruler(std::string_view line) {
  std::string digits(line);
  std::erase_if(digits, [](char byte) { return std::string_view(" \t|,;").contains(byte); });
  return digits.size() >= 4 && digits.find_first_not_of("0123456789") == std::string::npos &&
         (digits.starts_with("0123") || digits.starts_with("1234"));
}

/// Sets `is_text` in a paragraph with a character per cell. The lines of the most common width are the core;
/// they and the game decide which other lines are rows.
class RowClassifier {
 public:
  RowClassifier(TextLines lines, const Alphabet& known) : lines_(lines), known_(known) {
    std::map<std::size_t, std::size_t> line_counts;
    for (const TextLine& line : lines) {
      if (!line.is_text && !is_caption(line.text)) ++line_counts[get_row_width(line)];
    }
    std::size_t max_count = 0;
    for (const auto& [width, count] : line_counts) {
      if (width > 0 && count >= max_count) std::tie(width_, max_count) = std::pair(width, count);
    }
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (lines[index].is_text || get_row_width(lines[index]) != width_ || is_caption(lines[index].text))
        continue;
      core_.add(trim(lines[index].text));
      first_core_ = std::min(first_core_, index);
      last_core_ = index;
    }
  }

  void mark_text() {
    for (std::size_t index = 0; index < lines_.size(); ++index)
      lines_[index].is_text |= width_ == 0 || !is_row(index);
  }

 private:
  [[nodiscard]] bool is_caption(std::string_view line) const {
    return (is_prose(line) || is_heading(line)) && !known_.contains_all(line);
  }

  [[nodiscard]] bool has_foreign_letters(std::string_view line) const {
    std::string letters(line);
    std::erase_if(letters, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
    return !letters.empty() &&
           (!core_.contains_most(letters) || (trim(line).contains(' ') && !core_.contains(' ')));
  }

  [[nodiscard]] bool is_among_rows(char byte) const {
    return std::ranges::any_of(lines_, [&](const TextLine& line) {
      return line.text.contains(byte) && line.text.find_first_not_of(byte) != kNotFound;
    });
  }

  [[nodiscard]] bool is_row(std::size_t index) const {
    const std::string_view line = trim(lines_[index].text);
    const std::size_t width = get_row_width(lines_[index]);
    const bool is_inside = index > first_core_ && index < last_core_;
    // In a paragraph that starts with a heading, further headings separate levels.
    if (is_inside && width == width_ && !(is_heading(line) && is_heading(lines_.front().text))) return true;
    if (is_inside && (line.starts_with("...") || line.contains("\u2026") || line.contains("... ")))
      return true;  // Omitted rows.
    // A rule above or below the grid.
    const bool is_rule = (index == 0 || index + 2 >= lines_.size()) && !is_inside && line.size() >= 3 &&
                         std::string_view("=-").contains(line[0]) &&
                         line.find_first_not_of(line[0]) == kNotFound;
    if (is_rule && ((known_.bytes.any() && !known_.contains(line[0]) && !is_among_rows(line[0])) ||
                    (line.size() == 3 && width_ > 6 && index + 1 < lines_.size())))
      return false;
    if (is_caption(line)) return !has_foreign_letters(line);
    if (width == width_ || line.empty() || core_.contains_most(line)) return true;
    if (line.find_first_not_of("0123456789 =-*_~[](){},;\"'") == std::string_view::npos) {
      const std::size_t difference = std::max(width, width_) - std::min(width, width_);
      return line.size() >= 3 && difference <= get_max_padding(width_) && is_repetitive(line);
    }
    const bool fits_neighbour =
        (index > 0 && !lines_[index - 1].is_text && get_row_width(lines_[index - 1]) == width);
    return known_.contains_all(line) ||
           (is_repetitive(line) && (line.size() > 1 || line[0] >= 'A' || line[0] == '#')) ||
           (fits_neighbour && !contains_word(line));
  }

  TextLines lines_;
  const Alphabet& known_;
  Alphabet core_;
  std::size_t width_ = 0;
  std::size_t first_core_ = SIZE_MAX;
  std::size_t last_core_ = 0;
};

/// Sets `is_text` for column numbers, and for the "ROWS COLUMNS" line, above the first row.
void mark_header(Paragraph& paragraph) {
  const auto first = std::ranges::find(paragraph.lines, false, &TextLine::is_text);
  if (paragraph.lines.end() - first < 3) return;
  const std::string_view below = first[1].text;
  if (paragraph.separator == kNoSeparator) {
    first->is_text = is_ruler(first->text) && below.find_first_of("0123456789") == std::string_view::npos;
    return;
  }
  std::vector<std::string_view> cells;
  std::vector<std::string_view> cells_below;
  const char separator = paragraph.separator == kSingleSpace ? kWhiteSpace : paragraph.separator;
  split_cells(first->text, separator, cells);
  split_cells(below, separator, cells_below);
  if (cells.empty() || cells_below.empty()) return;
  const bool is_size = cells.size() == 2 && cells_below.size() > 2 &&
                       std::ranges::contains(cells, std::to_string(cells_below.size()));
  const bool counts_on = parse_number(cells_below.front()) == parse_number(cells.back()).value_or(0) + 1;
  first->is_text = is_size || (is_ruler(first->text) && !counts_on);
}

}  // namespace

std::size_t get_row_width(const TextLine& line) { return count_characters(trim_right(line.text)); }

bool is_repetitive(std::string_view text) {
  std::set<std::string_view> distinct;
  std::size_t count = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    for (end = start + 1; end < text.size() && (text[end] & 0xC0) == 0x80;) ++end;
    if (text[start] == ' ') continue;
    distinct.insert(text.substr(start, end - start));
    ++count;
  }
  return 2 * distinct.size() <= count || distinct.size() == 1;
}

void mark_text_lines(Paragraph& paragraph, const Alphabet& known) {
  mark_header(paragraph);
  if (paragraph.separator == kNoSeparator) RowClassifier(paragraph.lines, known).mark_text();
}

bool is_text_block(TextLines rows, const Alphabet& known, bool has_text_around) {
  std::string joined;
  for (const TextLine& row : rows) joined += trim(row.text);
  if (known.bytes.any() && known.contains_all(joined)) return false;
  const auto is_known = [&](char byte) { return byte != ' ' && known.contains(byte); };
  if (known.bytes.any() && has_text_around &&
      4 * std::ranges::count_if(joined, is_known) < std::ssize(joined) - std::ranges::count(joined, ' '))
    return true;
  std::map<std::size_t, std::size_t> row_counts;
  std::size_t same_width_count = 0;
  for (const TextLine& row : rows)
    same_width_count = std::max(same_width_count, ++row_counts[get_row_width(row)]);
  if (same_width_count == rows.size() && !joined.contains(' '))
    return has_text_around && joined.size() == rows.size();
  const std::size_t word_count = std::ranges::count_if(rows, contains_word, &TextLine::text);
  return (joined.size() > 8 && !is_repetitive(joined)) ||
         (2 * same_width_count <= rows.size() && 2 * word_count > rows.size());
}

}  // namespace levelscope::io
