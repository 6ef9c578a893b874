// The terms of `perceptual` that read an image. It is first shrunk to a small square, about what a glance
// takes in, so that resolution and fine texture do not matter.

#include <array>
#include <cmath>
#include <numbers>

#include "similarity/perceptual/perceptual_features.hpp"

namespace levelscope::perceptual {
namespace {

constexpr int kColourSide = 48;
constexpr int kContourSide = 24;
constexpr int kColourSteps = 4;  ///< Of the histogram, for each of red, green and blue.
constexpr int kDirections = 4;
/// Oklab's two colour axes span less than half of its lightness axis.
constexpr double kChromaGain = 2;

/// Spreads an amount over the two bins on either side of a position, by nearness.
struct BinPair {
  int lower;
  double upper_share;
  explicit BinPair(double position) : lower(static_cast<int>(position)), upper_share(position - lower) {}
  [[nodiscard]] double share(int step) const { return step == 0 ? 1 - upper_share : upper_share; }
};

TermPoint colours_point(const Numbers& rgb) {
  const Numbers centre = compute_centre_weights(kColourSide);
  Numbers bins(kColourSteps * kColourSteps * kColourSteps);
  for (int pixel = 0; pixel < kColourSide * kColourSide; ++pixel) {
    for (int corner = 0; corner < 8; ++corner) {
      int bin = 0;
      double amount = centre[pixel / kColourSide] * centre[pixel % kColourSide];
      for (int channel = 0; channel < 3; ++channel) {
        const BinPair pair(rgb[3 * pixel + channel] / 255 * (kColourSteps - 1));
        const int step = (corner >> channel) & 1;
        bin = bin * kColourSteps + std::min(pair.lower + step, kColourSteps - 1);
        amount *= pair.share(step);
      }
      bins[bin] += amount;
    }
  }
  return distribution_point(std::move(bins));
}

/// From sRGB to Ottosson's Oklab (2020), in which equal distances look about equal.
Numbers to_oklab(Numbers pixels) {
  for (double& value : pixels) {
    value = value > 0.04045 * 255 ? std::pow((value / 255 + 0.055) / 1.055, 2.4) : value / 255 / 12.92;
  }
  for (std::size_t at = 0; at < pixels.size(); at += 3) {
    const auto [r, g, b] = std::array{pixels[at], pixels[at + 1], pixels[at + 2]};
    const double l = std::cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b);
    const double m = std::cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b);
    const double s = std::cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
    pixels[at] = 0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s;
    pixels[at + 1] = kChromaGain * (1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s);
    pixels[at + 2] = kChromaGain * (0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s);
  }
  return pixels;
}

struct Contour {
  double strength = 0;
  double direction = 0;  ///< Half a turn is kDirections.
};

/// The structure tensor (Di Zenzo 1986) of the 2 x 2 pixels whose top left one starts at `upper`.
Contour get_contour(const double* upper) {
  constexpr double kRoundingNoise = 1e-9;
  const double* lower = upper + 3 * kContourSide;
  double xx = 0;
  double yy = 0;
  double xy = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const double falling = lower[3 + channel] - upper[channel];
    const double rising = upper[3 + channel] - lower[channel];
    const double x = (falling + rising) / 2;
    const double y = (falling - rising) / 2;
    xx += x * x;
    yy += y * y;
    xy += x * y;
  }
  const double strength = std::sqrt(xx + yy);
  if (strength < kRoundingNoise) return {};
  return {strength, (std::atan2(2 * xy, xx - yy) / (2 * std::numbers::pi) + 1) * kDirections};
}

}  // namespace

std::vector<TermPoint> image_points(const Image& image) {
  const Numbers rgb = pool<std::uint8_t>(image.rgb, image.width, image.height, 3, kColourSide);
  const Numbers oklab = pool<double>(to_oklab(rgb), kColourSide, kColourSide, 3, kContourSide);

  Numbers strengths;
  Numbers directions(kDirections);
  for (int row = 0; row + 1 < kContourSide; ++row) {
    for (int column = 0; column + 1 < kContourSide; ++column) {
      const Contour contour = get_contour(&oklab[3 * (row * kContourSide + column)]);
      strengths.push_back(contour.strength);
      const BinPair pair(contour.direction);
      for (const int step : {0, 1})
        directions[(pair.lower + step) % kDirections] += contour.strength * pair.share(step);
    }
  }
  return {colours_point(rgb),
          distribution_point(pool<double>(strengths, kContourSide - 1, kContourSide - 1, 1, kLayoutSide)),
          distribution_point(std::move(directions))};
}

}  // namespace levelscope::perceptual
