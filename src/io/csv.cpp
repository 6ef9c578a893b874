#include "io/csv.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <map>

#include "levelscope/core/file_error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

constexpr std::size_t kSampledRecords = 200;

/// Of eight bytes, little-endian, the first that is the separator or no higher than CR has its top bit set,
/// and none before it has (S. E. Anderson, "Bit Twiddling Hacks": hasless).
std::uint64_t list_possible_stops(std::uint64_t word, char separator) {
  constexpr std::uint64_t kOnes = 0x0101'0101'0101'0101;
  const auto below = [](std::uint64_t bytes, std::uint64_t limit) {
    return (bytes - kOnes * limit) & ~bytes & kOnes * 0x80;
  };
  return below(word, '\r' + 1) | below(word ^ kOnes * static_cast<unsigned char>(separator), 1);
}

/// How many of the first records have the commonest number of fields above one; 0 if most have one field.
std::size_t count_even_records(std::string_view text, char separator) {
  std::map<std::size_t, std::size_t> by_width;
  std::size_t sampled = 0;
  CsvRecords records(text, separator);
  try {
    while (sampled < kSampledRecords && records.next()) {
      if (records.fields().empty()) continue;
      ++sampled;
      ++by_width[records.written_fields()];
    }
  } catch (const LineError&) {
    ++by_width[1];  // A quote out of place, which the right separator may explain.
  }
  const std::size_t single = by_width[1];
  std::size_t most = 0;
  for (const auto& [width, count] : by_width) most = std::max(most, width > 1 ? count : 0);
  return single > 4 + most ? 0 : most;
}

}  // namespace

std::size_t CsvRecords::line() const {
  const std::string_view before = text_.substr(0, start_);
  return 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
}

std::string_view CsvRecords::read_plain_field() {
  const std::size_t first = at_;
  std::size_t last = at_;
  for (std::uint64_t word = 0; last + sizeof word <= text_.size(); last += sizeof word) {
    std::memcpy(&word, &text_[last], sizeof word);
    if (const std::uint64_t stops = list_possible_stops(word, separator_)) {
      last += std::countr_zero(stops) / 8;
      break;
    }
  }
  while (last < text_.size() && text_[last] != separator_ && text_[last] != '\n' && text_[last] != '\r')
    ++last;
  at_ = last;
  while (last > first && (text_[last - 1] == ' ' || text_[last - 1] == '\t')) --last;
  return text_.substr(first, last - first);
}

std::string_view CsvRecords::read_quoted_field() {
  const std::size_t first = ++at_;
  bool has_escapes = false;
  while (true) {
    at_ = text_.find('"', at_);
    if (at_ == std::string_view::npos) fail_at(line(), "a quote is never closed");
    if (text_.substr(++at_, 1) != "\"") break;
    has_escapes = true;
    ++at_;
  }
  const std::string_view inside = text_.substr(first, at_ - 1 - first);
  const std::string_view after = read_plain_field();
  if (!has_escapes && after.empty()) return inside;
  std::string& field = unescaped_.emplace_back();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) field += inside[at];
  return field += after;
}

bool CsvRecords::next() {
  if (at_ >= text_.size()) return false;
  start_ = at_;
  fields_.clear();
  unescaped_.clear();
  for (bool has_more = true; has_more;) {
    const std::size_t field_start = at_;
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    const bool is_quoted = at_ < text_.size() && text_[at_] == '"';
    fields_.push_back(is_quoted ? read_quoted_field() : read_plain_field());
    if (keeps_spaces_ && fields_.back().empty() && !is_quoted && at_ > field_start) fields_.back() = " ";
    has_more = at_ < text_.size() && text_[at_] == separator_;
    at_ = std::min(at_ + 1, text_.size());
  }
  if (at_ < text_.size() && text_[at_ - 1] == '\r' && text_[at_] == '\n') ++at_;
  written_fields_ = fields_.size();
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  return true;
}

std::optional<char> find_separator(std::string_view& text) {
  const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
  if (first_line.size() == 5 && to_lower_case(first_line).starts_with("sep=")) {
    text.remove_prefix(first_line.size());
    return first_line.back();
  }
  std::optional<char> best;
  std::size_t most = 0;
  // The comma comes after the others, since it may be a decimal mark between them.
  for (const char separator : {'\t', ';', ',', '|'}) {
    const std::size_t even = count_even_records(text, separator);
    if (even <= most) continue;
    best = separator;
    most = even;
  }
  return best;
}

bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && text.substr(first, 1).find_first_of("=+-@\t\r") == 0;
}

}  // namespace levelscope::io
