#pragma once

#include "levelscope/stats/matrix.hpp"

namespace levelscope {

inline Numbers copy_matrix_column(const Matrix& matrix, std::size_t column) {
  Numbers cells(matrix.rows);
  for (std::size_t row = 0; row < matrix.rows; ++row) cells[row] = matrix.at(row, column);
  return cells;
}

}  // namespace levelscope
