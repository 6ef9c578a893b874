#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "io/formats/reader.hpp"
#include "levelscope/io/array.hpp"

// From the elements of arrays, of any type and in any order, to cells and numbers.
namespace levelscope::io {

/// The id that a number stands for, if it is whole.
std::optional<std::int64_t> whole_number(double value);

/// Throws Error for a type that is neither a number nor text.
void check_element_type(ElementType type);

/// The strides of an array without gaps.
std::vector<std::ptrdiff_t> compute_dense_strides(const ArrayView& array, bool first_index_fastest);

/// Emits the levels of an array: 2-D is one, 3-D a stack or a one-hot level, 4-D a stack of levels with
/// channels. `data_of` gives the start of each item of the first axis in turn, or of a 2-D array; it takes
/// the item's index and the bytes from one to the next. Throws NotALevel for another shape or for fractions.
void emit_array_levels(const ArrayView& array,
                       const std::function<const char*(std::ptrdiff_t index, std::ptrdiff_t stride)>& data_of,
                       const Emit& emit, FileDiagnostics& diagnostics);

/// Throws NotALevel if the shape is not that of levels, and Error if they are over the limits.
void check_shape_of_levels(const ArrayView& array);

/// All elements, the last index running fastest. Throws Error if they are text.
std::vector<double> numbers_from_elements(const ArrayView& array);

}  // namespace levelscope::io
