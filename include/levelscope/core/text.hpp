#pragma once

#include <cstddef>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace levelscope {

std::string format_text_from_arguments(std::string_view pattern, std::format_args arguments);

/// std::format, compiled once: its implementation adds three seconds to each translation unit that calls it.
template <typename... Args>
std::string format_text(std::format_string<Args...> pattern, Args&&... args) {
  return format_text_from_arguments(pattern.get(), std::make_format_args(args...));
}

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);
/// With ASCII letters in lower case.
std::string to_lower_case(std::string_view text);
/// The parts between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
/// The number that all of the text spells, with a point for decimals.
std::optional<double> parse_number(std::string_view text);
/// The shortest digits that read back as `value`, without an exponent from 1e-4 up to 1e16: "0.0001" and
/// "100000", where std::format writes "1e-04" and "1e+05".
std::string format_number(double value);
/// "9,016".
std::string format_thousands(std::size_t count);
/// "1 level", "9,016 levels". The plural adds an s.
std::string format_count(std::size_t count, std::string_view noun);
/// How many Unicode characters UTF-8 text holds. An emoji of several code points is one.
std::size_t count_characters(std::string_view text);
/// The Unicode characters of UTF-8 text. Throws Error if it is not UTF-8.
std::vector<std::string_view> characters(std::string_view text);

}  // namespace levelscope
