#include "neural/preprocess.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace levelscope {
namespace {

/// Pillow keeps 22 bits of each weight, which decides how the many halfway values round.
constexpr double kWeightSteps = 1 << 22;

double get_filter_radius(Resampling resampling) {
  return resampling == Resampling::lanczos ? 3 : resampling == Resampling::bicubic ? 2 : 1;
}

double get_filter_weight(Resampling resampling, double x) {
  x = std::abs(x);
  if (x >= get_filter_radius(resampling)) return 0;
  if (resampling == Resampling::bilinear) return 1 - x;
  if (resampling == Resampling::bicubic) {  // Keys's, with a = -0.5.
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
  }
  const double angle = std::numbers::pi * x;
  return x == 0 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
}

/// Resizes the rows to `full` pixels and keeps their middle `kept`. The result is transposed, so that a
/// second call does the columns. In shrinking, the filter widens to take in every pixel.
Image resize_rows(const Image& source_image, int full, int kept, Resampling resampling) {
  const double step = static_cast<double>(source_image.width) / full;
  const double widening = std::max(step, 1.0);
  const double reach = get_filter_radius(resampling) * widening;
  const int margin = (full - kept) / 2;
  Image result{source_image.height, kept,
               std::vector<std::uint8_t>(std::size_t{3} * source_image.height * kept)};
  std::uint8_t* out = result.rgb.data();
  std::vector<double> weights;
  for (int column = 0; column < kept; ++column) {
    const double centre = (margin + column + 0.5) * step;
    const int first = std::max<int>(std::lround(centre - reach), 0);
    const int end = std::min<int>(std::lround(centre + reach), source_image.width);
    weights.clear();
    double total = 0;
    for (int source = first; source < end; ++source) {
      total += weights.emplace_back(get_filter_weight(resampling, (source + 0.5 - centre) / widening));
    }
    for (double& weight : weights) weight = std::round(weight / total * kWeightSteps) / kWeightSteps;
    for (std::size_t row = 0; row < source_image.height; ++row) {
      const std::uint8_t* pixel = &source_image.rgb[3 * (row * source_image.width + first)];
      std::array<double, 3> sums{};
      for (const double weight : weights) {
        for (double& sum : sums) sum += weight * *pixel++;
      }
      for (const double sum : sums) *out++ = static_cast<std::uint8_t>(std::clamp(sum + 0.5, 0.0, 255.0));
    }
  }
  return result;
}

Image crop_image(const Image& image, int left, int top, ImageSize size) {
  Image part{size.width, size.height, {}};
  for (std::size_t row = top; row < top + size.height; ++row)
    part.rgb.append_range(std::span(image.rgb).subspan(3 * (row * image.width + left), 3UZ * size.width));
  return part;
}

}  // namespace

ImageSize Preprocessing::get_resized_size(ImageSize source_image) const {
  if (shortest_edge == 0) return resized;
  const auto scaled = [&](std::int64_t side) {
    return static_cast<int>(std::min<std::int64_t>(
        side * shortest_edge / std::min(source_image.width, source_image.height), 1 << 30));
  };
  return {scaled(source_image.width), scaled(source_image.height)};
}

Preprocessing Preprocessing::without_crop() const {
  Preprocessing steps = *this;
  steps.shortest_edge = 0;
  steps.resized = input;
  return steps;
}

Image resize_and_crop(const Image& source_image, ImageSize resized, ImageSize crop, Resampling resampling) {
  return resize_rows(resize_rows(source_image, resized.width, crop.width, resampling), resized.height,
                     crop.height, resampling);
}

Image to_greyscale(Image source_image) {
  for (auto pixel = source_image.rgb.begin(); pixel != source_image.rgb.end(); pixel += 3) {
    std::fill_n(pixel, 3, (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000);
  }
  return source_image;
}

std::vector<float> preprocess(const Image& source_image, const Preprocessing& steps) {
  const Image input =
      resize_and_crop(source_image, steps.get_resized_size({source_image.width, source_image.height}),
                      steps.input, steps.resampling);
  std::vector<float> values;
  values.reserve(input.rgb.size());
  for (std::size_t plane = 0; plane < 3; ++plane) {
    const std::size_t channel = steps.reverses_channels ? 2 - plane : plane;
    for (std::size_t at = channel; at < input.rgb.size(); at += 3) {
      values.push_back(static_cast<float>(input.rgb[at] * steps.scale[channel] + steps.offset[channel]));
    }
  }
  return values;
}

std::vector<std::vector<float>> preprocess_segments(const Image& image, const Preprocessing& steps) {
  constexpr double kMaxCroppedAspectRatio = 1.5;  // The stimuli of Berns et al. have 16:11.
  constexpr int kMaxSegmentCount = 32;
  const auto [short_side, long_side] = std::minmax(image.width, image.height);
  const double aspect_ratio = static_cast<double>(long_side) / short_side;
  const ImageSize resized = steps.get_resized_size({image.width, image.height});
  const bool is_cropped = resized.width != steps.input.width || resized.height != steps.input.height;
  if (!is_cropped || aspect_ratio <= kMaxCroppedAspectRatio) return {preprocess(image, steps)};

  const std::int64_t segment_count = std::min<std::int64_t>(std::lround(aspect_ratio), kMaxSegmentCount);
  std::vector<std::vector<float>> inputs;
  for (int index = 0; index < segment_count; ++index) {
    const auto begin = static_cast<int>(std::int64_t{long_side} * index / segment_count);
    const auto length = static_cast<int>(std::int64_t{long_side} * (index + 1) / segment_count) - begin;
    const Image segment = image.width > image.height ? crop_image(image, begin, 0, {length, image.height})
                                                     : crop_image(image, 0, begin, {image.width, length});
    inputs.push_back(preprocess(segment, steps.without_crop()));
  }
  return inputs;
}

}  // namespace levelscope
