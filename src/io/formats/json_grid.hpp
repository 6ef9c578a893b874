#pragma once

#include <optional>

#include "io/formats/grid_builder.hpp"
#include "io/json.hpp"

// A level in JSON is a list of rows; a row is a list of cells, or a string of them.
namespace levelscope::io {

std::optional<Json> get_first_item(Json list);
/// Whether the value is a string of several lines.
bool has_lines(Json value);
bool is_json_row(Json value);
/// Whether the value is a list of rows. Unless `is_named_as_level`, it must be unlike a path or a list of
/// words.
bool is_json_grid(Json value, bool is_named_as_level);

/// Makes one level of rows of either kind.
class JsonRows {
 public:
  void add_row(Json row);
  void add_rows(JsonList rows);
  RawLevel finish(Source& source);

 private:
  GridBuilder grid_;
  LineBlock lines_;
};

/// Nothing unless `value` has the cells of a grid in one list or string, and `record` gives its size. Throws
/// Error if `is_named_as_level` and `width` x `height` is another number of cells.
std::optional<RawLevel> read_flat_grid(Json record, Json value, bool is_named_as_level);

}  // namespace levelscope::io
