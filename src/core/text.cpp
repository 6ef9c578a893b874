#include "levelscope/core/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <ranges>

#include "levelscope/core/error.hpp"

namespace levelscope {
namespace {

// The sequences of Unicode Technical Standard 51 show as one emoji. Other clusters stay apart, since levels
// use any code points as tiles.
constexpr char32_t kJoiner = 0x200D;

bool is_half_of_flag(char32_t point) { return point >= 0x1F1E6 && point <= 0x1F1FF; }

/// A variation selector, key cap, skin tone or tag.
bool modifies_emoji(char32_t point) {
  return point == 0xFE0E || point == 0xFE0F || point == 0x20E3 || (point >= 0x1F3FB && point <= 0x1F3FF) ||
         (point >= 0xE0020 && point <= 0xE007F);
}

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  return (bits & 0x8080'8080'8080'8080) == 0;
}

/// In bytes, of valid UTF-8.
std::size_t get_first_character_size(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80 &&
      (text.size() == 1 || static_cast<unsigned char>(text[1]) < 0x80))
    return 1;
  const char* end = text.begin();
  char32_t last = utf8::unchecked::next(end);
  for (bool is_second = true; end != text.end(); is_second = false) {
    const char32_t point = utf8::unchecked::peek_next(end);
    const bool ends_flag = is_second && is_half_of_flag(last) && is_half_of_flag(point);
    if (!ends_flag && !modifies_emoji(point) && point != kJoiner && (last != kJoiner || point < kJoiner))
      break;
    last = utf8::unchecked::next(end);
  }
  return end - text.begin();
}

}  // namespace

std::string format_text_from_arguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string to_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return parts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string format_number(double value) {
  const bool is_fixed = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  std::array<char, 32> digits{};
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, format).ptr};
}

std::string format_thousands(std::size_t count) {
  std::string digits = std::to_string(count);
  for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) digits.insert(place, ",");
  return digits;
}

std::string format_count(std::size_t count, std::string_view noun) {
  return format_text("{} {}{}", format_thousands(count), noun, count == 1 ? "" : "s");
}

std::size_t count_characters(std::string_view text) {
  if (is_ascii(text)) return text.size();
  if (utf8::is_valid(text.begin(), text.end())) {
    std::size_t count = 0;
    for (; !text.empty(); ++count) text.remove_prefix(get_first_character_size(text));
    return count;
  }
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::vector<std::string_view> characters(std::string_view text) {
  if (!utf8::is_valid(text.begin(), text.end())) fail("the text is not UTF-8; save it as UTF-8");
  std::vector<std::string_view> found;
  found.reserve(text.size());
  for (; !text.empty(); text.remove_prefix(found.back().size())) {
    found.push_back(text.substr(0, get_first_character_size(text)));
  }
  return found;
}

}  // namespace levelscope
