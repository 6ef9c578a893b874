// Tables as spreadsheets and scripts save them. Large ones are parsed in parallel, a block of records at a
// time.

#include <utf8.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "io/csv.hpp"
#include "io/tables/cell_numbers.hpp"
#include "io/tables/table_reader.hpp"
#include "io/tables/table_totals.hpp"
#include "levelscope/core/file_error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::size_t kHeaderSearchRecords = 200;
constexpr std::size_t kTableBlockBytes = kMebibyte;

/// Takes away the apostrophe that keeps a spreadsheet from running text as a formula.
std::string unescape_formula(std::string_view cell) {
  return std::string(cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell);
}

bool are_numbers(const Fields& fields) {
  unsigned forms = 0;
  for (const std::string_view field : fields) read_cell(field, forms);
  return (forms & kWords) == 0;
}

bool is_number(std::string_view cell) {
  unsigned forms = 0;
  return !is_missing(read_cell(cell, forms));
}

/// pandas calls columns without names 0, 1, 2...
bool counts_from_zero(const Fields& fields) {
  const std::size_t first = fields.front().empty() ? 1 : 0;
  for (std::size_t field = first; field < fields.size(); ++field) {
    if (fields[field] != std::to_string(field - first)) return false;
  }
  return true;
}

/// Whether the numbers count from 0 or 1: in any order, or starting again where tables were concatenated.
bool is_row_index(Numbers numbers) {
  const double first = numbers.front();
  const auto is_gap = [&](double number, double next) { return next != number + 1 && next != first; };
  const bool counts_up = numbers.size() == 1 || numbers[1] == first + 1;
  if ((first == 0 || first == 1) && counts_up && std::ranges::adjacent_find(numbers, is_gap) == numbers.end())
    return true;
  if (std::ranges::any_of(numbers, is_missing)) return false;
  std::ranges::sort(numbers);
  const auto is_not_next = [](double number, double next) { return next != number + 1; };
  return (numbers.front() == 0 || numbers.front() == 1) &&
         std::ranges::adjacent_find(numbers, is_not_next) == numbers.end();
}

class CsvTableReader {
 public:
  CsvTableReader(std::string_view text, const Context& context) : text_(text), context_(context) {
    separator_ = find_separator(text_).value_or('\0');
  }

  Table read() {
    const std::size_t start = skip_units(read_header());
    cut_off_totals(start);
    split_into_blocks(start);
    numbers_.assign(names_.size(), {});
    parallel_for(context_, names_.size(),
                 [&](std::size_t column) { numbers_[column].assign(rows_, kMissing); });
    parallel_for(
        context_, blocks_.size(), [&](std::size_t block) { read_numbers(blocks_[block]); }, "reading");

    std::vector<unsigned> forms(names_.size());
    unsigned table_forms = 0;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      for (const Block& block : blocks_) forms[column] |= block.forms[column];
      if (is_column_of_names(names_[column])) forms[column] = kWords;
      if ((forms[column] & kWords) == 0) table_forms |= forms[column];
    }
    for (std::size_t column = 0; column < names_.size(); ++column)
      resolve_decimal_marks(column, forms[column], table_forms);
    return drop_totals(assemble(forms), context_);
  }

 private:
  struct Block {
    std::size_t start = 0;
    std::size_t end = 0;
    std::size_t first_row = 0;
    std::size_t most_rows = 0;  ///< Empty records count here and are no rows.
    std::size_t rows = 0;
    std::vector<unsigned> forms;
  };

  [[nodiscard]] std::size_t get_usual_width() const {
    std::map<std::size_t, std::size_t> by_width;
    CsvRecords records(text_, separator_);
    for (std::size_t seen = 0; seen < kHeaderSearchRecords && records.next(); ++seen) {
      if (!records.fields().empty()) ++by_width[records.fields().size()];
    }
    if (by_width.empty()) fail("the table is empty");
    if (by_width.size() > 1) by_width.erase(1);
    return std::max_element(by_width.rbegin(), by_width.rend(),
                            [](auto a, auto b) { return a.second < b.second; })
        ->first;
  }

  /// Whether a wide enough record is a title all the same: a blank line parts it from a record of words.
  [[nodiscard]] bool stands_apart(const CsvRecords& candidate, std::size_t width) const {
    CsvRecords records(text_, separator_);
    records.seek(candidate.end());
    if (!records.next() || !records.fields().empty()) return false;
    while (records.fields().empty() && records.next()) continue;
    const auto is_word = [](std::string_view field) { return !are_numbers({field}); };
    const bool is_misshapen = records.written_fields() != candidate.written_fields() || width == 1;
    return is_misshapen && records.fields().size() >= width && std::ranges::all_of(records.fields(), is_word);
  }

  /// Finds the header below any title, and returns where the rows start.
  std::size_t read_header() {
    const std::size_t width = get_usual_width();
    CsvRecords records(text_, separator_);
    bool has_title = false;
    while (records.next()) {
      const Fields& fields = records.fields();
      if (fields.size() >= width && !fields.front().starts_with("# ") && !stands_apart(records, width)) break;
      has_title |= !fields.empty();
    }
    const Fields& fields = records.fields();
    if (fields.empty()) fail("the table has no header");
    if (has_title)
      context_.log_message(
          format_text("took line {} for the header, and left out the lines above", records.line()));
    const bool has_header = !are_numbers(fields) || counts_from_zero(fields);
    if (!has_header)
      context_.log_message("there is no header, so the columns are called column_1, column_2...");
    std::set<std::string> seen;
    for (const std::string_view field : fields) {
      if (!utf8::is_valid(field.begin(), field.end()))
        fail_at(records.line(), "the text is not UTF-8; save it as UTF-8");
      is_named_.push_back(has_header && !field.empty() && field != "Unnamed: 0");
      names_.push_back(is_named_.back() ? unescape_formula(field)
                                        : format_text("column_{}", names_.size() + 1));
      if (!seen.insert(names_.back()).second) {
        fail_at(records.line(), "two columns are called '{}'; rename one", names_.back());
      }
    }
    if (has_header) header_.assign(fields.begin(), fields.end());
    return has_header ? records.end() : records.start();
  }

  /// Moves past a row below the header that has no number, but words above the next row's numbers.
  [[nodiscard]] std::size_t skip_units(std::size_t start) const {
    CsvRecords units(text_, separator_);
    CsvRecords below(text_, separator_);
    units.seek(start);
    if (!units.next()) return start;
    below.seek(units.end());
    below.next();
    std::size_t words = 0;
    bool above_number = false;
    for (std::size_t column = 0;
         column < std::min({units.fields().size(), below.fields().size(), names_.size()}); ++column) {
      if (is_column_of_names(names_[column])) continue;
      if (is_number(units.fields()[column])) return start;
      if (are_numbers({units.fields()[column]})) continue;
      ++words;
      above_number |= is_number(below.fields()[column]);
    }
    if (words < 2 || !above_number) return start;
    context_.log_message(format_text("took line {} for units, and left it out", units.line()));
    return units.end();
  }

  /// Cuts off last rows of totals that cannot be levels: their label would turn a column of numbers into
  /// text, or stands in place of two names.
  void cut_off_totals(std::size_t start) {
    for (std::size_t dropped = 0; dropped < kMaxRowsAtFoot; ++dropped) {
      const std::size_t last_line = text_.find_last_of("\r\n", text_.find_last_not_of(",; \t\r\n")) + 1;
      if (last_line <= start || std::ranges::count(text_.substr(last_line), '"') % 2 == 1) return;
      CsvRecords records(text_, separator_);
      records.seek(last_line);
      records.next();
      const Fields& fields = records.fields();
      const auto label = std::ranges::find_if(fields, [](auto field) { return !field.empty(); });
      if (fields.size() > names_.size() || fields.end() - label < 2 || !is_label_of_totals(*label)) return;
      const std::size_t column = label - fields.begin();
      const bool lacks_name = label[1].empty() && is_column_of_names(names_[column + 1]);
      if (!are_numbers({label + 1, fields.end()}) || !(lacks_name || starts_with_number(column, start)))
        return;
      context_.log_message(
          format_text("left out line {}, '{}', which sums up the others", records.line(), *label));
      text_ = text_.substr(0, last_line);
    }
  }

  [[nodiscard]] bool starts_with_number(std::size_t column, std::size_t start) const {
    CsvRecords records(text_, separator_);
    records.seek(start);
    while (records.next() && records.fields().empty()) continue;
    const Fields& fields = records.fields();
    return !is_column_of_names(names_[column]) && (column >= fields.size() || are_numbers({fields[column]}));
  }

  void split_into_blocks(std::size_t start) {
    while (start < text_.size()) {
      std::size_t end = std::min(text_.find('\n', start + kTableBlockBytes), text_.size() - 1) + 1;
      if (text_.substr(start, end - start).contains('"')) {
        // A line may end inside quotes, and only parsing tells.
        CsvRecords records(text_, separator_);
        records.seek(start);
        while (records.end() < end) records.next();
        end = records.end();
      }
      blocks_.push_back({.start = start, .end = end, .forms = std::vector<unsigned>(names_.size())});
      start = end;
    }
    parallel_for(context_, blocks_.size(), [&](std::size_t index) {
      Block& block = blocks_[index];
      block.most_rows = count_lines(text_.substr(block.start, block.end - block.start));
    });
    for (Block& block : blocks_) block.first_row = std::exchange(rows_, rows_ + block.most_rows);
    if (rows_ * names_.size() > 64 * text_.size())
      fail("nearly all of the table's rows are empty or cut short");
  }

  static std::size_t count_lines(std::string_view text) {
    std::size_t lines = 1;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
      lines += (text[at] == '\n') | ((text[at] == '\r') & (text[at + 1] != '\n'));
    }
    return lines;
  }

  /// Leaves out empty records, and the header where joined files repeat it.
  template <typename Use>
  std::size_t for_each_row(const Block& block, Use use) const {
    CsvRecords records(text_, separator_);
    records.seek(block.start);
    std::size_t row = block.first_row;
    while (records.end() < block.end && records.next()) {
      if (records.fields().empty()) continue;
      if (!header_could_be_row() && std::ranges::equal(records.fields(), header_)) continue;
      use(records, row++);
    }
    return row - block.first_row;
  }

  [[nodiscard]] bool header_could_be_row() const { return header_.empty() || header_.front() == "0"; }

  void read_numbers(Block& block) {
    block.rows = for_each_row(block, [&](const CsvRecords& records, std::size_t row) {
      const Fields& fields = records.fields();
      if (fields.size() > names_.size() || records.written_fields() < names_.size()) {
        fail_at(records.line(), "the row has {} where the header has {}; {}",
                format_count(records.written_fields(), "field"), names_.size(),
                fields.size() > names_.size() ? "name every column, and quote text that holds the separator"
                                              : "complete or remove it");
      }
      for (std::size_t column = 0; column < fields.size(); ++column) {
        unsigned& forms = block.forms[column];
        if ((forms & kWords) == 0) numbers_[column][row] = read_cell(fields[column], forms);
      }
    });
  }

  /// Settles whether 1,250 and 1.250 have decimals or thousands: by the column's other cells, else the
  /// table's.
  void resolve_decimal_marks(std::size_t column, unsigned forms, unsigned table_forms) {
    if ((forms & kWords) != 0 || (forms & (kPointOrGroups | kCommaOrGroups)) == 0) return;
    constexpr unsigned kMarks = kDecimalPoint | kDecimalComma;
    const unsigned marks = (forms & kMarks) != 0 ? forms & kMarks : table_forms & kMarks;
    const bool points_in_doubt = (forms & kPointOrGroups) != 0 && marks == kDecimalComma;
    const bool commas_in_doubt = (forms & kCommaOrGroups) != 0 && marks != kDecimalComma;
    if (!points_in_doubt && !commas_in_doubt) return;
    for (const Block& block : blocks_) {
      for_each_row(block, [&](const CsvRecords& records, std::size_t row) {
        const std::string_view cell = column < records.fields().size() ? records.fields()[column] : "";
        unsigned form = 0;
        read_cell(cell, form);
        if ((form & (points_in_doubt ? kPointOrGroups : kCommaOrGroups)) == 0) return;
        if (marks == 0 && separator_ == ';') return;  // Semicolons are chosen where the comma is decimal.
        if (marks == 0 || marks == kMarks) {
          fail_at(records.line(),
                  "'{}' in column '{}' may have decimals or thousands; save numbers without marks "
                  "between thousands, and with decimal points",
                  cell, names_[column]);
        }
        numbers_[column][row] = *parse_with_mark(cell, marks == kDecimalComma ? ',' : '.');
      });
    }
  }

  template <typename Values>
  [[nodiscard]] Values remove_gaps(Values values) const {
    auto end = values.begin();
    for (const Block& block : blocks_) {
      const auto first = values.begin() + block.first_row;
      end = first == end ? end + block.rows : std::move(first, first + block.rows, end);
    }
    values.erase(end, values.end());
    return values;
  }

  Table assemble(const std::vector<unsigned>& forms) {
    std::map<std::size_t, Texts> texts;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if ((forms[column] & kWords) != 0) texts[column].resize(rows_);
    }
    parallel_for(context_, texts.empty() ? 0 : blocks_.size(), [&](std::size_t block) {
      for_each_row(blocks_[block], [&](const CsvRecords& records, std::size_t row) {
        for (auto& [column, cells] : texts) {
          if (column >= records.fields().size()) break;
          cells[row] = unescape_formula(records.fields()[column]);
          if (!utf8::is_valid(cells[row])) fail_at(records.line(), "the text is not UTF-8; save it as UTF-8");
        }
      });
    });
    Table table;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      if (texts.contains(column)) {
        table.add(names_[column], remove_gaps(std::move(texts[column])));
        note_stray_words(table.columns().back());
      } else if (Numbers numbers = remove_gaps(std::move(numbers_[column])); !is_filler(column, numbers)) {
        table.add(names_[column], std::move(numbers));
      }
    }
    return table;
  }

  /// A slip in one cell turns a column of numbers into text, which analyses leave out.
  void note_stray_words(const Column& column) const {
    const auto& cells = std::get<Texts>(column.values);
    const std::span sample(cells.data(), std::min<std::size_t>(cells.size(), 100));
    if (is_column_of_names(column.name) || 2 * std::ranges::count_if(sample, is_number) <= std::ssize(sample))
      return;
    const auto word =
        std::ranges::find_if(cells, [](const std::string& cell) { return !are_numbers({cell}); });
    if (word == cells.end()) return;
    context_.log_message(
        format_text("the column '{}' is read as text, since row {} has '{}'; correct or empty that cell",
                    column.name, word - cells.begin() + 1, *word));
  }

  /// A column without a name that is empty, or is the row index that pandas and R write first.
  [[nodiscard]] bool is_filler(std::size_t column, const Numbers& numbers) const {
    if (is_named_[column] || header_.empty()) return false;
    if (std::ranges::all_of(numbers, is_missing) || (column == 0 && is_row_index(numbers))) return true;
    context_.log_message(
        format_text("column {} has no name, so it is called {}", column + 1, names_[column]));
    return false;
  }

  std::string_view text_;
  const Context& context_;
  char separator_;
  std::vector<std::string> header_;  ///< As written; empty if there is none.
  std::vector<std::string> names_;
  std::vector<bool> is_named_;
  std::vector<Block> blocks_;
  std::size_t rows_ = 0;
  std::vector<Numbers> numbers_;
};

}  // namespace

Table read_csv_table(std::string_view text, const Context& context) {
  return CsvTableReader(text, context).read();
}

}  // namespace levelscope::io
