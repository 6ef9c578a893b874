#include <algorithm>
#include <array>
#include <utility>

#include "io/csv.hpp"
#include "io/json_text.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope {
namespace {

void append_csv_text(std::string& out, std::string_view text) {
  const bool needs_quotes = text.find_first_of(",;|\t\"\r\n") != std::string_view::npos || trim(text) != text;
  if (needs_quotes) out += '"';
  if (io::looks_like_formula(text)) out += '\'';
  for (const char letter : text) out.append(letter == '"' ? 2 : 1, letter);
  if (needs_quotes) out += '"';
}

void append_csv_row(std::string& out, const Table& table, std::size_t row) {
  for (const Column& column : table.columns()) {
    if (const auto* numbers = std::get_if<Numbers>(&column.values)) {
      append_number(out, (*numbers)[row]);
    } else {
      append_csv_text(out, std::get<Texts>(column.values)[row]);
    }
    out += &column == &table.columns().back() ? '\n' : ',';
  }
}

void append_json_record(std::string& out, const Table& table, std::size_t row) {
  for (const Column& column : table.columns()) {
    out += &column == table.columns().data() ? '{' : ',';
    io::append_json_text(out, column.name);
    out += ':';
    if (!column.is_numeric()) {
      io::append_json_text(out, std::get<Texts>(column.values)[row]);
    } else if (std::isfinite(column.numbers()[row])) {
      append_number(out, column.numbers()[row]);
    } else {
      out += "null";
    }
  }
  out += '}';
}

}  // namespace

TableFormat get_table_format(const std::filesystem::path& path) {
  constexpr std::array kOtherFormats = {".html", ".markdown", ".md",  ".tex", ".npy", ".npz",
                                        ".ods",  ".parquet",  ".png", ".tsv", ".xls", ".xlsx"};
  const std::string file_extension = to_lower_case(path.extension().string());
  if (std::ranges::find(kOtherFormats, file_extension) != kOtherFormats.end()) {
    fail("{}: tables are not written as {}; end the name in .csv or .json", path.string(), file_extension);
  }
  return file_extension == ".json" ? TableFormat::json : TableFormat::csv;
}

std::string TableEncoder::encode(const Table& rows) {
  std::string out;
  if (format_ == TableFormat::csv && !std::exchange(has_header_, true)) {
    for (const Column& column : rows.columns()) {
      append_csv_text(out, column.name);
      out += &column == &rows.columns().back() ? '\n' : ',';
    }
  }
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (format_ == TableFormat::csv) {
      append_csv_row(out, rows, row);
    } else {
      out += std::exchange(has_rows_, true) ? ",\n" : "[\n";
      append_json_record(out, rows, row);
    }
  }
  return out;
}

std::string TableEncoder::finish() {
  if (format_ == TableFormat::csv) return "";
  return has_rows_ ? "\n]\n" : "[]\n";
}

void write_table(const Table& table, const std::filesystem::path& path) {
  AtomicFile file(path);
  TableEncoder encoder(get_table_format(path));
  file.write(encoder.encode(table));
  file.write(encoder.finish());
  file.commit();
}

}  // namespace levelscope
