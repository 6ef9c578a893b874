#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace levelscope::gan {

/// A view of a dense matrix that is stored row by row.
struct Matrix {
  const float* values = nullptr;
  int rows = 0;
  int columns = 0;
  bool is_transposed = false;  ///< Stored column by column instead.

  [[nodiscard]] Matrix transposed() const { return {values, columns, rows, !is_transposed}; }
};

/// Loads oneDNN, or throws an Error that says how to install it.
void require_onednn();

/// Writes left x right to `product`, row by row, on the calling thread alone.
void multiply(const Matrix& left, const Matrix& right, float* product);

/// Equally large arrays that the kernels walk in step. They start as zeros.
class Planes {
 public:
  Planes(int count, std::size_t size);

  [[nodiscard]] float* operator[](int plane) { return values_.get() + plane * stride_; }
  [[nodiscard]] const float* operator[](int plane) const { return values_.get() + plane * stride_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  struct Free {
    void operator()(float* values) const { std::free(values); }
  };
  std::size_t stride_;
  std::unique_ptr<float, Free> values_;
};

/// At least `size` floats that belong to the calling thread until its next call.
float* get_thread_scratch(std::size_t size);

}  // namespace levelscope::gan
