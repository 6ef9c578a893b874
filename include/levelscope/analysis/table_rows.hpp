#pragma once

#include <utility>
#include <vector>

#include "levelscope/core/table.hpp"

namespace levelscope {

/// Builds a table row by row.
class TableRows {
 public:
  /// The columns are empty, and give the names and types.
  explicit TableRows(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// A text or a number for each column.
  template <typename... Cells>
  void add(const Cells&... cells) {
    auto column = columns_.begin();
    (append(*column++, cells), ...);
  }

  [[nodiscard]] Table finish() && {
    Table table;
    for (Column& column : columns_) table.add(std::move(column));
    return table;
  }

 private:
  static void append(Column& column, double number) { std::get<Numbers>(column.values).push_back(number); }
  static void append(Column& column, const std::string& text) {
    std::get<Texts>(column.values).push_back(text);
  }

  std::vector<Column> columns_;
};

}  // namespace levelscope
