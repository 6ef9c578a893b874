#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace levelscope {

/// A value that does not exist. It is written as an empty cell, and statistics leave it out.
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline bool is_missing(double value) { return std::isnan(value); }

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

struct Column {
  std::string name;
  std::variant<Numbers, Texts> values;

  [[nodiscard]] bool is_numeric() const { return std::holds_alternative<Numbers>(values); }
  /// True also for text that is mostly numbers: a metric with a typing error, which must not be passed over.
  [[nodiscard]] bool is_meant_as_numbers() const;
  [[nodiscard]] std::size_t size() const;
  /// Throws an Error that names the first cell that is no number, if the column holds text.
  [[nodiscard]] const Numbers& numbers() const;
  /// A cell of either type as it is written to a file: the shortest digits that read back exactly.
  [[nodiscard]] std::string text(std::size_t row) const;
};

/// Named columns of equal length.
class Table {
 public:
  /// Adds a column on the right. Throws Error if the name is taken or the length differs from the others'.
  void add(std::string name, Numbers values);
  void add(std::string name, Texts values);
  void add(Column column);
  /// Adds a column with a cell for each item: what `cell`, a function or a member, gives of it.
  template <typename Items, typename CellOf>
  void add(std::string name, const Items& items, CellOf cell) {
    using Value = std::decay_t<decltype(std::invoke(cell, *std::begin(items)))>;
    std::conditional_t<std::is_arithmetic_v<Value>, Numbers, Texts> cells;
    for (const auto& item : items) cells.emplace_back(std::invoke(cell, item));
    add(std::move(name), std::move(cells));
  }
  /// Adds the rows of a table with the same columns. A table without columns takes any.
  void append(const Table& other);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const { return columns_.empty() ? 0 : columns_.front().size(); }
  [[nodiscard]] std::vector<std::string> names() const;
  /// The column of that name or, failing that, of that name in another letter case; else null.
  [[nodiscard]] const Column* find(std::string_view name) const;
  /// As find, but throws an Error that lists the columns.
  [[nodiscard]] const Column& column(std::string_view name) const;
  /// The given rows, in the given order.
  [[nodiscard]] Table select_rows(const std::vector<std::size_t>& rows) const;

 private:
  std::vector<Column> columns_;
};

/// Appends the shortest digits that read back as exactly this value, and nothing if it is missing.
void append_number(std::string& text, double value);

}  // namespace levelscope
