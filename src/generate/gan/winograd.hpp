#pragma once

#include <cstddef>

// A 4 x 4 convolution of stride 2 is the sum of four 2 x 2 convolutions of stride 1, one for each parity of
// row and column. Winograd's minimal filtering F(4 x 4, 2 x 2) (Lavin and Gray 2016) computes a tile of 4 x 4
// of their outputs with 25 products instead of 64. Both maps and the weights are taken to 25 planes, and the
// convolution, its transpose and the gradient of its weights each become one matrix product per plane.
//
// The *fine* map is the convolution's input and the *coarse* one, half as wide, its output. In a plane, a
// tile is a row: 4 x channels values of the fine map, or `channels` of the coarse one. Each `from` is the
// adjoint of its `to`.
namespace levelscope::gan {

inline constexpr int kWinogradPlanes = 25;
inline constexpr int kWinogradTaps = 4;
inline constexpr int kCoarseTileSide = 4;
/// Floats in the narrowest vector.
inline constexpr int kLanes = 8;

/// One sample's square feature map, stored by row, then column, then channel.
struct MapShape {
  int side = 0;
  int channels = 0;  ///< At least kLanes where it is transformed.

  /// The transforms leave out the tiles below this row.
  int used_rows = side;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(side) * side * channels; }
};

void fine_to_planes(const float* map, MapShape shape, float* planes, std::size_t stride);
void fine_from_planes(const float* planes, std::size_t stride, MapShape shape, float* map);
void coarse_to_planes(const float* map, MapShape shape, float* planes, std::size_t stride);
void coarse_from_planes(const float* planes, std::size_t stride, MapShape shape, float* map);

/// `count` weights, a multiple of kLanes, in each of the four taps.
void taps_to_planes(const float* taps, std::size_t tap_stride, int count, float* planes, std::size_t stride);
void taps_from_planes(const float* planes, std::size_t stride, int count, float* taps,
                      std::size_t tap_stride);

}  // namespace levelscope::gan
