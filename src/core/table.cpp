#include "levelscope/core/table.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {

std::size_t Column::size() const {
  return std::visit([](const auto& cells) { return cells.size(); }, values);
}

bool Column::is_meant_as_numbers() const {
  if (is_numeric()) return true;
  const auto& cells = std::get<Texts>(values);
  const auto numbers = std::ranges::count_if(cells, [](const std::string& cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789.,+-eE") == std::string::npos &&
           cell.find_first_of("0123456789") != std::string::npos;
  });
  return 2 * numbers > std::ssize(cells) - std::ranges::count(cells, "");
}

const Numbers& Column::numbers() const {
  if (is_numeric()) return std::get<Numbers>(values);
  const auto& cells = std::get<Texts>(values);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    double ignored = 0;
    if (!cell.empty() && std::from_chars(cell.begin(), cell.end(), ignored).ptr != cell.end()) {
      fail("column '{}' must hold numbers, but data row {} has '{}'; correct or empty that cell", name,
           row + 1, cell);
    }
  }
  fail("column '{}' holds names, not numbers; choose another", name);
}

std::string Column::text(std::size_t row) const {
  if (!is_numeric()) return std::get<Texts>(values)[row];
  std::string digits;
  append_number(digits, numbers()[row]);
  return digits;
}

void Table::add(std::string name, Numbers values) { add({std::move(name), std::move(values)}); }

void Table::add(std::string name, Texts values) { add({std::move(name), std::move(values)}); }

void Table::add(Column column) {
  if (std::ranges::find(columns_, column.name, &Column::name) != columns_.end()) {
    fail("two columns are called '{}'; rename one", column.name);
  }
  if (!columns_.empty() && column.size() != rows()) {
    fail("column '{}' has {}, but the table has {}", column.name, format_count(column.size(), "value"),
         format_count(rows(), "row"));
  }
  columns_.push_back(std::move(column));
}

void Table::append(const Table& other) {
  if (columns_.empty()) {
    *this = other;
    return;
  }
  const auto alike = [](const Column& a, const Column& b) {
    return a.name == b.name && a.is_numeric() == b.is_numeric();
  };
  if (!std::ranges::equal(columns_, other.columns_, alike)) {
    fail("tables with different columns cannot be put together: {} against {}", join(names()),
         join(other.names()));
  }
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    std::visit(
        [&]<typename Cells>(Cells& cells) {
          const auto& more = std::get<Cells>(other.columns_[index].values);
          cells.insert(cells.end(), more.begin(), more.end());
        },
        columns_[index].values);
  }
}

std::vector<std::string> Table::names() const {
  std::vector<std::string> all(columns_.size());
  std::ranges::transform(columns_, all.begin(), &Column::name);
  return all;
}

const Column* Table::find(std::string_view name) const {
  auto found = std::ranges::find(columns_, name, &Column::name);
  if (found == columns_.end()) {
    found = std::ranges::find(columns_, to_lower_case(name),
                              [](const Column& column) { return to_lower_case(column.name); });
  }
  return found == columns_.end() ? nullptr : &*found;
}

const Column& Table::column(std::string_view name) const {
  const Column* found = find(name);
  if (found == nullptr) fail_unknown("column", name, names());
  return *found;
}

Table Table::select_rows(const std::vector<std::size_t>& rows) const {
  Table selected;
  for (const Column& column : columns_) {
    std::visit(
        [&]<typename Cells>(const Cells& cells) {
          Cells chosen;
          chosen.reserve(rows.size());
          for (const std::size_t row : rows) chosen.push_back(cells[row]);
          selected.columns_.push_back({column.name, std::move(chosen)});
        },
        column.values);
  }
  return selected;
}

void append_number(std::string& text, double value) {
  if (is_missing(value)) return;
  std::array<char, 32> digits{};
  // Whole numbers take the integer path: it is quicker, and writes 100000 for 1e+05 and 0 for -0.
  const bool is_whole = std::abs(value) < 1e15 && static_cast<double>(static_cast<long long>(value)) == value;
  char* end = is_whole ? std::to_chars(digits.begin(), digits.end(), static_cast<long long>(value)).ptr
                       : std::to_chars(digits.begin(), digits.end(), value).ptr;
  text.append(digits.data(), end);
}

}  // namespace levelscope
