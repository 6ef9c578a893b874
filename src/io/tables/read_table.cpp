#include <algorithm>
#include <array>
#include <map>

#include "io/csv.hpp"
#include "io/json.hpp"
#include "io/tables/table_reader.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/table_io.hpp"

namespace levelscope::io {
namespace {

/// Numeric until its first text.
class JsonColumn {
 public:
  explicit JsonColumn(std::string_view name) : column_{std::string(name), Numbers()} {
    if (is_column_of_names(name)) column_.values = Texts();
  }

  void set(std::size_t row, Json value) {
    if (value.is_null()) return;
    resize(row + 1);
    if (column_.is_numeric() && (value.is_number() || value.is_bool())) {
      std::get<Numbers>(column_.values)[row] = value.is_bool() ? bool(value) : double(value);
      return;
    }
    if (column_.is_numeric()) {
      Texts texts(row + 1);
      for (std::size_t earlier = 0; earlier < row; ++earlier) texts[earlier] = column_.text(earlier);
      column_.values = std::move(texts);
    }
    std::get<Texts>(column_.values)[row] =
        value.is_string() ? std::string(std::string_view(value)) : simdjson::minify(value);
  }

  Column finish(std::size_t rows) {
    resize(rows);
    if (!column_.is_numeric() && !is_column_of_names(column_.name)) unquote_numbers();
    return std::move(column_);
  }

 private:
  /// A table that came from a CSV file has its numbers as strings.
  void unquote_numbers() {
    Numbers numbers;
    for (const std::string& cell : std::get<Texts>(column_.values)) {
      const std::optional<double> number = cell.empty() ? kMissing : parse_number(cell);
      if (!number) return;
      numbers.push_back(*number);
    }
    column_.values = std::move(numbers);
  }

  void resize(std::size_t rows) {
    if (auto* numbers = std::get_if<Numbers>(&column_.values)) {
      numbers->resize(rows, kMissing);
    } else {
      std::get<Texts>(column_.values).resize(rows);
    }
  }

  Column column_;
};

/// As a table has that is saved by columns.
bool has_only_lists(Json record) {
  for (const auto [key, value] : simdjson::dom::object(record)) {
    if (!value.is_object() && !value.is_array()) return false;
  }
  return true;
}

}  // namespace

bool is_column_of_names(std::string_view header) {
  constexpr std::array kNames{"set",    "level", "file",        "filename", "reference",
                              "chosen", "other", "participant", "condition"};
  return std::ranges::find(kNames, to_lower_case(header)) != kNames.end();
}

Table read_json_table(ByteStream& bytes) {
  JsonSplitter splitter(bytes);
  JsonParser parser;
  std::vector<JsonColumn> columns;
  std::map<std::string, std::size_t, std::less<>> by_name;
  std::size_t rows = 0;
  const bool is_list = splitter.take('[');
  if (is_list && splitter.take(']')) fail("the table is empty");
  do {
    const std::string_view text = splitter.next_value();
    const Json record = parser.parse(text, splitter.line());
    if (!record.is_object() || (!is_list && has_only_lists(record))) {
      fail_at(splitter.line(),
              "a table in JSON must be a list of records, one to a row; in pandas, orient='records'");
    }
    for (const auto [key, value] : simdjson::dom::object(record)) {
      auto column = by_name.find(key);
      if (column == by_name.end()) {
        column = by_name.emplace(key, columns.size()).first;
        columns.emplace_back(key);
      }
      columns[column->second].set(rows, value);
    }
    ++rows;
  } while (is_list ? splitter.more_items() : splitter.peek() != 0);
  if (splitter.peek() != 0) fail("it is not valid JSON: text follows the list");
  Table table;
  for (JsonColumn& column : columns) table.add(column.finish(rows));
  return table;
}

}  // namespace levelscope::io

namespace levelscope {

Table read_table(const std::filesystem::path& path, const Context& context) {
  const std::string name = path.string();
  Context named = context;
  named.on_log_message = [&](std::string_view note) {
    context.log_message(format_text("{}: {}", name, note));
  };
  return prefix_errors_with_file(name, [&] {
    ByteStream bytes = ByteStream::map(name);
    if (bytes.peek(4).starts_with("PK\x03\x04"))
      fail("it is a workbook or an archive; save the sheet as CSV");
    bytes.begin_text();
    const std::string_view start = trim(bytes.head());
    const bool has_records =
        start.starts_with('{') || (start.starts_with('[') && trim(start.substr(1)).starts_with('{'));
    if (has_records || to_lower_case(path.extension().string()) == ".json") return io::read_json_table(bytes);
    return io::read_csv_table(bytes.rest(kNoLimit), named);
  });
}

}  // namespace levelscope
