// CSV files: a grid with a field per cell, as Tiled's export, spreadsheets and pandas write it, or a table
// with a level in one cell of each row.

#include <algorithm>
#include <set>
#include <utility>

#include "io/csv.hpp"
#include "io/formats/grid_builder.hpp"
#include "io/json.hpp"
#include "io/json_text.hpp"
#include "io/text/grid_extractor.hpp"
#include "levelscope/core/table.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

using CsvFields = std::span<const std::string_view>;

constexpr std::size_t kSampledCsvRecords = 64;

/// Gives the lines of ascending offsets in linear time.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  std::size_t get_line(std::size_t offset) {
    line_ += std::ranges::count(text_.substr(offset_, offset - offset_), '\n');
    offset_ = offset;
    return line_;
  }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  std::size_t line_ = 1;
};

bool may_be_level_cell(std::string_view cell) {
  return trim(cell).contains('\n') || cell.contains("\\n") || cell.starts_with("[[") ||
         cell.starts_with("['") || cell.starts_with("[\"");
}

/// The number of fields of the first record that may have a level in a cell; 0 if none of the first has.
std::size_t find_sample_record_size(std::string_view text, char separator) {
  CsvRecords records(text, separator);
  try {
    for (std::size_t count = 0; count < kSampledCsvRecords && records.next(); ++count) {
      if (std::ranges::any_of(records.fields(), may_be_level_cell)) return records.written_fields();
    }
  } catch (const LineError&) {
    return 0;  // The sampled text may end inside quotes.
  }
  return 0;
}

void append_json_cell(std::string& json, std::string_view cell) {
  const std::string lower = cell.size() <= 5 ? to_lower_case(cell) : "";
  const std::optional<double> number = parse_number(cell);
  const bool is_code = cell.size() > 1 && cell.find_first_not_of("0123456789") == kNotFound &&
                       (cell[0] == '0' || cell.size() > 15);
  if (cell.empty() || lower == "true" || lower == "false" || lower == "nan") {
    json += cell.empty() || lower == "nan" ? "null" : lower;
  } else if (number && std::isfinite(*number) && !is_code) {
    append_number(json, *number);
  } else {
    append_json_text(json, cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell);
  }
}

/// Each row becomes a JSON record, so that one set of rules finds its level and its fields.
void read_sample_table(std::string_view text, char separator, std::size_t field_count, Source& source) {
  CsvRecords records(text, separator);
  while (records.next() &&
         (records.written_fields() != field_count || (field_count > 1 && records.fields().size() < 2)))
    continue;
  Texts header(records.fields().begin(), records.fields().end());
  if (std::ranges::any_of(header, may_be_level_cell)) {
    for (std::size_t column = 0; column < header.size(); ++column)
      header[column] = format_text("column_{}", column + 1);
    records.seek(records.start());
  }
  std::string json;
  LineCounter line_counter(text);
  const auto get_next = [&]() -> std::optional<JsonRecord> {
    do {
      if (!records.next()) return std::nullopt;
    } while (records.fields().empty() || is_fence(records.fields()[0]) ||
             std::ranges::equal(records.fields(), header));
    json = "{";
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (column > 0) json += ',';
      append_json_text(json, header[column].starts_with("Unnamed: ") ? "" : header[column]);
      append_json_cell(json += ':', column < records.fields().size() ? records.fields()[column] : "");
    }
    return JsonRecord{json += '}', line_counter.get_line(records.start())};
  };
  read_json_records(get_next, source);
}

/// Throws NotALevel if the first record of several fields names columns.
void refuse_table(std::string_view text, char separator) {
  CsvRecords records(text, separator);
  for (std::size_t count = 0; records.fields().size() < 2 || records.fields()[0].starts_with("# "); ++count) {
    if (count == kSampledCsvRecords || !records.next()) throw NotALevel("a single column of values");
  }
  const Texts first(records.fields().begin(), records.fields().end());
  std::set<std::string> below;
  std::size_t width = 0;
  for (std::size_t count = 0; count < kSampledCsvRecords && records.next(); ++count) {
    below.insert(records.fields().begin(), records.fields().end());
    width = std::max(width, records.fields().size());
  }
  const auto is_number = [](const std::string& field) { return !field.empty() && is_numeral(field); };
  if (width > first.size() && std::ranges::any_of(first, is_prose) && std::ranges::all_of(below, is_numeral))
    return;  // A title.
  const std::size_t foreign_count =
      std::ranges::count_if(first, [&](const std::string& field) { return !below.contains(field); });
  const bool has_word =
      std::ranges::any_of(first, [](const std::string& field) { return count_characters(field) > 1; });
  const bool is_telling = first.size() > 2 || has_word || std::ranges::all_of(below, is_number);
  if (std::set(first.begin(), first.end()).size() == first.size() && 2 * foreign_count > first.size() &&
      is_telling && std::ranges::none_of(first, is_number))
    throw NotALevel("a table with a header");
}

/// Whether the first row, or the first column, holds the numbers 0, 1, 2... that pandas writes.
bool has_numbering(const Level& level, bool is_column) {
  const int length = is_column ? level.height : level.width;
  if (length < 3 || (is_column ? level.width : level.height) < 2) return false;
  for (int index = 0; index < length; ++index) {
    if ((is_column ? level.at(0, index) : level.at(index, 0)) != std::to_string(index)) return false;
  }
  // A sheet of tiles in their order goes on counting, and three numbers may be tiles if they occur again.
  if ((is_column ? level.at(1, 0) : level.at(0, 1)) == std::to_string(length)) return false;
  return length > 3 || std::ranges::count(level.cells, level.cells[is_column ? level.index(0, 2) : 2]) == 1;
}

class CsvGridReader {
 public:
  CsvGridReader(std::string_view text, char separator, Source& source)
      : text_(text), records_(text, separator, true), line_counter_(text), source_(source) {}

  void read() {
    while (records_.next()) {
      CsvFields fields = records_.fields();
      // In "1, 2, " the last field is no cell, and a line of spaces is blank.
      if (!fields.empty() && fields.back() == " " &&
          (fields.size() == 1 ||
           (width_ != fields.size() && is_numeral(fields.front()) && fields[fields.size() - 2] != " ")))
        fields = fields.first(fields.size() - 1);
      if (fields.empty()) {
        end_block();
      } else if (is_text(fields)) {
        end_levels();
        if (!is_comment(get_record_text()) && source_.options.is_strict)
          fail_at(records_.line(), "the line is no row of a grid, and `strict=` refuses to drop it");
        ++source_.diagnostics.dropped_line_count;
      } else if (fields[0].empty() && fields.size() > 1 && fields[1] == "0" && grid_.rows() == 0) {
        has_index_ = true;  // The header of pandas, above its index.
      } else {
        add_row(fields.subspan(has_index_ ? 1 : 0));
      }
    }
    end_block();
    if (sample_count_ == 0 && blocks_.size() < 2 && (blocks_.empty() || blocks_[0].level.height < 2))
      throw NotALevel(blocks_.empty() ? "notes" : "one row of values");
    end_levels();
  }

 private:
  [[nodiscard]] std::string_view get_record_text() const {
    return trim(text_.substr(records_.start(), records_.end() - records_.start()));
  }

  /// A record with as many fields as the rows around it is a row.
  [[nodiscard]] bool is_text(CsvFields fields) const {
    if (fields.size() == width_) return false;
    const std::string_view line = get_record_text();
    if (fields.size() == 1)
      return grid_.rows() == 0 || contains_word(line) || is_heading(line) || is_fence(line);
    CsvRecords next = records_;
    if (!next.next() || next.fields().size() == fields.size())
      return is_comment(line) && next.fields().size() != fields.size();
    const bool is_size = fields.size() == 2 && grid_.rows() == 0 && next.fields().size() > 2 &&
                         std::ranges::contains(fields, std::to_string(next.fields().size()));
    return is_size || is_comment(line) || line.starts_with("# ") || std::ranges::any_of(fields, is_prose);
  }

  void add_row(CsvFields fields) {
    if (is_malformed_) return;
    width_ = fields.size() + (has_index_ ? 1 : 0);
    try {
      for (const std::string_view field : fields) grid_.add_field(field);
      grid_.end_row();
    } catch (const Error& error) {
      if (dynamic_cast<const NotALevel*>(&error) != nullptr && sample_count_ == 0 && blocks_.empty()) throw;
      grid_ = GridBuilder();
      end_levels();
      ++sample_count_;
      source_.emit({.problem = error.what(), .first_line = line_counter_.get_line(records_.start())});
      is_malformed_ = true;
    }
  }

  void end_block() {
    is_malformed_ = false;
    if (grid_.rows() > 0) blocks_.push_back(std::exchange(grid_, GridBuilder()).finish());
  }

  /// Blank lines separate levels, unless the blocks have one width and different heights, or one row each.
  void end_levels() {
    end_block();
    if (blocks_.empty()) return;
    const Level& first = blocks_[0].level;
    const bool is_even = first.height > 1 && std::ranges::all_of(blocks_, [&](const RawLevel& block) {
                           return block.level.height == first.height;
                         });
    const bool has_one_width =
        std::ranges::all_of(blocks_, [&](const RawLevel& block) { return block.level.width == first.width; });
    if (blocks_.size() > 1 && !is_even && (has_one_width || first.height == 1)) {
      GridBuilder whole;
      for (const RawLevel& block : std::exchange(blocks_, {})) {
        for (int row = 0; row < block.level.height; ++row) {
          for (int column = 0; column < block.level.width; ++column)
            whole.add_symbol(block.level.at(column, row));
          whole.end_row();
        }
      }
      blocks_.push_back(whole.finish());
      source_.add_diagnostic("read as one level, without its blank lines");
    }
    if (blocks_.size() > 1) source_.add_diagnostic("read as several levels, separated by blank lines");
    for (RawLevel& raw : std::exchange(blocks_, {})) {
      remove_numbering(raw.level);
      note_names_among_ids(raw.level);
      ++sample_count_;
      source_.emit(std::move(raw));
    }
  }

  void remove_numbering(Level& level) {
    if (has_index_) return;
    if (has_numbering(level, false)) {
      source_.record_repair(1, "took the first row, 0, 1, 2..., for the header that pandas writes");
      level = crop(level, {.row = 1}, level.width, level.height - 1);
    } else if (has_numbering(level, true)) {
      source_.record_repair(1, "took the first column, 0, 1, 2..., for the index that pandas writes");
      level = crop(level, {.column = 1}, level.width - 1, level.height);
    }
  }

  void note_names_among_ids(const Level& level) {
    const auto name = std::ranges::find_if(
        level.symbols, [](const Symbol& symbol) { return symbol.size() > 1 && !is_numeral(symbol); });
    if (name != level.symbols.end() && std::ranges::any_of(level.symbols, is_numeral))
      source_.add_diagnostic(format_text("names such as '{}' among its ids are tiles too", *name));
  }

  std::string_view text_;
  CsvRecords records_;
  LineCounter line_counter_;
  Source& source_;
  GridBuilder grid_;
  std::vector<RawLevel> blocks_;  ///< Those since the last line of text.
  std::size_t width_ = 0;         ///< The fields of the last row.
  std::size_t sample_count_ = 0;
  bool has_index_ = false;
  bool is_malformed_ = false;  ///< If true, the rest of the block is skipped.
};

bool has_space_separator(std::string_view head) {
  Paragraph paragraph;
  for (const std::string_view line : split(head, '\n')) {
    if (paragraph.lines.size() < kSampledCsvRecords) paragraph.lines.push_back({trim(line)});
  }
  find_cell_separator(paragraph);
  return paragraph.separator != kNoSeparator;
}

}  // namespace

void read_csv(Source& source) {
  source.bytes.begin_text();
  // Telling a table by its start spares reading it, however large it is.
  const std::string_view start = source.bytes.peek(kMebibyte).substr(0, kMebibyte);
  std::string_view head = start.size() < kMebibyte ? start : start.substr(0, start.rfind('\n'));
  const std::optional<char> separator = find_separator(head);
  const std::size_t skipped_size = head.data() - start.data();
  if (const std::size_t field_count = find_sample_record_size(head, separator.value_or(',')))
    return read_sample_table(source.bytes.rest().substr(skipped_size), separator.value_or(','), field_count,
                             source);
  if (!separator && has_space_separator(head))
    return extract_grids(source.bytes, TextKind::file, source, source.emit);
  refuse_table(head, separator.value_or(','));
  CsvGridReader(source.bytes.rest().substr(skipped_size), separator.value_or(','), source).read();
}

}  // namespace levelscope::io
