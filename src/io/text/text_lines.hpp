#pragma once

#include <bitset>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "levelscope/game/game.hpp"

// The lines of a paragraph, and what surrounds and separates the cells of its rows.
namespace levelscope::io {

inline constexpr std::size_t kNotFound = std::string_view::npos;
inline constexpr std::string_view kDigits = "0123456789";

/// Cell separators besides ',', ';' and '|'.
inline constexpr char kNoSeparator = '\0';
inline constexpr char kSingleSpace = ' ';  ///< Every second character is a cell, which may be a space.
inline constexpr char kWhiteSpace = '\t';  ///< Any run of spaces and tabs.

struct TextLine {
  std::string_view text;
  std::size_t number = 0;
  bool is_text = false;  ///< If true, it is no row.
};

using TextLines = std::span<TextLine>;

struct Paragraph {
  std::vector<TextLine> lines;
  char separator = kNoSeparator;
  bool is_quoted = false;
  bool is_staggered = false;
  /// The line from which a stop marker, a comment or a label was removed; 0 if there is none.
  std::size_t trimmed_line = 0;
};

/// A set of bytes.
struct Alphabet {
  std::bitset<256> bytes;

  void add(std::string_view text);
  [[nodiscard]] bool contains(char byte) const { return bytes[static_cast<unsigned char>(byte)]; }
  /// Whether more than half of the bytes that are not spaces are in the set.
  [[nodiscard]] bool contains_most(std::string_view text) const;
  /// Whether all bytes but an indent are.
  [[nodiscard]] bool contains_all(std::string_view text) const;
};
/// The bytes of the game's symbols. Empty for null.
Alphabet make_alphabet(const Game* game);

/// The most cells by which a row may differ from `width`.
std::size_t get_max_padding(std::size_t width);
std::size_t get_indent(std::string_view line);
std::string_view trim_right(std::string_view line);

/// Whether the text has three or more different letters in a row, with a vowel and no letter thrice in a row.
bool contains_word(std::string_view text);
inline bool is_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
bool is_numeral(std::string_view cell);
bool starts_with_word(std::string_view text);
/// "<|endoftext|>", "</s>", "<level>", "[END]", or the quotes that close a fence.
bool starts_with_token(std::string_view text);
/// "Sure!" or "Done.".
bool is_one_word_sentence(std::string_view line);
/// Words between spaces, a sentence of one word, "Map:", "n=100" or "<level>".
bool is_prose(std::string_view line);
/// "; 3", or a META line of Sturgeon.
bool is_comment(std::string_view line);
/// A comment, "Level 3", "[map_07]" or "## 2".
bool is_heading(std::string_view line);
/// Markdown's ``` and Python's """.
bool is_fence(std::string_view line);

/// Removes text before the first row and after any row, quotes and row labels, and finds the cell separator.
/// Lines that lack the quotes or the separator of the rows get `is_text`.
void unwrap_rows(Paragraph& paragraph, const Alphabet& known);

/// Sets the separator that most lines have and that no line contradicts, if there is one.
void find_cell_separator(Paragraph& paragraph);

/// Sets `is_text` for column numbers and, where a character is a cell, for the lines that are unlike the
/// rows.
void mark_text_lines(Paragraph& paragraph, const Alphabet& known);
/// Whether a run of lines that are no prose one by one is a list of words or source code all the same.
bool is_text_block(TextLines rows, const Alphabet& known, bool has_text_around);
/// Whether the text uses few symbols many times, as rows of tiles do.
bool is_repetitive(std::string_view text);
/// In characters, without trailing spaces.
std::size_t get_row_width(const TextLine& line);

/// Replaces `cells` with those of a row. Throws Error if a row without a separator is not UTF-8.
void split_cells(std::string_view row, char separator, std::vector<std::string_view>& cells);

}  // namespace levelscope::io
