#include "io/tables/cell_numbers.hpp"

#include <algorithm>
#include <array>

#include "io/csv.hpp"
#include "levelscope/core/table.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

bool is_missing_mark(std::string_view cell) {
  constexpr std::array kMarks{"na", "n/a", "#n/a", "nan", "null", "none", "<na>"};
  return cell.size() <= 4 && std::ranges::find(kMarks, to_lower_case(cell)) != kMarks.end();
}

/// Whether the mark may part thousands: one to three digits that are not 0, then groups of three.
bool may_be_groups(std::string_view cell, char mark) {
  if (cell.size() < 5 || cell[cell.size() - 4] != mark) return false;
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.starts_with('0') || cell.size() % 4 == 0) return false;
  for (std::size_t at = 0; at < cell.size(); ++at) {
    const bool is_mark = (cell.size() - at) % 4 == 0;
    if (is_mark ? cell[at] != mark : cell[at] < '0' || cell[at] > '9') return false;
  }
  return true;
}

}  // namespace

std::optional<double> parse_with_mark(std::string_view cell, char decimal) {
  // The accounting style for negative numbers. Without a point, "(1,2)" may be a cell and "(1)" a label.
  if (cell.starts_with('(') && cell.ends_with(')') && cell.contains('.')) {
    const auto amount = parse_number(cell.substr(1, cell.size() - 2));
    if (amount && decimal == '.') return -*amount;
  }
  const char group = decimal == '.' ? ',' : '.';
  const bool is_percentage = cell.ends_with('%');
  std::string plain(cell.substr(0, cell.size() - (is_percentage ? 1 : 0)));
  if (plain.starts_with("\u2212")) plain.replace(0, 3, "-");
  // Many languages put a space between thousands and before a percent sign, often one that does not break.
  for (const std::string_view space : {" ", "\u00A0", "\u202F"}) {
    if (plain.ends_with(space)) plain.resize(plain.size() - space.size());
    for (std::size_t at = 0; (at = plain.find(space, at)) != std::string::npos;)
      plain.replace(at, space.size(), 1, group);
  }
  const std::string_view whole_part = std::string_view(plain).substr(0, plain.find(decimal));
  if (plain.contains(group) && !may_be_groups(whole_part, group)) return std::nullopt;
  std::erase(plain, group);
  std::ranges::replace(plain, decimal, '.');
  return parse_number(is_percentage ? plain + "e-2" : plain);
}

double read_cell(std::string_view cell, unsigned& forms) {
  if (const auto number = parse_number(cell)) [[likely]] {
    if (may_be_groups(cell, '.')) {
      forms |= kPointOrGroups;
    } else if ((forms & kDecimalPoint) == 0 && cell.contains('.')) {
      forms |= kDecimalPoint;
    }
    return *number;
  }
  if (cell.empty() || is_missing_mark(cell)) return kMissing;
  if (cell.size() == 4 && to_lower_case(cell) == "true") return 1;
  if (cell.size() == 5 && to_lower_case(cell) == "false") return 0;
  const auto with_comma = parse_with_mark(cell, ',');
  const auto with_point = parse_with_mark(cell, '.');
  if (with_comma && with_point && *with_comma != *with_point) {
    const bool has_comma = cell.contains(',');
    forms |= has_comma ? kCommaOrGroups : kPointOrGroups;
    return has_comma ? *with_comma : *with_point;
  }
  if (!with_comma || !with_point) forms |= with_comma ? kDecimalComma : with_point ? kDecimalPoint : kWords;
  return with_comma.value_or(with_point.value_or(kMissing));
}

}  // namespace levelscope::io
