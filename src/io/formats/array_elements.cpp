#include "io/formats/array_elements.hpp"

#include <utf8.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "io/formats/byte_grid.hpp"
#include "io/formats/grid_builder.hpp"
#include "io/formats/one_hot.hpp"
#include "io/limits.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

static_assert(std::endian::native == std::endian::little, "ElementType::big_endian is taken to mean swapped");

/// IEEE 754's binary16.
struct HalfFloat {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 0x1F;
    const int fraction = bits & 0x3FF;
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 0x400, exponent - 25);
    if (exponent == 0x1F) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    return (bits & 0x8000) != 0 ? -size : size;
  }
};

template <typename Element, bool kSwapped>
Element load_element(const char* at) {
  std::array<char, sizeof(Element)> bytes;
  std::memcpy(bytes.data(), at, sizeof(Element));
  if constexpr (kSwapped) std::ranges::reverse(bytes);
  return std::bit_cast<Element>(bytes);
}

/// Calls `use` with a function that loads one element of this numeric type.
template <typename Use>
auto with_loader(ElementType type, Use use) {
  const auto as = [&]<typename Element>(Element) {
    if (type.big_endian) return use([](const char* at) { return load_element<Element, true>(at); });
    return use([](const char* at) { return load_element<Element, false>(at); });
  };
  if (type.kind == 'f') return type.size == 2 ? as(HalfFloat{}) : type.size == 4 ? as(float{}) : as(double{});
  const bool is_signed = type.kind == 'i';
  if (type.size == 1) return is_signed ? as(std::int8_t{}) : as(std::uint8_t{});
  if (type.size == 2) return is_signed ? as(std::int16_t{}) : as(std::uint16_t{});
  if (type.size == 4) return is_signed ? as(std::int32_t{}) : as(std::uint32_t{});
  return is_signed ? as(std::int64_t{}) : as(std::uint64_t{});
}

template <typename Element>
std::uint16_t get_palette_index(Element value, Palette& palette) {
  if constexpr (std::is_same_v<Element, std::uint64_t>) {
    if (value > std::numeric_limits<std::int64_t>::max()) return palette.of_symbol(std::to_string(value));
  }
  if constexpr (std::is_integral_v<Element>) {
    return palette.of_id(static_cast<std::int64_t>(value));
  } else {
    const auto id = whole_number(static_cast<double>(value));
    if (!id)
      throw NotALevel(
          "an array of fractions, such as latent vectors, or probabilities whose argmax is yet to be taken");
    return palette.of_id(*id);
  }
}

struct Axis {
  std::ptrdiff_t size = 1;
  std::ptrdiff_t stride = 0;
};

/// An array seen as [level][slice][row][column]. Only a stack of one-hot levels has several slices.
struct Stack {
  Axis levels;
  Axis slices;
  Axis rows;
  Axis columns;
};

Stack stack_of(const ArrayView& array) {
  if (array.shape.size() < 2 || array.shape.size() > 4 || std::ranges::count(array.shape, 0) > 0) {
    throw NotALevel(
        format_text("an array of shape ({:n}), where a level has rows and columns and a stack has levels too",
                    array.shape));
  }
  const std::vector<std::ptrdiff_t> strides =
      array.strides.empty() ? compute_dense_strides(array, false) : array.strides;
  const auto axis = [&](int index) {
    return Axis{static_cast<std::ptrdiff_t>(array.shape[index]), strides[index]};
  };
  Stack stack{.rows = axis(0), .columns = axis(1)};
  if (array.shape.size() == 3) stack = {axis(0), {}, axis(1), axis(2)};
  if (array.shape.size() == 4) {
    // A single channel may stand before or after the rows and columns.
    const bool is_last = array.shape[3] == 1 && array.shape[1] != 1;
    stack = is_last ? Stack{axis(0), {}, axis(1), axis(2)} : Stack{axis(0), axis(1), axis(2), axis(3)};
  }
  if (stack.levels.size > kMaxFileLevels)
    fail("it has {} levels, over the limit of 2,000,000 to a file; split it", stack.levels.size);
  check_level_size(stack.columns.size, stack.rows.size * stack.slices.size);
  return stack;
}

template <typename IndexAt>
RawLevel get_slice_of_cells(const char* data, const Stack& stack, IndexAt index_at) {
  Palette palette;
  std::vector<std::uint16_t> cells(stack.rows.size * stack.columns.size);
  std::uint16_t* out = cells.data();
  const std::ptrdiff_t step = stack.columns.stride;
  for (std::ptrdiff_t row = 0; row < stack.rows.size; ++row) {
    std::ptrdiff_t offset = row * stack.rows.stride;
    for (std::uint16_t* end = out + stack.columns.size; out != end; offset += step)
      *out++ = index_at(data + offset, palette);
  }
  return {.level = palette.finish(stack.columns.size, std::move(cells))};
}

/// NumPy pads strings with zeros.
Symbol text_element(const char* at, ElementType type) {
  Symbol symbol;
  if (type.kind == 'S') symbol.assign(at, ::strnlen(at, type.size));
  for (int offset = 0; type.kind == 'U' && offset < type.size; offset += 4) {
    const auto point = type.big_endian ? load_element<std::uint32_t, true>(at + offset)
                                       : load_element<std::uint32_t, false>(at + offset);
    if (point == 0) break;
    if (point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF))
      fail("a cell of the array is not Unicode text");
    utf8::append(point, std::back_inserter(symbol));
  }
  if (symbol.empty() || !utf8::is_valid(symbol)) fail("a cell of the array is empty or is not UTF-8");
  return symbol;
}

bool is_text(ElementType type) { return type.kind == 'S' || type.kind == 'U'; }

RawLevel get_slice_of_text(const char* data, ElementType type, const Stack& stack) {
  RawLevel raw = get_slice_of_cells(data, stack, [&](const char* at, Palette& palette) {
    return palette.of_symbol(text_element(at, type));
  });
  const std::vector<std::string_view> symbols(raw.level.symbols.begin(), raw.level.symbols.end());
  const bool rarely_repeat = 2 * symbols.size() > raw.level.cells.size();
  if (rarely_repeat && symbols.front().size() > 3 && is_rectangle(symbols) && !are_tile_names(symbols)) {
    fail("its elements are whole rows, such as '{:.40}'; make each a list of characters", symbols.front());
  }
  return raw;
}

RawLevel read_slice(const char* data, ElementType type, const Stack& stack) {
  if (is_text(type)) return get_slice_of_text(data, type, stack);
  if (type.size == 1 && stack.columns.stride == 1 && stack.rows.stride == stack.columns.size) {
    const auto as_signed = [](char byte) { return std::to_string(static_cast<std::int8_t>(byte)); };
    const auto as_unsigned = [](char byte) { return std::to_string(static_cast<std::uint8_t>(byte)); };
    return make_level_from_bytes(std::string_view(data, stack.rows.size * stack.columns.size),
                                 stack.columns.size, type.kind == 'i' ? +as_signed : +as_unsigned);
  }
  return with_loader(type, [&](auto load) {
    return get_slice_of_cells(
        data, stack, [&](const char* at, Palette& palette) { return get_palette_index(load(at), palette); });
  });
}

RawLevel read_one_hot(const char* data, ElementType type, const Stack& stack) {
  std::vector<RawLevel> slices(stack.slices.size);
  for (std::ptrdiff_t slice = 0; slice < stack.slices.size; ++slice)
    slices[slice] = read_slice(data + slice * stack.slices.stride, type, stack);
  std::optional<Level> level = from_one_hot(slices);
  if (!level)
    throw NotALevel(
        "an array with several channels that are not one-hot; of MiniGrid's, save the object channel, "
        "array[..., 0]");
  return {.level = std::move(*level)};
}

}  // namespace

std::optional<std::int64_t> whole_number(double value) {
  constexpr double kExact = 0x1p53;
  if (!(std::abs(value) <= kExact)) return std::nullopt;
  const auto id = static_cast<std::int64_t>(value);
  return static_cast<double>(id) == value ? std::optional(id) : std::nullopt;
}

void check_element_type(ElementType type) {
  constexpr int kMaxTextLength = 4096;
  const bool is_plain_size = type.size == 1 || type.size == 2 || type.size == 4 || type.size == 8;
  const bool is_text_size = type.size > 0 && type.size <= kMaxTextLength;
  const bool is_known =
      ((type.kind == 'i' || type.kind == 'u') && is_plain_size) || (type.kind == 'b' && type.size == 1) ||
      (type.kind == 'f' && is_plain_size && type.size > 1) || (type.kind == 'S' && is_text_size) ||
      (type.kind == 'U' && is_text_size && type.size % 4 == 0);
  if (!is_known) throw NotALevel("an array of a type that is neither real numbers nor text");
}

std::vector<std::ptrdiff_t> compute_dense_strides(const ArrayView& array, bool first_index_fastest) {
  const std::size_t axes = array.shape.size();
  std::vector<std::ptrdiff_t> strides(axes);
  std::size_t stride = array.type.size;
  for (std::size_t step = 0; step < axes; ++step) {
    const std::size_t axis = first_index_fastest ? step : axes - 1 - step;
    strides[axis] = static_cast<std::ptrdiff_t>(stride);
    stride *= array.shape[axis];
  }
  return strides;
}

void check_shape_of_levels(const ArrayView& array) { stack_of(array); }

void emit_array_levels(const ArrayView& array,
                       const std::function<const char*(std::ptrdiff_t index, std::ptrdiff_t stride)>& data_of,
                       const Emit& emit, FileDiagnostics& diagnostics) {
  const Stack stack = stack_of(array);
  OneHotFilter filter(emit);
  for (std::ptrdiff_t index = 0; index < stack.levels.size; ++index) {
    const char* data = data_of(index, stack.levels.stride);
    try {
      RawLevel raw =
          stack.slices.size > 1 ? read_one_hot(data, array.type, stack) : read_slice(data, array.type, stack);
      array.shape.size() == 3 ? filter.add(std::move(raw)) : emit(std::move(raw));
    } catch (const NotALevel& other) {
      if (index == 0) throw;
      fail("level {} is no level but {}", index + 1, other.what());
    }
  }
  filter.finish(diagnostics);
  if (stack.slices.size > 1) diagnostics.texts.insert(kOneHotDiagnostic);
  if (array.shape.size() == 3 && stack.levels.size > 1 && stack.columns.size == 1)
    diagnostics.texts.insert("read as levels of one column; if its last axis is a channel, save it without");
}

std::vector<double> numbers_from_elements(const ArrayView& array) {
  if (is_text(array.type)) fail("the array holds text, not numbers");
  std::size_t count = 1;
  for (const std::size_t length : array.shape) count *= length;
  std::vector<std::size_t> index(array.shape.size());
  std::ptrdiff_t offset = 0;
  const auto advance = [&] {
    for (std::size_t axis = index.size(); axis-- > 0;) {
      offset += array.strides[axis];
      if (++index[axis] < array.shape[axis]) return;
      offset -= array.strides[axis] * static_cast<std::ptrdiff_t>(std::exchange(index[axis], 0));
    }
  };
  return with_loader(array.type, [&](auto load) {
    std::vector<double> numbers(count);
    for (double& number : numbers) {
      number = static_cast<double>(load(static_cast<const char*>(array.data) + offset));
      advance();
    }
    return numbers;
  });
}

}  // namespace levelscope::io

namespace levelscope {

std::vector<Level> make_levels_from_array(const ArrayView& array, const std::string& name) {
  try {
    return prefix_errors_with_file(name, [&] {
      io::check_element_type(array.type);
      std::vector<Level> levels;
      io::FileDiagnostics unheard;
      io::emit_array_levels(
          array,
          [&](auto index, auto stride) { return static_cast<const char*>(array.data) + index * stride; },
          [&](io::RawLevel&& raw) { levels.push_back(std::move(raw.level)); }, unheard);
      for (std::size_t index = 0; index < levels.size(); ++index)
        levels[index].name = levels.size() == 1 ? name : format_text("{}#{}", name, index + 1);
      return levels;
    });
  } catch (const NotALevel& other) {
    fail("{}: not a level but {}", name, other.what());
  }
}

}  // namespace levelscope
