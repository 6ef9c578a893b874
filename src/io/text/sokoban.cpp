#include "io/text/sokoban.hpp"

#include <algorithm>
#include <array>

#include "io/formats/grid_builder.hpp"
#include "io/text/grid_extractor.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

constexpr std::size_t kMinBoardRows = 3;
constexpr std::size_t kMaxSampledBytes = 16'384;

/// 0 for a byte that spells no square.
char get_square(char spelling) {
  static constexpr std::array<char, 256> kSquares = [] {
    constexpr std::string_view kSpellings = "#@+$*. WpPbB-_";
    constexpr std::string_view kMeanings = "#@+$*. #@+$*  ";
    std::array<char, 256> squares{};
    for (std::size_t index = 0; index < kSpellings.size(); ++index)
      squares[kSpellings[index]] = kMeanings[index];
    return squares;
  }();
  return kSquares[static_cast<unsigned char>(spelling)];
}

std::size_t count_squares(std::string_view text, std::string_view squares) {
  return std::ranges::count_if(text, [&](char byte) { return squares.contains(get_square(byte)); });
}

bool is_run_digit(char byte) { return byte >= '0' && byte <= '9'; }

bool is_run_length_encoded(std::string_view line) {
  const auto is_syntax = [](char byte) {
    return is_run_digit(byte) || byte == '(' || byte == ')' || byte == '|';
  };
  return std::ranges::any_of(line, is_syntax) && count_squares(line, "#*") > 0 &&
         !is_run_digit(trim(line).back()) &&
         std::ranges::all_of(line, [&](char byte) { return is_syntax(byte) || get_square(byte) != 0; });
}

/// Appends what the text stands for, up to its end or the bracket that closes it.
void expand_runs(std::string_view& text, int depth, std::size_t line, std::string& out) {
  if (depth > kMaxNesting) fail_at(line, "brackets are nested deeper than the limit of {}", kMaxNesting);
  while (!text.empty() && text.front() != ')') {
    std::size_t count = is_run_digit(text.front()) ? 0 : 1;
    for (; !text.empty() && is_run_digit(text.front()); text.remove_prefix(1))
      count = std::min(10 * count + (text.front() - '0'), kMaxLevelSide + 1);
    if (text.empty() || text.front() == ')' || count == 0)
      fail_at(line, "a run length must be above 0 and stand before a square");
    const std::size_t start = out.size();
    const char first = text.front();
    text.remove_prefix(1);
    first == '(' ? expand_runs(text, depth + 1, line, out) : out.push_back(first);
    const std::size_t end = start + (out.size() - start) * count;
    if (end > kMaxLevelSide)
      fail_at(line, "the run lengths unpack to more than the limit of 1,000,000 squares to a line");
    while (out.size() < end) out.append(out, start, std::min(out.size() - start, end - out.size()));
  }
  if (text.empty() != (depth == 0)) fail_at(line, "the brackets do not match");
  if (depth > 0) text.remove_prefix(1);
}

bool is_walled(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t-_");
  return first != std::string_view::npos && count_squares(line.substr(first, 1), "#*") == 1 &&
         count_squares(line.substr(line.find_last_not_of(" \t-_"), 1), "#*") == 1;
}

/// Whether the player can walk past the end of the last row.
bool is_open_below(const Level& board, std::size_t last_row_width) {
  const auto is_player = [&](std::uint16_t cell) {
    return board.symbols[cell] == "@" || board.symbols[cell] == "+";
  };
  std::vector<std::size_t> frontier{
      static_cast<std::size_t>(std::ranges::find_if(board.cells, is_player) - board.cells.begin())};
  std::vector<bool> is_visited(board.cells.size());
  while (!frontier.empty()) {
    const std::size_t cell = frontier.back();
    frontier.pop_back();
    if (cell >= board.cells.size() || is_visited[cell] || board.symbols[board.cells[cell]] == "#") continue;
    if (cell >= board.index(static_cast<int>(last_row_width), board.height - 1)) return true;
    is_visited[cell] = true;
    const std::size_t column = cell % board.width;
    if (cell < board.width || column == 0 || column + 1 == board.width) return false;  // It is open anyway.
    frontier.insert(frontier.end(), {cell - board.width, cell - 1, cell + 1, cell + board.width});
  }
  return false;
}

}  // namespace

bool is_plain_board_row(std::string_view line) {
  bool has_wall = false;
  bool is_plain = true;
  for (const char byte : line) {
    has_wall |= byte == '#';
    is_plain &= get_square(byte) == byte;
  }
  return has_wall && is_plain;
}

void join_board_cells(Paragraph& paragraph, std::deque<std::string>& storage) {
  if (paragraph.separator == kNoSeparator) return;
  std::size_t indent = SIZE_MAX;
  std::array<std::size_t, 2> counts_by_parity{};
  for (const TextLine& line : paragraph.lines) {
    if (line.is_text) continue;
    indent = std::min(indent, get_indent(line.text));
    ++counts_by_parity[get_indent(line.text) % 2];
  }
  paragraph.is_staggered = std::ranges::min(counts_by_parity) > 1;
  std::vector<std::string_view> cells;
  for (TextLine& line : paragraph.lines) {
    if (line.is_text || paragraph.is_staggered) continue;
    split_cells(line.text.substr(indent), paragraph.separator, cells);
    std::string& row = storage.emplace_back();
    for (const std::string_view cell : cells) row += cell;
    line.text = row;
  }
}

void mark_board_rows(std::vector<TextLine>& lines, std::deque<std::string>& storage,
                     UnpackLimit& unpack_limit) {
  std::vector<TextLine> expanded;
  for (TextLine line : lines) {
    if (line.is_text || !is_run_length_encoded(line.text)) {
      expanded.push_back(line);
      continue;
    }
    expand_runs(line.text, 0, line.number, storage.emplace_back());
    unpack_limit.spend(storage.back().size() * sizeof(TextLine));
    for (const std::string_view row : split(storage.back(), '|')) expanded.push_back({row, line.number});
  }
  lines = std::move(expanded);
  std::string_view above;
  for (TextLine& line : lines) {
    const std::string_view squares = trim(line.text);
    const std::size_t stray_count = std::ranges::count(squares, 0, get_square);
    // A stray symbol between walls is kept, so that it is named and does not cut the board in two.
    const bool is_row = stray_count == 0 ? count_squares(squares, "#*@$") > 0 || !above.empty()
                                         : is_walled(squares) && (4 * stray_count <= squares.size() ||
                                                                  above.size() == line.text.size());
    line.is_text |= !is_row;
    above = line.is_text ? "" : line.text;
  }
}

RawLevel make_board(std::span<TextLine> rows, Source& source) {
  while (rows.size() > 1 && count_squares(rows.back().text, "#*@$") == 0) rows = rows.first(rows.size() - 1);
  if (get_indent(rows.front().text) > 0 || get_indent(rows.back().text) > 0) remove_indent(rows);
  std::size_t width = 0;
  for (TextLine& row : rows) width = std::max(width, count_characters(row.text = trim_right(row.text)));
  check_level_size(std::max<std::size_t>(width, 1), rows.size());
  std::string cells;
  cells.reserve(width * rows.size());
  std::vector<std::size_t> ends(rows.size() + 1);
  for (std::size_t row = 0; row < rows.size(); ++row)
    ends[row + 1] = cells.append(rows[row].text).append(width - count_characters(rows[row].text), ' ').size();
  for (char& byte : cells) byte = get_square(byte) != 0 ? get_square(byte) : byte;
  const bool has_pieces = cells.contains('@') || cells.contains('$') || cells.contains('+');
  if (!has_pieces && (rows.size() < kMinBoardRows || contains_word(cells))) throw NotALevel("an ornament");
  if (rows.size() < kMinBoardRows)
    fail_at(rows.front().number, "a board needs three rows; remove any blank line or text inside it");
  std::vector<std::string_view> filled(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row)
    filled[row] = std::string_view(cells).substr(ends[row], ends[row + 1] - ends[row]);
  RawLevel raw = make_level_from_text(filled, width, rows.front().number);

  const std::size_t last_width = count_characters(trim_right(rows.back().text));
  if (last_width == width) return raw;
  // Two rows, so that one long row does not make the last look short.
  const std::size_t above_width = std::min(count_characters(trim_right(filled[rows.size() - 2])),
                                           count_characters(trim_right(filled[rows.size() - 3])));
  if (last_width < above_width && (!is_walled(rows.back().text) || is_open_below(raw.level, last_width))) {
    if (above_width - last_width > get_max_padding(above_width))
      fail_at(rows.back().number, "row width is {}, expected {}; the board is truncated", last_width,
              above_width);
    source.record_repair(rows.back().number, "padded the last row of a truncated board");
    for (std::size_t column = last_width; column < above_width; ++column)
      raw.level.padded_cells.push_back(raw.level.index(static_cast<int>(column), raw.level.height - 1));
  }
  return raw;
}

bool has_player(const Level& board) {
  return std::ranges::contains(board.symbols, "@") || std::ranges::contains(board.symbols, "+");
}

bool looks_like_sokoban(std::string_view head, const ParseOptions& options) {
  const Game* game = options.find_game_with_tiles();
  if ((game != nullptr && (game->family != "sokoban" || !game->find_kind("$"))) || !head.contains('#'))
    return false;
  if (game == nullptr && !head.contains('$') && !head.contains('.')) return false;
  std::string board;
  std::size_t row_count = 0;
  // A dungeon may have walls, a player and gold as well, but it has other symbols besides.
  const auto is_board = [&] {
    if (row_count < kMinBoardRows || game != nullptr) return row_count >= kMinBoardRows;
    const std::size_t box_count = count_squares(board, "$*");
    const std::size_t goal_count = count_squares(board, ".+*");
    const bool is_plain = board.find_first_not_of("#@+$*. -_") == std::string::npos;
    return std::ranges::count(board, 0, get_square) == 0 && box_count > 0 && goal_count > 0 &&
           (is_plain ? count_squares(board, "@+") > 0
                     : count_squares(board, "@+") == 1 && box_count == goal_count);
  };
  ByteStream lines(head);
  lines.begin_text();
  while (const auto line = lines.line()) {
    std::string rows(trim(*line));
    if (is_run_length_encoded(rows)) {
      std::string_view runs = trim(*line);
      rows.clear();
      try {
        expand_runs(runs, 0, 0, rows);
      } catch (const Error&) {
        return false;
      }
    }
    for (const std::string_view row : split(rows, '|')) {
      if (!is_walled(row) && is_board()) return true;
      row_count = is_walled(row) ? row_count + 1 : 0;
      is_walled(row) ? board.append(row) : board.assign("");
    }
    if (board.size() > kMaxSampledBytes || rows.size() > kMaxSampledBytes) return false;
  }
  return is_board();
}

}  // namespace levelscope::io
