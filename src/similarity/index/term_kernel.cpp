#include "similarity/index/term_kernel.hpp"

#include <cmath>
#include <cstring>

#include "similarity/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "similarity/index/term_kernel.cpp"
// clang-format off: foreach_target.h must come first.
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace levelscope::term_kernel::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kPanelSize / 4>;
using Sums = hn::RebindToSigned<Floats>;
using Pairs = hn::Repartition<std::int16_t, Sums>;

HWY_INLINE hn::Vec<Pairs> broadcast_pair(const std::int16_t* pair) {
  std::int32_t bits = 0;
  std::memcpy(&bits, pair, sizeof(bits));
  return hn::BitCast(Pairs(), hn::Set(Sums(), bits));
}

HWY_INLINE hn::Vec<Sums> add_squares(hn::Vec<Sums> sum, hn::Vec<Pairs> gaps) {
  auto other = hn::Zero(Sums());
  const auto products = hn::ReorderWidenMulAccumulate(Sums(), gaps, gaps, hn::Zero(Sums()), other);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(products, other));
}

HWY_INLINE hn::Vec<Floats> add_root(hn::Vec<Floats> total, hn::Vec<Sums> sum) {
  return hn::Add(total, hn::Sqrt(hn::ConvertTo(Floats(), sum)));
}

/// The second gap of each pair is 0, and the byte order is little-endian.
HWY_INLINE hn::Vec<Floats> add_scalar_gap(hn::Vec<Floats> total, hn::Vec<Pairs> gaps) {
  return hn::Add(total, hn::ConvertTo(Floats(), hn::BitCast(Sums(), hn::Abs(gaps))));
}

struct GapToPoint {
  const std::int16_t* point;

  HWY_INLINE hn::Vec<Pairs> operator()(std::size_t dimension, const std::int16_t* values) const {
    return hn::Sub(broadcast_pair(point + dimension), hn::LoadU(Pairs(), values));
  }
};

struct GapToBox {
  const std::int16_t* min;
  const std::int16_t* max;

  HWY_INLINE hn::Vec<Pairs> operator()(std::size_t dimension, const std::int16_t* values) const {
    const auto own = hn::LoadU(Pairs(), values);
    return hn::Sub(hn::Clamp(own, broadcast_pair(min + dimension), broadcast_pair(max + dimension)), own);
  }
};

template <typename GetGaps>
HWY_INLINE float sum_term_distances(std::span<const Term> terms, const std::int16_t* panel, float* out,
                                    const GetGaps& get_gaps) {
  const Floats tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto least = hn::Set(tag, HUGE_VALF);
  for (std::size_t first = 0; first < kPanelSize; first += 4 * lanes) {
    auto total0 = hn::Zero(tag);
    auto total1 = total0;
    auto total2 = total0;
    auto total3 = total0;
    std::size_t dimension = 0;
    const std::int16_t* others = panel + 2 * first;
    for (const Term& term : terms) {
      if (term.is_scalar) {
        total0 = add_scalar_gap(total0, get_gaps(dimension, others));
        total1 = add_scalar_gap(total1, get_gaps(dimension, others + 2 * lanes));
        total2 = add_scalar_gap(total2, get_gaps(dimension, others + 4 * lanes));
        total3 = add_scalar_gap(total3, get_gaps(dimension, others + 6 * lanes));
        dimension += 2;
        others += 2 * kPanelSize;
        continue;
      }
      auto sum0 = hn::Zero(Sums());
      auto sum1 = sum0;
      auto sum2 = sum0;
      auto sum3 = sum0;
      for (; dimension < term.end; dimension += 2, others += 2 * kPanelSize) {
        sum0 = add_squares(sum0, get_gaps(dimension, others));
        sum1 = add_squares(sum1, get_gaps(dimension, others + 2 * lanes));
        sum2 = add_squares(sum2, get_gaps(dimension, others + 4 * lanes));
        sum3 = add_squares(sum3, get_gaps(dimension, others + 6 * lanes));
      }
      total0 = add_root(total0, sum0);
      total1 = add_root(total1, sum1);
      total2 = add_root(total2, sum2);
      total3 = add_root(total3, sum3);
    }
    hn::StoreU(total0, tag, out + first);
    hn::StoreU(total1, tag, out + first + lanes);
    hn::StoreU(total2, tag, out + first + 2 * lanes);
    hn::StoreU(total3, tag, out + first + 3 * lanes);
    least = hn::Min(least, hn::Min(hn::Min(total0, total1), hn::Min(total2, total3)));
  }
  return hn::GetLane(hn::MinOfLanes(tag, least));
}

float compute_point_distances(std::span<const Term> terms, const std::int16_t* point,
                              const std::int16_t* panel, float* out) {
  return sum_term_distances(terms, panel, out, GapToPoint{point});
}

float compute_box_distances(std::span<const Term> terms, const std::int16_t* min, const std::int16_t* max,
                            const std::int16_t* panel, float* out) {
  return sum_term_distances(terms, panel, out, GapToBox{min, max});
}

}  // namespace levelscope::term_kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levelscope::term_kernel {

float compute_distances(std::span<const Term> terms, const std::int16_t* point, const std::int16_t* panel,
                        float* out) {
  return LEVELSCOPE_DISPATCH(compute_point_distances)(terms, point, panel, out);
}

float compute_distances(std::span<const Term> terms, const std::int16_t* min, const std::int16_t* max,
                        const std::int16_t* panel, float* out) {
  return LEVELSCOPE_DISPATCH(compute_box_distances)(terms, min, max, panel, out);
}

}  // namespace levelscope::term_kernel
#endif
