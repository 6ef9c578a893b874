#include "generate/gan/winograd.hpp"

#include <algorithm>
#include <array>

#include "generate/gan/lanes.hpp"

namespace levelscope::gan {
namespace {

template <int Rows, int Columns>
struct Transform {
  static constexpr int kRows = Rows;
  static constexpr int kColumns = Columns;
  float at[Rows][Columns];

  [[nodiscard]] constexpr Transform<Columns, Rows> adjoint() const {
    Transform<Columns, Rows> result{};
    for (int row = 0; row < Rows; ++row) {
      for (int column = 0; column < Columns; ++column) result.at[column][row] = at[row][column];
    }
    return result;
  }
};

// Toom-Cook at the points 0, 1, -1, 2 and infinity. In Lavin and Gray's notation these are B^T, A and G.
constexpr Transform<5, 5> kFine{
    {{2, -1, -2, 1, 0}, {0, -2, -1, 1, 0}, {0, 2, -3, 1, 0}, {0, -1, 0, 1, 0}, {0, 2, -1, -2, 1}}};
constexpr Transform<5, 4> kCoarse{{{1, 0, 0, 0}, {1, 1, 1, 1}, {1, -1, 1, -1}, {1, 2, 4, 8}, {0, 0, 0, 1}}};
constexpr Transform<5, 2> kTaps{{{0.5, 0}, {-0.5, -0.5}, {-1.0 / 6, 1.0 / 6}, {1.0 / 6, 1.0 / 3}, {0, 1}}};
constexpr auto kFineAdjoint = kFine.adjoint();
constexpr auto kCoarseAdjoint = kCoarse.adjoint();
constexpr auto kTapsAdjoint = kTaps.adjoint();

/// One row of the transform times a vector. Once unrolled, zeros and ones cost nothing.
template <const auto& T, typename Vector>
[[gnu::always_inline]] inline Vector row_times(int row, const Vector* vector) {
  Vector sum = -Vector{};  // Adding to minus zero changes no value, so the compiler may drop it.
#pragma GCC unroll 5
  for (int i = 0; i < T.kColumns; ++i) {
    if (T.at[row][i] != 0) sum += T.at[row][i] * vector[i];
  }
  return sum;
}

/// A square of vectors at even distances in memory.
template <typename Vector, typename Float>
struct Grid {
  Float* first;
  std::size_t row_stride;
  std::size_t column_stride;

  [[gnu::always_inline]] [[nodiscard]] Vector get(int row, int column) const {
    return load_lanes<Vector>(first + row * row_stride + column * column_stride);
  }
  [[gnu::always_inline]] void put(int row, int column, Vector value) const {
    store_lanes(first + row * row_stride + column * column_stride, value);
  }
};

template <typename Vector, typename Float>
[[gnu::always_inline]] inline Grid<Vector, Float> planes_grid(Float* first, std::size_t stride) {
  return {first, 5 * stride, stride};
}

/// The 5 x 5 cells of one parity under a tile of the fine map. Those off the map are its padding.
template <typename Vector, typename Float>
struct FinePatch {
  Float* map;  ///< At the first of the channels to work on.
  MapShape shape;
  int top;
  int left;
  Vector share;  ///< 0 for channels that an earlier, overlapping vector has added already, else 1.

  [[gnu::always_inline]] [[nodiscard]] bool is_padding(int row, int column) const {
    return (row == 0 && top < 0) || (column == 0 && left < 0) || (row == 4 && top + 8 >= shape.side) ||
           (column == 4 && left + 8 >= shape.side);
  }
  [[gnu::always_inline]] [[nodiscard]] Float* cell(int row, int column) const {
    return map + ((top + 2 * row) * shape.side + left + 2 * column) * shape.channels;
  }
  [[gnu::always_inline]] [[nodiscard]] Vector get(int row, int column) const {
    return is_padding(row, column) ? Vector{} : load_lanes<Vector>(cell(row, column));
  }
  /// Adds, since neighbouring patches overlap.
  [[gnu::always_inline]] void put(int row, int column, Vector value) const {
    if (!is_padding(row, column)) store_lanes(cell(row, column), get(row, column) + share * value);
  }
};

/// target = T source T^T.
template <const auto& T, typename Source, typename Target>
[[gnu::always_inline]] inline void transform_square(const Source& source, const Target& target) {
  using Vector = decltype(source.get(0, 0));
  Vector half[T.kRows][T.kColumns];
#pragma GCC unroll 5
  for (int column = 0; column < T.kColumns; ++column) {
    Vector values[T.kColumns];
#pragma GCC unroll 5
    for (int row = 0; row < T.kColumns; ++row) values[row] = source.get(row, column);
#pragma GCC unroll 5
    for (int row = 0; row < T.kRows; ++row) half[row][column] = row_times<T>(row, values);
  }
#pragma GCC unroll 5
  for (int row = 0; row < T.kRows; ++row) {
#pragma GCC unroll 5
    for (int column = 0; column < T.kRows; ++column) target.put(row, column, row_times<T>(column, half[row]));
  }
}

/// Calls visit(patch, its place in the planes) for each tile, parity and vector of channels. The last vector
/// overlaps the one before if the channels do not divide evenly.
template <typename Vector, typename Float, typename Visit>
[[gnu::always_inline]] inline void for_each_fine_patch(Float* map, MapShape shape, const Visit& visit) {
  constexpr int kWidth = kWidthOf<Vector>;
  std::array<float, 2 * kWidth> shares{};
  std::fill_n(&shares[kWidth], kWidth, 1.0F);
  std::size_t place = 0;
  for (int top = -1; top + 1 < shape.used_rows; top += 2 * kCoarseTileSide) {
    for (int left = -1; left + 1 < shape.side; left += 2 * kCoarseTileSide) {
      for (int parity = 0; parity < 4; ++parity, place += shape.channels) {
        for (int next = 0; next < shape.channels; next += kWidth) {
          const int channel = std::min(next, shape.channels - kWidth);
          const Vector share = load_lanes<Vector>(&shares[kWidth - (next - channel)]);
          visit(FinePatch<Vector, Float>{map + channel, shape, top + parity / 2, left + parity % 2, share},
                place + channel);
        }
      }
    }
  }
}

/// The same for the coarse map, whose channels are a multiple of the vector's width.
template <typename Vector, typename Float, typename Visit>
[[gnu::always_inline]] inline void for_each_coarse_tile(Float* map, MapShape shape, const Visit& visit) {
  const std::size_t channels = shape.channels;
  std::size_t place = 0;
  for (int top = 0; top < shape.used_rows; top += kCoarseTileSide) {
    for (int left = 0; left < shape.side; left += kCoarseTileSide, place += channels) {
      Float* corner = map + (top * shape.side + left) * channels;
      for (std::size_t channel = 0; channel < channels; channel += kWidthOf<Vector>) {
        visit(Grid<Vector, Float>{corner + channel, shape.side * channels, channels}, place + channel);
      }
    }
  }
}

}  // namespace

LEVELSCOPE_VECTORIZED void fine_to_planes(const float* map, MapShape shape, float* planes,
                                          std::size_t stride) {
  with_widest_lanes(shape.channels, [=]<typename Vector>(Vector) __attribute__((always_inline)) {
    for_each_fine_patch<Vector>(map, shape,
                                [=](const auto& patch, std::size_t place) __attribute__((always_inline)) {
                                  transform_square<kFine>(patch, planes_grid<Vector>(planes + place, stride));
                                });
  });
}

LEVELSCOPE_VECTORIZED void fine_from_planes(const float* planes, std::size_t stride, MapShape shape,
                                            float* map) {
  std::fill_n(map, shape.size(), 0.0F);
  with_widest_lanes(shape.channels, [=]<typename Vector>(Vector) __attribute__((always_inline)) {
    for_each_fine_patch<Vector>(
        map, shape, [=](const auto& patch, std::size_t place) __attribute__((always_inline)) {
          transform_square<kFineAdjoint>(planes_grid<Vector>(planes + place, stride), patch);
        });
  });
}

LEVELSCOPE_VECTORIZED void coarse_to_planes(const float* map, MapShape shape, float* planes,
                                            std::size_t stride) {
  with_widest_lanes(shape.channels, [=]<typename Vector>(Vector) __attribute__((always_inline)) {
    for_each_coarse_tile<Vector>(
        map, shape, [=](const auto& tile, std::size_t place) __attribute__((always_inline)) {
          transform_square<kCoarse>(tile, planes_grid<Vector>(planes + place, stride));
        });
  });
}

LEVELSCOPE_VECTORIZED void coarse_from_planes(const float* planes, std::size_t stride, MapShape shape,
                                              float* map) {
  with_widest_lanes(shape.channels, [=]<typename Vector>(Vector) __attribute__((always_inline)) {
    for_each_coarse_tile<Vector>(
        map, shape, [=](const auto& tile, std::size_t place) __attribute__((always_inline)) {
          transform_square<kCoarseAdjoint>(planes_grid<Vector>(planes + place, stride), tile);
        });
  });
}

LEVELSCOPE_VECTORIZED void taps_to_planes(const float* taps, std::size_t tap_stride, int count, float* planes,
                                          std::size_t stride) {
  with_widest_lanes(count, [=]<typename Vector>(Vector) __attribute__((always_inline)) {
    for (int i = 0; i < count; i += kWidthOf<Vector>) {
      transform_square<kTaps>(Grid<Vector, const float>{taps + i, 2 * tap_stride, tap_stride},
                              planes_grid<Vector>(planes + i, stride));
    }
  });
}

LEVELSCOPE_VECTORIZED void taps_from_planes(const float* planes, std::size_t stride, int count, float* taps,
                                            std::size_t tap_stride) {
  with_widest_lanes(count, [=]<typename Vector>(Vector) __attribute__((always_inline)) {
    for (int i = 0; i < count; i += kWidthOf<Vector>) {
      transform_square<kTapsAdjoint>(planes_grid<Vector>(planes + i, stride),
                                     Grid<Vector, float>{taps + i, 2 * tap_stride, tap_stride});
    }
  });
}

}  // namespace levelscope::gan
