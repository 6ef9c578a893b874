#pragma once

#include <optional>
#include <string_view>

// Numbers as spreadsheets write them, with a point or a comma for decimals.
namespace levelscope::io {

/// What the cells of a column have looked like, as bits.
enum CellForm : unsigned {
  kWords = 1U << 0,
  kDecimalPoint = 1U << 1,   ///< 0.25
  kDecimalComma = 1U << 2,   ///< 0,25
  kPointOrGroups = 1U << 3,  ///< 1.250
  kCommaOrGroups = 1U << 4,  ///< 1,250
};

/// The number with `decimal` as its decimal mark, and the other mark only between thousands.
std::optional<double> parse_with_mark(std::string_view cell, char decimal);

/// A cell's number if every mark in doubt is a decimal one; 1 and 0 for TRUE and FALSE. Adds its form to
/// `forms`.
double read_cell(std::string_view cell, unsigned& forms);

}  // namespace levelscope::io
