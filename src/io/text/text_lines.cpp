#include "io/text/text_lines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

std::string_view get_leading_letters(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_letter)};
}

}  // namespace

bool starts_with_word(std::string_view text) { return contains_word(get_leading_letters(text)); }

bool starts_with_token(std::string_view text) {
  if (text.starts_with("<|") || text.starts_with("</") || text.starts_with("[/"))
    return text.size() > 3 && is_letter(text[2]);
  if (text.starts_with('<') || text.starts_with('[')) return starts_with_word(text.substr(1));
  return text.starts_with("```") || text.starts_with("\"\"\"") || text.starts_with("'''");
}

bool is_numeral(std::string_view cell) {
  return cell.find_first_not_of(kDigits) == kNotFound ||
         (cell.find_first_of(kDigits) != kNotFound && parse_number(cell).has_value());
}

void Alphabet::add(std::string_view text) {
  for (const char byte : text) bytes[static_cast<unsigned char>(byte)] = true;
}

bool Alphabet::contains_most(std::string_view text) const {
  std::ptrdiff_t balance = 0;
  for (const char byte : text) balance += byte == ' ' ? 0 : contains(byte) ? 1 : -1;
  return balance > 0;
}

bool Alphabet::contains_all(std::string_view text) const {
  return std::ranges::all_of(trim(text), [&](char byte) { return contains(byte); });
}

Alphabet make_alphabet(const Game* game) {
  Alphabet alphabet;
  if (game == nullptr) return alphabet;
  for (const TileKind& kind : game->kinds) {
    for (const Symbol& symbol : kind.symbols) {
      if (count_characters(symbol) == 1) alphabet.add(symbol);
    }
  }
  return alphabet;
}

std::size_t get_max_padding(std::size_t width) {
  return std::max(std::min<std::size_t>(3, width / 2), width / 10);
}

std::size_t get_indent(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }

std::string_view trim_right(std::string_view line) {
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

bool contains_word(std::string_view text) {
  constexpr std::uint32_t kVowels = 1U | 1U << 4 | 1U << 8 | 1U << 14 | 1U << 20 | 1U << 24;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (!is_letter(text[index])) continue;
    std::uint32_t letters = 0;
    bool has_triple = false;
    for (const std::size_t start = index; index < text.size() && is_letter(text[index]); ++index) {
      letters |= 1U << ((text[index] | 0x20) - 'a');
      has_triple |= index >= start + 2 && text[index] == text[index - 1] && text[index] == text[index - 2];
    }
    if (std::popcount(letters) >= 3 && (letters & kVowels) != 0 && !has_triple) return true;
  }
  return false;
}

bool is_one_word_sentence(std::string_view line) {
  const std::string_view word = get_leading_letters(line);
  return word.size() + 1 == line.size() && std::string_view("!.?,").contains(line.back()) &&
         contains_word(word) && word[0] < 'a' && std::ranges::min(word.substr(1)) >= 'a';
}

bool is_prose(std::string_view line) {
  line = trim(line);
  if (is_one_word_sentence(line)) return true;
  if (line.contains(' ') || line.contains('\t')) {
    if (contains_word(line)) return true;
  }
  const std::string_view key = get_leading_letters(line);
  if (key.empty()) return starts_with_token(line) && line.find_first_of(">]") + 1 == line.size();
  const std::string_view rest = trim(line.substr(key.size()));
  if (!rest.starts_with(':') && !rest.starts_with('=')) return false;
  return rest.size() == 1 ? contains_word(key)
                          : rest[1] != '.' && parse_number(trim(rest.substr(1))).has_value();
}

bool is_comment(std::string_view line) {
  if (line.starts_with("META ")) return true;
  return line.starts_with(';') && !line.ends_with(';') &&
         (line.starts_with("; ") || contains_word(line) || is_numeral(line.substr(1)));
}

bool is_heading(std::string_view line) {
  constexpr std::size_t kMaxHeadingLength = 80;
  constexpr std::array<std::string_view, 11> kNouns{"level", "lvl",    "map",   "room",   "stage", "maze",
                                                    "board", "puzzle", "world", "sample", "seed"};
  if (is_comment(line)) return true;
  if (line.size() > kMaxHeadingLength || line.empty()) return false;
  const std::size_t start = line.substr(0, 7).find_first_not_of("#/[(=-*_ ");
  if (start == kNotFound) return false;
  if (start >= 2 && line[start - 1] == ' ' && (line[start - 2] == '#' || line[start - 2] == '/') &&
      line.find(' ') == start - 1 && is_numeral(line.substr(start)))
    return true;
  const std::string_view noun = get_leading_letters(line.substr(start));
  if (noun.size() < 3 || noun.size() > 6 || !std::ranges::contains(kNouns, to_lower_case(noun))) return false;
  const std::size_t number = line.find_first_not_of(" _-#:=", start + noun.size());
  return number <= start + noun.size() + 2 && kDigits.contains(line[number]);
}

bool is_fence(std::string_view line) {
  line.remove_prefix(get_indent(line));
  if (!line.starts_with("```") && !line.starts_with("\"\"\"") && !line.starts_with("'''")) return false;
  line = trim_right(line.substr(line.starts_with("````") ? 4 : 3));
  return line.size() == get_leading_letters(line).size() || line.find_first_not_of(",;)") == kNotFound;
}

}  // namespace levelscope::io
