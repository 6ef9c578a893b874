#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "io/formats/reader.hpp"
#include "io/limits.hpp"
#include "io/text/text_lines.hpp"

// Sokoban boards as the SOK format 0.19 has them. They come out in one spelling: # @ + $ * . and the space.
namespace levelscope::io {

/// Whether the start of a text has a board and the game allows Sokoban's spellings.
bool looks_like_sokoban(std::string_view head, const ParseOptions& options);

/// Whether the line has a wall and only the symbols of the one spelling.
bool is_plain_board_row(std::string_view line);

/// Rewrites separated rows into `storage` with a character per cell. Hexoban's rows, which are spaced and
/// start in odd and even columns, stay as they are, and set `is_staggered`.
void join_board_cells(Paragraph& paragraph, std::deque<std::string>& storage);

/// Expands run lengths into `storage`, which the new lines refer to, and sets `is_text` for lines that are no
/// rows.
void mark_board_rows(std::vector<TextLine>& lines, std::deque<std::string>& storage,
                     UnpackLimit& unpack_limit);

/// Ragged rows are filled with floor. Throws LineError if the board is truncated, and NotALevel for an
/// ornament.
RawLevel make_board(std::span<TextLine> rows, Source& source);

bool has_player(const Level& board);

}  // namespace levelscope::io
