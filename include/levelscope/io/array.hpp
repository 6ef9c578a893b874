#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "levelscope/core/level.hpp"

namespace levelscope {

/// An array's element, in NumPy's terms.
struct ElementType {
  char kind = 'i';  ///< 'b' bool, 'i' signed, 'u' unsigned, 'f' float, 'S' bytes, 'U' UTF-32 text.
  int size = 4;     ///< In bytes.
  bool big_endian = false;
};

/// Someone else's array, in any memory order.
struct ArrayView {
  const void* data = nullptr;
  ElementType type;
  std::vector<std::size_t> shape;
  std::vector<std::ptrdiff_t> strides;  ///< In bytes. Empty: the last index runs fastest, without gaps.
};

/// The one level of a 2-D array, named `name`, or the levels of a 3-D stack, named `name#1`...
/// Symbols are the ids in decimal, or the channels' numbers if the array is one-hot. Throws Error for another
/// shape or for fractions.
std::vector<Level> make_levels_from_array(const ArrayView& array, const std::string& name);

/// An array of any numeric type as doubles, the last index running fastest.
struct NumberArray {
  std::string name;  ///< Its key in a .npz file, else the file's stem.
  std::vector<std::size_t> shape;
  std::vector<double> values;
  bool is_integer = false;  ///< Whether the file's type is an integer one.
};

/// The array of a .npy file, or all those of a .npz file in their order.
std::vector<NumberArray> read_arrays(const std::filesystem::path& path);

/// What a .npy file starts with. The elements follow as they lie in memory, the last index running fastest.
std::string make_npy_header(ElementType type, const std::vector<std::size_t>& shape);

/// Writes a .npy file, whole or not at all.
void write_npy(const std::filesystem::path& path, std::span<const double> values,
               const std::vector<std::size_t>& shape);
void write_npy(const std::filesystem::path& path, std::span<const float> values,
               const std::vector<std::size_t>& shape);

}  // namespace levelscope
