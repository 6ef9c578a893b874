#include "io/formats/json_grid.hpp"

#include <algorithm>

#include "io/formats/array_elements.hpp"
#include "io/formats/record_fields.hpp"
#include "io/text/grid_extractor.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// Empty unless the list has nothing but strings.
std::vector<std::string_view> list_strings(Json list) {
  std::vector<std::string_view> strings;
  for (const Json item : JsonList(list)) {
    if (!item.is_string()) return {};
    strings.emplace_back(item);
  }
  return strings;
}

bool is_list_of_words(std::span<const std::string_view> rows) {
  const std::size_t word_count = std::ranges::count_if(rows, is_rectangle(rows) ? is_prose : contains_word);
  return 2 * word_count > rows.size();
}

// Not inlined, so that add_json_cell is.
[[gnu::noinline]] void add_other_json_cell(Json cell, GridBuilder& grid) {
  if (cell.is_bool()) return grid.add_id(bool(cell) ? 1 : 0);
  if (cell.is_string() && !std::string_view(cell).empty()) return grid.add_symbol(std::string_view(cell));
  if (const auto id = cell.is_number() ? whole_number(double(cell)) : std::nullopt) return grid.add_id(*id);
  if (cell.is_number() && grid.rows() == 0) throw NotALevel("lists of fractions, such as latent vectors");
  fail("row {} has the cell {}, which is neither an integer nor a symbol", grid.rows() + 1,
       simdjson::minify(cell).substr(0, 40));
}

void add_json_cell(Json cell, GridBuilder& grid) {
  if (cell.is_int64()) [[likely]] {
    return grid.add_id(std::int64_t(cell));
  }
  add_other_json_cell(cell, grid);
}

}  // namespace

std::optional<Json> get_first_item(Json list) {
  Json item;
  return list.at(0).get(item) == simdjson::SUCCESS ? std::optional(item) : std::nullopt;
}

bool has_lines(Json value) { return value.is_string() && trim(std::string_view(value)).contains('\n'); }

bool is_json_row(Json value) {
  if (value.is_string()) return !has_lines(value);
  const auto cell = get_first_item(value);
  if (!cell || cell->is_array() || cell->is_object() || has_lines(*cell)) return false;
  const std::vector<std::string_view> strings = list_strings(value);
  return strings.empty() || are_tile_names(strings);
}

bool is_json_grid(Json value, bool is_named_as_level) {
  const auto first = get_first_item(value);
  if (!first || !is_json_row(*first)) return false;
  if (first->is_string()) {
    const std::vector<std::string_view> rows = list_strings(value);
    if (std::ranges::any_of(rows, [](std::string_view row) { return trim(row).contains('\n'); }))
      return false;
    if (is_named_as_level) return rows.size() < 2 || count_characters(rows.front()) > 1;
    return rows.size() > 2 && is_rectangle(rows) && !are_tile_names(rows) &&
           2 * std::ranges::count_if(rows, contains_word) < std::ssize(rows);
  }
  const JsonList row(*first);
  for (const Json cell : row) {
    if (cell.is_number() && !whole_number(double(cell))) return false;
  }
  return is_named_as_level || (row.size() > 2 && JsonList(value).size() > 1);  // A path is a list of pairs.
}

void JsonRows::add_row(Json row) {
  if (row.is_string() && grid_.rows() == 0) return lines_.add(std::string_view(row), 1);
  if (!row.is_array() || !lines_.empty())
    fail("row {} is not of the same kind as the first", grid_.rows() + lines_.size() + 1);
  for (const Json cell : JsonList(row)) add_json_cell(cell, grid_);
  grid_.end_row();
}

void JsonRows::add_rows(JsonList rows) {
  const Json first = *rows.begin();
  if (first.is_array()) grid_.reserve(std::min(rows.size() * JsonList(first).size(), kMebibyte));
  for (const Json row : rows) add_row(row);
}

RawLevel JsonRows::finish(Source& source) {
  if (lines_.empty()) return grid_.finish();
  const std::span<const std::string_view> rows = lines_.lines();
  if (is_list_of_words(rows)) throw NotALevel("a list of words");
  if (rows.size() > 1 && is_rectangle(rows) && count_characters(rows.front()) == 1)
    throw NotALevel("a list of symbols");
  try {
    RawLevel raw = make_level_from_row_list(rows, 1, source);
    raw.first_line = 0;
    return raw;
  } catch (const LineError& error) {
    fail("row {}: {}", error.line(), error.what());
  }
}

std::optional<RawLevel> read_flat_grid(Json record, Json value, bool is_named_as_level) {
  const auto first = get_first_item(value);
  const bool is_string =
      value.is_string() && is_named_as_level && !has_lines(value) && !is_prose(std::string_view(value));
  if (!is_string && (!first || first->is_array() || first->is_object())) return std::nullopt;
  const std::vector<std::string_view> symbols =
      is_string ? characters(std::string_view(value)) : std::vector<std::string_view>();
  const std::size_t cell_count = is_string ? symbols.size() : JsonList(value).size();
  const std::optional<FlatGridSize> size = find_flat_grid_size(record, cell_count);
  if ((size || find_field(record, "width")) && !is_string && !is_json_row(value)) return std::nullopt;
  if (!size || (size->width == 1 && first && first->is_string()) ||
      (!is_named_as_level && std::min(size->width, size->height) < 3)) {
    const double height = read_number_field(record, "height");
    const bool may_be_rows = is_string || (first->is_string() && cell_count <= height);
    if (is_named_as_level && !may_be_rows && height > 0 && find_field(record, "width"))
      fail("it has {} cells, expected width {} x height {}", cell_count, read_number_field(record, "width"),
           height);
    return std::nullopt;
  }
  check_level_size(size->width, size->height);
  GridBuilder grid;
  std::size_t count = 0;
  const auto end_cell = [&] {
    if (++count % size->width == 0) grid.end_row();
  };
  for (const std::string_view symbol : symbols) {
    grid.add_symbol(symbol);
    end_cell();
  }
  if (is_string) return grid.finish();
  for (const Json cell : JsonList(value)) {
    add_json_cell(cell, grid);
    end_cell();
  }
  return grid.finish();
}

}  // namespace levelscope::io
