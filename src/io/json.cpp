#include "io/json.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "io/limits.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

bool is_json_space(char byte) { return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t'; }

/// Whether one of eight bytes is a quote, a backslash or a line feed (S. E. Anderson, "Bit Twiddling Hacks":
/// haszero).
bool has_string_syntax(const char* bytes) {
  constexpr std::uint64_t kOnes = 0x0101'0101'0101'0101;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  const auto find_byte = [&](std::uint64_t byte) {
    return ((word ^ kOnes * byte) - kOnes) & ~(word ^ kOnes * byte);
  };
  return ((find_byte('"') | find_byte('\\') | find_byte('\n')) & kOnes * 0x80) != 0;
}

/// Finds where a value ends, over as many looks at the stream as that takes.
class ValueScan {
 public:
  /// The value's length, if it ends inside `text`, which starts with all that earlier calls saw.
  std::optional<std::size_t> find_end(std::string_view text) {
    std::size_t at = at_;
    for (; at < text.size(); ++at) {
      if (in_string_) {
        while (at + sizeof(std::uint64_t) < text.size() && !has_string_syntax(&text[at]))
          at += sizeof(std::uint64_t);
        if (text[at] == '\\') {
          ++at;
        } else if (text[at] == '"') {
          in_string_ = false;
          if (depth_ == 0) return at + 1;
        } else if (text[at] == '\n') {
          return at;  // The string is truncated.
        }
        continue;
      }
      while (depth_ > 0 && at + 1 < text.size() && !kMatters[static_cast<unsigned char>(text[at])]) ++at;
      const char byte = text[at];
      if (byte == '"') {
        in_string_ = true;
      } else if (byte == '[' || byte == '{') {
        if (++depth_ > kMaxNesting) fail("it is nested deeper than the limit of {}", kMaxNesting);
      } else if (byte == ']' || byte == '}') {
        if (depth_ == 0) return at;
        if (--depth_ == 0) return at + 1;
      } else if (depth_ == 0 && (byte == ',' || is_json_space(byte))) {
        return at;
      }
    }
    at_ = at;
    return std::nullopt;
  }

 private:
  static constexpr std::array<bool, 256> kMatters = [] {
    std::array<bool, 256> matters{};
    for (const char byte : {'"', '[', ']', '{', '}'}) matters[byte] = true;
    return matters;
  }();

  std::size_t at_ = 0;
  int depth_ = 0;
  bool in_string_ = false;
};

/// Python's json writes NaN and Infinity, which JSON lacks. This is the text with null for them.
std::string replace_non_finite(std::string_view text) {
  std::string result;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const std::size_t word = rest.starts_with("NaN")         ? 3
                             : rest.starts_with("Infinity")  ? 8
                             : rest.starts_with("-Infinity") ? 9
                                                             : 0;
    if (word > 0 && !in_string) {
      result += "null";
      at += word - 1;
      continue;
    }
    result += text[at];
    if (text[at] == '"') in_string = !in_string;
    if (text[at] == '\\' && at + 1 < text.size()) result += text[++at];
  }
  return result;
}

}  // namespace

JsonParser::JsonParser() {
  if (parser_.allocate(0, kMaxNesting + 1) != simdjson::SUCCESS) throw std::bad_alloc();
}

std::optional<Json> JsonParser::try_parse(std::string_view text) {
  Json value;
  simdjson::error_code error = parser_.parse(text.data(), text.size()).get(value);
  if (error == simdjson::TAPE_ERROR || error == simdjson::NUMBER_ERROR)
    error = parser_.parse(simdjson::padded_string(replace_non_finite(text))).get(value);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::DEPTH_ERROR) fail("it is nested deeper than the limit of {}", kMaxNesting);
  return error == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

Json JsonParser::parse(std::string_view text, std::size_t first_line) {
  if (const std::optional<Json> value = try_parse(text)) return *value;
  const std::string checked = replace_non_finite(text);
  const JsonSyntaxError error = locate_syntax_error(checked);
  fail_at(first_line + std::ranges::count(std::string_view(checked).substr(0, error.offset), '\n'),
          "it is not valid JSON: {}", error.description);
}

char JsonSplitter::peek() {
  for (auto text = bytes_.peek(1); !text.empty(); text = bytes_.peek(1)) {
    if (!is_json_space(text.front())) return text.front();
    line_ += text.front() == '\n';
    bytes_.skip(1);
  }
  return 0;
}

bool JsonSplitter::take(char byte) {
  if (peek() != byte) return false;
  bytes_.skip(1);
  return true;
}

std::string_view JsonSplitter::next_value(bool is_outermost) {
  if (peek() == 0) fail_at(line_, "the JSON ends too early");
  value_line_ = line_;
  ValueScan scan;
  std::string_view text = bytes_.peek(1);
  std::optional<std::size_t> end;
  const auto find_record_end = [&](std::optional<std::size_t> value_end) {
    if (!is_outermost) return value_end;
    const std::size_t line_end = text.substr(0, value_end.value_or(text.size())).find('\n');
    if (line_end == std::string_view::npos || !text.substr(line_end).starts_with("\n{")) return value_end;
    const bool may_continue = std::string_view("[,:").contains(trim(text.substr(0, line_end)).back());
    return has_line_records_ || !may_continue ? line_end : value_end;
  };
  while (!(end = find_record_end(scan.find_end(text)))) {
    const std::size_t seen = text.size();
    if (seen > kMaxPieceBytes) {
      fail_at(line_,
              "one JSON value is larger than the limit of {} MiB; save a list of levels, or JSON Lines",
              kMaxPieceBytes / kMebibyte);
    }
    text = bytes_.peek(std::min(2 * seen, kMaxPieceBytes) + 1);
    if (text.size() == seen) break;
  }
  text = text.substr(0, end.value_or(text.size()));
  if (text.empty()) fail_at(line_, "it is not valid JSON: a value is missing");
  bytes_.skip(text.size());
  line_ += std::ranges::count(text, '\n');
  has_line_records_ = is_outermost && line_ == value_line_;
  return text;
}

bool JsonSplitter::more_items() {
  if (take(',')) return true;
  if (take(']')) return false;
  fail_at(line_, "it is not valid JSON: {}", peek() == 0 ? "it ends too early" : "a comma is missing");
}

std::optional<Json> find_field(Json object, std::string_view key) {
  Json field;
  if (object[key].get(field) != simdjson::SUCCESS || field.is_null()) return std::nullopt;
  return field;
}

JsonList list_field(Json object, std::string_view key) {
  JsonList list;
  if (object[key].get(list) != simdjson::SUCCESS) fail("the field '{}' is missing or is no list", key);
  return list;
}

std::vector<Json> read_optional_list_field(Json object, std::string_view key) {
  std::vector<Json> items;
  JsonList list;
  if (object[key].get(list) != simdjson::SUCCESS) return items;
  for (const Json item : list) items.push_back(item);
  return items;
}

std::int64_t read_integer_field(Json object, std::string_view key) {
  std::int64_t number = 0;
  if (object[key].get(number) != simdjson::SUCCESS) fail("the field '{}' is missing or is no integer", key);
  return number;
}

double read_number_field(Json object, std::string_view key, double fallback) {
  double number = 0;
  return object[key].get(number) == simdjson::SUCCESS ? number : fallback;
}

bool read_default_true_field(Json object, std::string_view key) {
  bool value = true;
  return object[key].get(value) != simdjson::SUCCESS || value;
}

std::string format_scalar(Json value) {
  if (value.is_string()) return std::string(std::string_view(value));
  return value.is_number() || value.is_bool() ? simdjson::minify(value) : "";
}

std::string_view read_text_field(Json object, std::string_view key) {
  std::string_view text;
  return object[key].get(text) == simdjson::SUCCESS ? text : std::string_view();
}

}  // namespace levelscope::io
