#pragma once

#include <filesystem>
#include <string>

#include "levelscope/core/context.hpp"
#include "levelscope/core/table.hpp"

namespace levelscope {

/// Reads a table that we wrote (CSV or JSON) or that a spreadsheet saved. A column is numeric if all its
/// cells are numbers or empty, except that names of sets and levels stay text.
Table read_table(const std::filesystem::path& path, const Context& context = {});

enum class TableFormat { csv, json };

/// JSON for a name that ends in .json, else CSV. Throws Error for the extension of a format that is not
/// written.
TableFormat get_table_format(const std::filesystem::path& path);

/// Turns a table into text, a batch of rows at a time. JSON is a list of records, with null for a missing
/// value.
class TableEncoder {
 public:
  explicit TableEncoder(TableFormat format) : format_(format) {}
  /// The text of these rows, after the header if they are the first.
  std::string encode(const Table& rows);
  /// The text that ends the file.
  std::string finish();

 private:
  TableFormat format_;
  bool has_header_ = false;
  bool has_rows_ = false;
};

void write_table(const Table& table, const std::filesystem::path& path);

}  // namespace levelscope
