#pragma once

#include <cstddef>
#include <span>

#include "levelscope/core/table.hpp"

namespace levelscope {

/// Numbers row by row, as NumPy keeps them.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  Numbers values;

  static Matrix zeros(std::size_t rows, std::size_t columns) {
    return {rows, columns, Numbers(rows * columns)};
  }
  [[nodiscard]] double& at(std::size_t row, std::size_t column) { return values[row * columns + column]; }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values[row * columns + column];
  }
  [[nodiscard]] std::span<const double> row(std::size_t index) const {
    return {values.data() + index * columns, columns};
  }
  /// Of a square matrix, the cells whose row and column are both among these.
  [[nodiscard]] Matrix among(std::span<const std::size_t> indices) const {
    Matrix part{.rows = indices.size(), .columns = indices.size()};
    part.values.reserve(part.rows * part.columns);
    for (const std::size_t row : indices) {
      for (const std::size_t column : indices) part.values.push_back(at(row, column));
    }
    return part;
  }
};

}  // namespace levelscope
