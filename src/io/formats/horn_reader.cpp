// The levels of Horn et al. (2014): a line "HEIGHT=15;WIDTH=200;...", then rows of cells in brackets.

#include <charconv>

#include "io/formats/grid_builder.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

std::uint64_t read_horn_setting(std::string_view header, std::string_view key) {
  for (const std::string_view setting : split(header, ';')) {
    const std::vector<std::string_view> parts = split(setting, '=');
    if (parts.size() != 2 || to_lower_case(trim(parts[0])) != key) continue;
    const std::string_view value = trim(parts[1]);
    std::uint64_t number = 0;
    if (std::from_chars(value.data(), value.data() + value.size(), number).ec == std::errc()) return number;
  }
  fail("the header gives no {}", key);
}

}  // namespace

bool looks_like_horn(std::string_view head) {
  const std::string start = to_lower_case(trim(head).substr(0, 24));
  return (start.starts_with("height=") && start.contains(";width=")) ||
         (start.starts_with("width=") && start.contains(";height="));
}

void read_horn(Source& source) {
  ByteStream& bytes = source.bytes;
  bytes.begin_text();
  std::optional<std::string_view> line = bytes.line();
  while (line && trim(*line).empty()) line = bytes.line();
  const std::uint64_t height = read_horn_setting(line.value_or(""), "height");
  const std::uint64_t width = read_horn_setting(line.value_or(""), "width");
  check_level_size(width, height);

  GridBuilder grid;
  while ((line = bytes.line())) {
    std::size_t cells = 0;
    for (std::string_view rest = trim(*line); !rest.empty() && cells <= width; ++cells) {
      const std::size_t close =
          rest.find(']', 2);  // A cell has at least one character, which may be a bracket.
      if (rest.front() != '[' || close == std::string_view::npos) {
        fail_at(bytes.line_number(), "cell {} is not between brackets", cells + 1);
      }
      grid.add_symbol(rest.substr(1, close - 1));
      rest.remove_prefix(close + 1);
    }
    if (cells == 0) continue;
    if (cells != width)
      fail_at(bytes.line_number(), "the row does not have the {} cells that the header says", width);
    grid.end_row();
  }
  if (grid.rows() != height)
    fail("the level has {} where the header says {}", format_count(grid.rows(), "row"), height);
  source.emit(grid.finish());
}

}  // namespace levelscope::io
