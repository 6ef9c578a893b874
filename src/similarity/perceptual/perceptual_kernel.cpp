#include "similarity/perceptual/perceptual_kernel.hpp"

#include "similarity/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "similarity/perceptual/perceptual_kernel.cpp"
// clang-format off: foreach_target.h must come first.
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace levelscope::perceptual::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, kPanel / 4>;

HWY_INLINE void add_weighted(hn::Vec<Doubles> distance, double weight, double* sums) {
  const Doubles tag;
  const auto weighted = hn::Mul(hn::Min(distance, hn::Set(tag, kUnit)), hn::Set(tag, weight / kUnit));
  hn::StoreU(hn::Add(hn::LoadU(tag, sums), weighted), tag, sums);
}

HWY_INLINE void add_distance(hn::Vec<Doubles> product, double square, const double* squares, double weight,
                             double* sums) {
  const Doubles tag;
  const auto both = hn::Add(hn::Set(tag, square), hn::LoadU(tag, squares));
  add_weighted(hn::Sqrt(hn::Sub(both, hn::Add(product, product))), weight, sums);
}

void add_panel_distances_lanes(std::span<const Coordinate> point, double square, const Panel& panel,
                               double weight, double* sums) {
  const Doubles tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t first = 0; first < kPanel; first += 4 * lanes) {
    auto product0 = hn::Zero(tag);
    auto product1 = product0;
    auto product2 = product0;
    auto product3 = product0;
    for (const auto [axis, value] : point) {
      const double* others = panel.coordinates + axis * kPanel + first;
      const auto own = hn::Set(tag, value);
      product0 = hn::MulAdd(own, hn::LoadU(tag, others), product0);
      product1 = hn::MulAdd(own, hn::LoadU(tag, others + lanes), product1);
      product2 = hn::MulAdd(own, hn::LoadU(tag, others + 2 * lanes), product2);
      product3 = hn::MulAdd(own, hn::LoadU(tag, others + 3 * lanes), product3);
    }
    add_distance(product0, square, panel.squares + first, weight, sums + first);
    add_distance(product1, square, panel.squares + first + lanes, weight, sums + first + lanes);
    add_distance(product2, square, panel.squares + first + 2 * lanes, weight, sums + first + 2 * lanes);
    add_distance(product3, square, panel.squares + first + 3 * lanes, weight, sums + first + 3 * lanes);
  }
}

void add_panel_gaps_lanes(double coordinate, const double* coordinates, double weight, double* sums) {
  const Doubles tag;
  for (std::size_t at = 0; at < kPanel; at += hn::Lanes(tag)) {
    add_weighted(hn::Abs(hn::Sub(hn::Set(tag, coordinate), hn::LoadU(tag, coordinates + at))), weight,
                 sums + at);
  }
}

}  // namespace levelscope::perceptual::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levelscope::perceptual {

void add_panel_distances(std::span<const Coordinate> point, double square, const Panel& panel, double weight,
                         double* sums) {
  LEVELSCOPE_DISPATCH(add_panel_distances_lanes)(point, square, panel, weight, sums);
}

void add_panel_gaps(double coordinate, const double* coordinates, double weight, double* sums) {
  LEVELSCOPE_DISPATCH(add_panel_gaps_lanes)(coordinate, coordinates, weight, sums);
}

}  // namespace levelscope::perceptual
#endif
