#include "terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

#include "levelscope/core/text.hpp"

namespace levelscope::cli {
namespace {

constexpr std::size_t kWidestCell = 60;
constexpr std::size_t kBarLength = 30;
constexpr std::string_view kClearLine = "\r\033[K";

bool bar_is_showing = false;

void write_to_standard_error(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

/// Names come from users' files, and must not be able to send commands to the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < 0x20 && letter != '\n'; }, '?');
  return text;
}

std::string rounded_cell(const Column& column, std::size_t row) {
  if (!column.is_numeric()) {
    const std::string text = printable(column.text(row));
    return count_characters(text) > kWidestCell ? format_text("{:.{}}...", text, kWidestCell - 3) : text;
  }
  const double value = column.numbers()[row];
  if (is_missing(value) || value == std::round(value)) return column.text(row);
  return std::abs(value) < 1000 ? format_text("{:.4g}", value) : format_text("{:.0f}", value);
}

/// The header and then each cell, padded to one width.
std::vector<std::string> padded_lines(const Column& column) {
  std::vector<std::string> lines = {printable(column.name)};
  for (std::size_t row = 0; row < column.size(); ++row) lines.push_back(rounded_cell(column, row));
  std::size_t width = 0;
  for (const std::string& line : lines) width = std::max(width, count_characters(line));
  for (std::string& line : lines) {
    line.insert(column.is_numeric() ? 0 : line.size(), width - count_characters(line), ' ');
  }
  return lines;
}

}  // namespace

std::size_t get_terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}

std::string aligned(const Table& table, std::size_t width) {
  std::vector<std::vector<std::string>> blocks;
  // Up to two leading columns of text, such as `set` and `level`, name the rows and start every block.
  std::vector<std::string> row_names(table.rows() + 1);
  std::size_t naming_columns = 0;
  for (std::size_t index = 0; index < table.columns().size(); ++index) {
    const Column& column = table.columns()[index];
    const std::vector<std::string> lines = padded_lines(column);
    const bool names_rows = index == naming_columns && index < 2 && !column.is_numeric();
    if (blocks.empty() ||
        (!names_rows && count_characters(blocks.back()[0]) + count_characters(lines[0]) > width)) {
      blocks.push_back(row_names);
    }
    for (std::size_t line = 0; line < lines.size(); ++line) blocks.back()[line] += lines[line] + "  ";
    if (names_rows) {
      row_names = blocks.back();
      ++naming_columns;
    }
  }
  std::string text;
  for (const std::vector<std::string>& block : blocks) {
    if (!text.empty()) text += '\n';
    for (const std::string& line : block) text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string wrapped(std::string_view text, std::size_t width, std::string_view indent) {
  std::string lines;
  while (text.size() > width) {
    const std::size_t space = text.rfind(' ', width);
    if (space == std::string_view::npos) break;
    lines += format_text("{}{}\n", indent, text.substr(0, space));
    text.remove_prefix(space + 1);
  }
  return format_text("{}{}{}", lines, indent, text);
}

void clear_progress() {
  if (std::exchange(bar_is_showing, false)) write_to_standard_error(std::string(kClearLine));
}

void show_log_message(std::string_view text) {
  clear_progress();
  write_to_standard_error(printable(format_text("note: {}\n", text)));
}

void show_progress(std::string_view task, std::size_t done, std::size_t total) {
  if (task.empty()) return;
  if (done >= total) {
    clear_progress();
    return;
  }
  const std::size_t filled = kBarLength * done / total;
  write_to_standard_error(format_text("{}{} [{}{}] {}/{}", kClearLine, task, std::string(filled, '#'),
                                      std::string(kBarLength - filled, '.'), done, total));
  bar_is_showing = true;
}

}  // namespace levelscope::cli
