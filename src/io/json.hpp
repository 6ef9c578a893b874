#pragma once

#include <simdjson.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/formats/reader.hpp"

namespace levelscope::io {

using Json = simdjson::dom::element;
using JsonList = simdjson::dom::array;

/// Parses one value at a time; each lasts until the next.
class JsonParser {
 public:
  JsonParser();
  /// Throws LineError, counting from `first_line`, if the text is no JSON or is nested too deeply.
  Json parse(std::string_view text, std::size_t first_line = 1);
  /// Nothing if the text is no JSON.
  std::optional<Json> try_parse(std::string_view text);

 private:
  simdjson::dom::parser parser_;
};

/// Cuts a stream into the texts of the values that stand side by side in it or in its outermost list, so that
/// a file of any size is parsed a value at a time. It only matches brackets: checking is left to the parser.
class JsonSplitter {
 public:
  explicit JsonSplitter(ByteStream& bytes) : bytes_(bytes) {}

  /// The next byte that is no white space, or 0 at the end.
  char peek();
  /// Moves past that byte if it is `byte`.
  bool take(char byte);
  /// The text of the next value. It lasts until the next call. If `is_outermost`, a record of JSON Lines that
  /// lacks its end stops where the next one starts.
  std::string_view next_value(bool is_outermost = false);
  /// Moves past what ends an item of a list; false if that ended the list.
  bool more_items();
  /// The line that the last value started on.
  [[nodiscard]] std::size_t line() const { return value_line_; }

 private:
  ByteStream& bytes_;
  std::size_t line_ = 1;
  std::size_t value_line_ = 1;
  bool has_line_records_ = false;
};

/// The field of an object, unless it is absent or null.
std::optional<Json> find_field(Json object, std::string_view key);
/// These throw Error if the field is absent or of another type.
JsonList list_field(Json object, std::string_view key);
std::int64_t read_integer_field(Json object, std::string_view key);
/// Empty if the field is absent or no list.
std::vector<Json> read_optional_list_field(Json object, std::string_view key);
/// Empty if the field is absent or no text.
std::string_view read_text_field(Json object, std::string_view key);

/// `fallback` if the field is absent or no number.
double read_number_field(Json object, std::string_view key, double fallback = 0);
/// True unless the field is false.
bool read_default_true_field(Json object, std::string_view key);
/// A string as it is, a number or a boolean as JSON spells it; else empty.
std::string format_scalar(Json value);

struct JsonSyntaxError {
  std::size_t offset = 0;
  std::string description;
};
/// simdjson does not tell where an error is, so the text is parsed again.
JsonSyntaxError locate_syntax_error(std::string_view text);

/// The text of a record, and the line of the file that it comes from.
struct JsonRecord {
  std::string_view text;
  std::size_t line = 0;
};
/// Reads a sample from each record that `get_next` gives, until it gives none.
void read_json_records(const std::function<std::optional<JsonRecord>()>& get_next, Source& source);
/// Emits the levels of the JSON values within a text. Returns false, and emits nothing, if they have none.
bool read_embedded_json(std::string_view text, Source& source);

}  // namespace levelscope::io
