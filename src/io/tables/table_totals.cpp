#include "io/tables/table_totals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "io/tables/table_reader.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// The share by which a cell may be off, since spreadsheets save numbers as they show them, rounded.
constexpr double kTolerance = 0.02;

struct ColumnSum {
  double sum = 0;
  double count = 0;

  void add(double value) {
    sum += is_missing(value) ? 0 : value;
    count += is_missing(value) ? 0 : 1;
  }
  [[nodiscard]] bool is_summed_up_by(double value) const {
    const auto near = [&](double exact) { return std::abs(value - exact) <= kTolerance * std::abs(exact); };
    return count > 1 ? near(sum) || near(sum / count) : value == sum;
  }
};

class TotalsFinder {
 public:
  explicit TotalsFinder(const Table& table) : is_labelled_(table.rows()) {
    for (const Column& column : table.columns()) {
      if (column.is_numeric()) {
        columns_.emplace_back(column.numbers());
        continue;
      }
      if (&column != &table.columns().front() && !is_column_of_names(column.name)) continue;
      const auto& cells = std::get<Texts>(column.values);
      for (std::size_t row = 0; row < cells.size(); ++row) {
        if (!is_label_of_totals(cells[row])) continue;
        const std::string label = to_lower_case(cells[row]);
        if (label.ends_with("total") || label.ends_with("total:") ||
            (row + kMaxRowsAtFoot >= cells.size() && !has_full_name(table, column, row)))
          is_labelled_[row] = true;
      }
    }
  }

  /// In ascending order.
  [[nodiscard]] std::vector<std::size_t> find_totals() const {
    if (std::ranges::count(is_labelled_, true) == 0) return {};
    std::vector<ColumnSum> whole(columns_.size());
    for (std::size_t row = 0; row < is_labelled_.size(); ++row) {
      if (!is_labelled_[row]) add_row(row, whole);
    }
    std::vector<std::size_t> found;
    std::vector<ColumnSum> group(columns_.size());
    for (std::size_t row = 0; row < is_labelled_.size(); ++row) {
      if (!is_labelled_[row]) {
        if (row > 0 && is_labelled_[row - 1]) group.assign(columns_.size(), {});
        add_row(row, group);
      } else if (mostly_sums_up(row, whole) || mostly_sums_up(row, group)) {
        found.push_back(row);
      }
    }
    return found;
  }

 private:
  /// Whether "mean" or "sum" in the column `label` is the name of a set or of a level: it is in the column
  /// `set` of a table without levels, or the row has both names.
  static bool has_full_name(const Table& table, const Column& label, std::size_t row) {
    const Column* set = table.find("set");
    const Column* level = table.find("level");
    if (set == nullptr || level == nullptr) return &label == set;
    return !set->text(row).empty() && !level->text(row).empty();
  }

  void add_row(std::size_t row, std::vector<ColumnSum>& sums) const {
    for (std::size_t column = 0; column < columns_.size(); ++column) sums[column].add(columns_[column][row]);
  }

  [[nodiscard]] bool mostly_sums_up(std::size_t row, const std::vector<ColumnSum>& sums) const {
    int lead = 0;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const double value = columns_[column][row];
      if (!is_missing(value) && value != 0) lead += sums[column].is_summed_up_by(value) ? 1 : -1;
    }
    return lead > 0;
  }

  std::vector<std::span<const double>> columns_;  ///< Those of numbers.
  std::vector<bool> is_labelled_;
};

}  // namespace

bool is_label_of_totals(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kWords{"total",   "totals", "subtotal", "sum",
                                                   "average", "avg",    "mean"};
  if (cell.ends_with(':')) cell.remove_suffix(1);
  if (cell.empty() || cell.back() < 'A') return false;  // Spares the many names that end in a number.
  return std::ranges::count(kWords, to_lower_case(cell.substr(cell.rfind(' ') + 1))) > 0;
}

Table drop_totals(Table table, const Context& context) {
  const std::vector<std::size_t> totals = TotalsFinder(table).find_totals();
  if (totals.empty()) return table;
  context.log_message(format_text("left out {} of totals, from data row {}",
                                  format_count(totals.size(), "row"), totals.front() + 1));
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!std::ranges::binary_search(totals, row)) kept.push_back(row);
  }
  return table.select_rows(kept);
}

}  // namespace levelscope::io
