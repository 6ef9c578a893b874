#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace levelscope::io {

/// Splits text into records as RFC 4180 has them, with any separator and any line ending.
class CsvRecords {
 public:
  /// If `keeps_spaces`, a field of nothing but spaces is one space and not empty.
  CsvRecords(std::string_view text, char separator, bool keeps_spaces = false)
      : text_(text), separator_(separator), keeps_spaces_(keeps_spaces) {}

  /// Moves to the next record. Throws LineError if a quote is never closed.
  bool next();
  /// Without quotes or the spaces around them, and without the empty ones at the end. They last until next.
  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
  /// How many there were with the empty ones.
  [[nodiscard]] std::size_t written_fields() const { return written_fields_; }
  /// The line on which the record starts, from 1.
  [[nodiscard]] std::size_t line() const;
  /// Where the record starts, and where the next does.
  [[nodiscard]] std::size_t start() const { return start_; }
  [[nodiscard]] std::size_t end() const { return at_; }
  /// Goes on from the start of another record.
  void seek(std::size_t offset) { at_ = offset; }

 private:
  std::string_view read_quoted_field();
  std::string_view read_plain_field();

  std::string_view text_;
  char separator_;
  bool keeps_spaces_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
  std::size_t written_fields_ = 0;
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;
};

/// The separator that splits the first records most evenly: comma, semicolon, tab or bar. None if there is
/// one column. Moves `text` past a "sep=;" line, which Excel takes as the answer.
std::optional<char> find_separator(std::string_view& text);

/// Whether a spreadsheet would run the text as a formula (OWASP, "CSV Injection"), apostrophes in front
/// aside. Such text is written with one more apostrophe, so that the reader can always take one away.
bool looks_like_formula(std::string_view text);

}  // namespace levelscope::io
