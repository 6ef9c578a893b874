// Tells the formats of text apart by their content.

#include <algorithm>
#include <array>

#include "io/formats/grid_builder.hpp"
#include "io/json.hpp"
#include "io/text/grid_extractor.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// The first lines, without blank ones.
std::vector<std::string_view> list_first_lines(std::string_view head) {
  constexpr std::size_t kMaxSampledLines = 16;
  std::vector<std::string_view> lines;
  while (!(head = trim(head)).empty() && lines.size() < kMaxSampledLines) {
    lines.push_back(trim(head.substr(0, head.find_first_of("\r\n"))));
    head.remove_prefix(lines.back().size());
  }
  return lines;
}

/// A number to a line, such as seeds or scores. Digits in rows of one length, or in long rows, are a level.
bool is_list_of_numbers(std::string_view head) {
  constexpr std::size_t kMaxNumberLength = 26;
  if (head.substr(0, head.find('\n')).size() > kMaxNumberLength) return false;
  const std::vector<std::string_view> lines = list_first_lines(head);
  if (lines.empty() || !std::ranges::all_of(lines, is_numeral)) return false;
  const auto has_point = [](std::string_view line) { return line.contains('.'); };
  const auto is_short = [](std::string_view line) { return line.size() <= 10; };
  return std::ranges::any_of(lines, has_point) ||
         (!is_rectangle(lines) && std::ranges::all_of(lines, is_short) && !trim(head).contains("\n\n") &&
          !trim(head).contains("\n\r\n"));
}

/// The tokens that `play` writes and `replay` reads, such as ".R.SJ", with a step to the right among them.
bool is_list_of_buttons(std::string_view head) {
  if ((!head.starts_with('.') && !head.starts_with('L')) || !head.contains('R')) return false;
  const auto is_token = [](std::string_view token) {
    return token.empty() || std::ranges::equal(token, std::string_view("LRDSJ"), [](char held, char button) {
             return held == '.' || held == button;
           });
  };
  return std::ranges::all_of(list_first_lines(head), [&](std::string_view line) {
    return std::ranges::all_of(split(line, ' '), is_token);
  });
}

/// array([[1, 2]..., [[1 2]... or [['X', '-']..., which may be wrapped or abbreviated.
bool is_printed_array(std::string_view head) {
  if (head.starts_with("array([") || head.starts_with("tensor([") || head.starts_with("Array([")) return true;
  if (!head.starts_with("['") && !head.starts_with("[[")) return false;
  const std::string_view line = trim(head.substr(0, head.find('\n')));
  return line.contains(' ') && line.find_first_of("'0123456789") < 8 &&
         (line.starts_with("[[") || line.ends_with(']') || line.ends_with("],"));
}

bool is_overcooked_layout(std::string_view head) {
  const std::size_t key = head.starts_with('{') ? head.find("\"grid\":") : kNotFound;
  return key != kNotFound && trim(head.substr(key + 7)).starts_with("\"\"\"");
}

bool has_fenced_json(std::string_view head) {
  const std::size_t line_end = head.find('\n', head.find("```"));
  return line_end != kNotFound && (head.contains("```json") || looks_like_json(head.substr(line_end)));
}

/// Throws for text that has grids which would be misread.
void refuse_unsupported_text(std::string_view head) {
  if (is_printed_array(head))
    fail("it is a list or an array as Python prints it; save it with json.dump or numpy.save");
  if (head.contains("ENDMAP") && head.find("MAP") < head.find("ENDMAP"))
    fail(
        "it is a MiniHack or NetHack description, which places objects outside its map; save the rows that "
        "the environment generates");
  if (is_overcooked_layout(head))
    fail("it is an Overcooked layout, a Python literal; save the rows of its grid as text");
  if (is_list_of_numbers(head)) throw NotALevel("a list of numbers");
  if (is_list_of_buttons(head)) throw NotALevel("a list of buttons");
}

/// PuzzleScript's sections start with OBJECTS, below a prelude and usually between rules of '='.
bool looks_like_puzzle_script(std::string_view head) {
  if (!head.contains("OBJECTS") && !head.contains("bjects")) return false;
  std::size_t section_count = 0;
  for (const std::string_view line : split(head, head.contains('\n') ? '\n' : '\r')) {
    const std::string name = to_lower_case(trim(line));
    section_count += name == "objects" || name == "legend" || name == "collisionlayers" ? 1 : 0;
  }
  return section_count >= 3 || (section_count > 0 && head.contains("\n===") && head.size() > 60'000);
}

/// The LEVELS section of a PuzzleScript file (puzzlescript.net/Documentation). Comments are in brackets,
/// which nest. Symbols have no letter case, so they are spelled as in the LEGEND.
void read_puzzle_script(Source& source) {
  constexpr std::array<std::string_view, 7> kSections{"objects", "legend",        "sounds", "collisionlayers",
                                                      "rules",   "winconditions", "levels"};
  std::string section;
  std::array<char, 256> spellings{};
  LineBlock rows;
  int depth = 0;
  bool is_case_sensitive = false;
  bool has_levels = false;
  const auto end_level = [&] {
    if (rows.empty()) return;
    try {
      std::vector<TextLine> lines;
      for (const std::string_view row : rows.lines())
        lines.push_back({row, rows.first_line() + lines.size()});
      RawLevel raw = fit_rows(lines, kNoSeparator, false, source);
      source.emit(std::move(raw));
    } catch (const LineError& error) {
      source.emit({.problem = error.what(), .first_line = error.line()});
    }
    has_levels = true;
    rows.clear();
  };
  while (const auto line = source.bytes.line()) {
    const std::string lower = to_lower_case(trim(*line));
    const bool is_message = depth == 0 && (section == "levels" ? lower.starts_with("message")
                                                               : section.empty() && lower.contains(' ') &&
                                                                     !lower.starts_with('('));
    std::string code;
    for (const char byte : is_message ? "" : *line) {
      if (byte == '(' && !(section == "rules" && depth == 0 && to_lower_case(code).contains("message ")))
        ++depth;
      if (depth == 0) code += byte;
      if (byte == ')' && depth > 0) --depth;
    }
    code = std::string(trim(code));
    is_case_sensitive |= lower == "case_sensitive";
    if (std::ranges::contains(kSections, to_lower_case(code))) {
      section = to_lower_case(code);
    } else if (section == "legend" && code.size() > 2 && is_letter(code[0]) &&
               trim(code.substr(1)).starts_with('=')) {
      spellings[code[0] ^ 0x20] = code[0];
    } else if (section == "levels") {
      for (char& byte : code)
        byte = !is_case_sensitive && is_letter(byte) && spellings[byte] != 0 ? spellings[byte] : byte;
      const bool is_rule = rows.empty() && code.find_first_not_of('=') == std::string::npos;
      if (!is_rule && !code.empty() && !code.contains(' ')) rows.add(code, source.bytes.line_number());
      if ((lower.empty() && depth == 0) || is_message || code.contains(' ')) end_level();
    }
  }
  end_level();
  if (!has_levels) throw NotALevel("a PuzzleScript file without levels");
}

}  // namespace

void read_text(Source& source) {
  source.bytes.begin_text();
  const std::string_view head = source.bytes.head();
  if (looks_like_moving_ai(head)) return read_moving_ai(source);
  if (looks_like_horn(head)) return read_horn(source);
  if (head.starts_with("<?xml")) return read_xml(source);
  if (looks_like_json(head) && !is_overcooked_layout(head)) return read_json(source);
  refuse_unsupported_text(head);
  if (looks_like_puzzle_script(head)) return read_puzzle_script(source);
  if (has_fenced_json(head) && source.bytes.remaining() == head.size() && read_embedded_json(head, source))
    return;
  extract_grids(source.bytes, TextKind::file, source, source.emit);
}

void read_sokoban(Source& source) { extract_grids(source.bytes, TextKind::sokoban, source, source.emit); }

void read_unknown_file(Source& source) {
  const std::string_view head = source.bytes.head();
  if (head.empty()) throw NotALevel("an empty file");
  if (head.contains('\0')) throw NotALevel("a binary file");
  read_text(source);
}

}  // namespace levelscope::io
