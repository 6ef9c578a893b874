#include "generate/gan/convolution.hpp"

#include <algorithm>

#include "levelscope/core/parallel.hpp"

namespace levelscope::gan {
namespace {

constexpr int kKernelSide = 4;

}  // namespace

Port::Port(Form form, MapShape shape) : form_(form), shape_(shape) {
  if (form == Form::plain) {
    columns_ = static_cast<int>(shape.size());
    return;
  }
  const int step = form == Form::fine ? 2 : 1;
  const int tile_side = step * kCoarseTileSide;
  rows_ = shape.used_rows / tile_side * (shape.side / tile_side);
  columns_ = step * step * shape.channels;
}

void Port::write(const float* map, int sample, Planes& planes) const {
  float* first = planes[0] + offset(sample);
  switch (form_) {
    case Form::fine:
      fine_to_planes(map, shape_, first, planes.stride());
      break;
    case Form::coarse:
      coarse_to_planes(map, shape_, first, planes.stride());
      break;
    case Form::plain:
      std::copy_n(map, columns_, first);
      break;
  }
}

void Port::read(const Planes& planes, int sample, float* map) const {
  const float* first = planes[0] + offset(sample);
  switch (form_) {
    case Form::fine:
      fine_from_planes(first, planes.stride(), shape_, map);
      break;
    case Form::coarse:
      coarse_from_planes(first, planes.stride(), shape_, map);
      break;
    case Form::plain:
      std::copy_n(first, columns_, map);
      break;
  }
}

Convolution::Convolution(Direction direction, MapShape fine, int coarse_channels)
    : direction_(direction),
      fine_(fine.side == kKernelSide ? Port::Form::plain : Port::Form::fine, fine),
      coarse_(is_plain() ? Port(Port::Form::plain, {1, coarse_channels})
                         : Port(Port::Form::coarse, {fine.side / 2, coarse_channels})),
      weights_(get_plane_size() * (is_plain() ? 1 : kWinogradTaps)),
      transformed_(fine_.planes(), is_plain() ? 0 : get_plane_size()) {}

std::size_t Convolution::get_weight_index(int coarse_channel, int fine_channel, int row, int column) const {
  const int tap = is_plain() ? 0 : row / 2 * 2 + column / 2;
  const int part = is_plain() ? row * kKernelSide + column : row % 2 * 2 + column % 2;
  const int fine_column = part * fine_.shape().channels + fine_channel;
  return tap * get_plane_size() + (direction_ == Direction::down
                                       ? fine_column * coarse_.columns() + coarse_channel
                                       : coarse_channel * fine_.columns() + fine_column);
}

void Convolution::prepare() {
  if (is_plain()) return;
  taps_to_planes(weights_.value.data(), get_plane_size(), get_plane_size(), transformed_[0],
                 transformed_.stride());
}

void Convolution::keep_fine_rows(int rows) {
  // A tile also adds to the last row of the one above it.
  constexpr int kTileSide = 2 * kCoarseTileSide;
  MapShape fine = fine_.shape();
  MapShape coarse = coarse_.shape();
  fine.used_rows = std::min(fine.side, (rows / kTileSide + 1) * kTileSide);
  coarse.used_rows = fine.used_rows / 2;
  fine_ = Port(Port::Form::fine, fine);
  coarse_ = Port(Port::Form::coarse, coarse);
}

Matrix Convolution::weight_matrix(int plane) const {
  return {is_plain() ? weights_.value.data() : transformed_[plane], input().columns(), output().columns()};
}

void Convolution::forward(const Planes& inputs, Planes& outputs, int samples, const Context& context) const {
  parallel_for(context, fine_.planes(), [&](std::size_t plane) {
    multiply(input().matrix(inputs[plane], samples), weight_matrix(plane), outputs[plane]);
  });
}

void Convolution::backward(Planes& inputs, const Planes& output_gradient, int samples,
                           const Context& context) const {
  parallel_for(context, fine_.planes(), [&](std::size_t plane) {
    multiply(output().matrix(output_gradient[plane], samples), weight_matrix(plane).transposed(),
             inputs[plane]);
  });
}

// The planes are several times the size of the cache. So each gradient replaces what it is the gradient of,
// right after that was last read.
void Convolution::learn(Planes& inputs, const Planes& output_gradient, int samples, bool go_backward,
                        const RmsProp& rule, const Context& context) {
  parallel_for(context, fine_.planes(), [&](std::size_t plane) {
    const Matrix seen = input().matrix(inputs[plane], samples);
    const Matrix gradient = output().matrix(output_gradient[plane], samples);
    const std::size_t size = static_cast<std::size_t>(seen.rows) * seen.columns;
    float* input_gradient = get_thread_scratch(size);
    if (go_backward) multiply(gradient, weight_matrix(plane).transposed(), input_gradient);
    multiply(seen.transposed(), gradient, is_plain() ? weights_.gradient.data() : transformed_[plane]);
    if (go_backward) std::copy_n(input_gradient, size, inputs[plane]);
  });
  apply_gradient(rule, context);
}

void Convolution::apply_gradient(const RmsProp& rule, const Context& context) {
  if (is_plain()) {
    rule.step(weights_);
    return;
  }
  constexpr std::size_t kBlock = 2048;  // Weights whose 25 planes stay in the second-level cache.
  const std::size_t size = get_plane_size();
  parallel_for(context, (size + kBlock - 1) / kBlock, [&](std::size_t block) {
    const std::size_t first = block * kBlock;
    const int count = static_cast<int>(std::min(kBlock, size - first));
    float* planes = transformed_[0] + first;
    taps_from_planes(planes, transformed_.stride(), count, &weights_.gradient[first], size);
    for (int tap = 0; tap < kWinogradTaps; ++tap) rule.step(weights_, tap * size + first, count);
    taps_to_planes(&weights_.value[first], size, count, planes, transformed_.stride());
  });
}

}  // namespace levelscope::gan
