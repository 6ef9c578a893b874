// The Moving AI benchmarks' maps (movingai.com/benchmarks/formats.html): "type", "height", "width" and "map"
// lines, then a character per cell.

#include <charconv>

#include "io/formats/grid_builder.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {

bool looks_like_moving_ai(std::string_view head) {
  head = trim(head);
  if (to_lower_case(head.substr(0, 4)) != "type") return false;
  const std::string start = to_lower_case(head.substr(0, 100));
  return start.contains("height") && start.contains("width");
}

void read_moving_ai(Source& source) {
  ByteStream& bytes = source.bytes;
  bytes.begin_text();
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  while (true) {
    const auto line = bytes.line();
    if (!line || bytes.line_number() > 16) fail("the header does not end with a line that says 'map'");
    const std::string text = to_lower_case(trim(*line));
    if (text == "map") break;
    const std::string_view value =
        trim(std::string_view(text).substr(std::min(text.find_first_of(" \t"), text.size())));
    if (text.starts_with("width")) std::from_chars(value.data(), value.data() + value.size(), width);
    if (text.starts_with("height")) std::from_chars(value.data(), value.data() + value.size(), height);
  }
  if (width == 0 || height == 0) fail("the header lacks a height or a width above 0");
  check_level_size(width, height);

  LineBlock rows;
  while (const auto line = bytes.line()) {
    const std::string_view row = trim(*line);
    if (row.empty()) continue;
    if (count_characters(row) != width) {
      fail_at(bytes.line_number(), "the row has {} cells where the header says {}", count_characters(row),
              width);
    }
    rows.add(row, bytes.line_number());
  }
  if (rows.size() != height)
    fail("the map has {} where the header says {}", format_count(rows.size(), "row"), height);
  source.diagnostics.game = "movingai";
  source.emit(make_level_from_text(rows.lines(), width, rows.first_line()));
}

}  // namespace levelscope::io
