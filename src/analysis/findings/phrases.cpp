#include "analysis/findings/phrases.hpp"

#include <array>
#include <cmath>

#include "levelscope/core/text.hpp"

namespace levelscope {

std::string format_percent(double share) {
  if (share > 0 && share < 0.01) return "<1%";
  if (share > 0.99 && share < 1) return ">99%";
  return format_text("{}%", std::lround(100 * share));
}

std::string format_percent(std::size_t part, std::size_t whole) {
  return format_percent(static_cast<double>(part) / static_cast<double>(whole));
}

std::string format_ordinal(double rank) {
  constexpr std::array kSuffixes = {"th", "st", "nd", "rd"};
  const auto number = static_cast<std::size_t>(rank);
  return format_thousands(number) +
         kSuffixes[number % 10 < kSuffixes.size() && number / 10 % 10 != 1 ? number % 10 : 0];
}

std::string format_word_list(std::vector<std::string> words) {
  if (words.size() < 2) return join(words);
  const std::string last = std::move(words.back());
  words.pop_back();
  return join(words) + " and " + last;
}

std::string format_brief_number(double value) {
  return std::abs(value) >= 999.5 ? format_text("{:.0f}", value) : format_text("{:.3g}", value);
}

}  // namespace levelscope
