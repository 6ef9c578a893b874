#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "io/formats/reader.hpp"
#include "io/text/text_lines.hpp"

// Finds grids in any text: a file, a JSON string or a table cell. A grid is a block of rows of one width,
// once a shared indent, quotes and a cell separator are removed. All other lines are text, and are dropped
// and counted.
namespace levelscope::io {

enum class TextKind {
  file,     ///< A single row is a level if there is nothing else.
  sample,   ///< A model's answer.
  sokoban,  ///< Boards by the SOK format, whatever the content.
};

/// Emits each grid as a level or as a malformed sample. Throws NotALevel if there is none.
void extract_grids(ByteStream& text, TextKind kind, Source& source, const Emit& emit);

/// The level of lines that are known to be its rows, such as a JSON list of strings. Throws LineError, with
/// the row's number from `first_line`, if their widths are too far apart.
RawLevel make_level_from_row_list(std::span<const std::string_view> rows, std::size_t first_line,
                                  Source& source);

/// Removes the indent that the rows share. Returns whether there was one.
bool remove_indent(std::span<TextLine> rows);

/// Gives rows one width. Cells past a row's end are RawLevel::filler_cells. If `keeps_margins`, spaces at
/// both ends of the rows are cells.
RawLevel fit_rows(std::span<const TextLine> lines, char separator, bool keeps_margins, Source& source);

/// Replaces the filler cells with the game's empty tile, unless the level uses the space as a tile of the
/// game. Returns the symbol that they hold, if there are any.
std::optional<Symbol> fill_short_rows(RawLevel& raw, const Game& game);

}  // namespace levelscope::io
