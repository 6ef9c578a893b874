#include "levelscope/similarity/kernels.hpp"

#include <algorithm>
#include <cmath>

#include "similarity/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "similarity/scorers/kernels.cpp"
// clang-format off: foreach_target.h must come first.
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace levelscope::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, kVectorDoubles>;

/// The sum of a vector of counts.
template <typename Tag>
HWY_INLINE std::size_t total(Tag tag, hn::Vec<Tag> counts) {
  if constexpr (sizeof(hn::TFromD<Tag>) == 1) {
    const auto sums = hn::SumsOf8(counts);
    return hn::GetLane(hn::SumOfLanes(hn::DFromV<decltype(sums)>(), sums));
  } else {
    return hn::GetLane(hn::SumOfLanes(tag, counts));
  }
}

template <typename Lane>
HWY_INLINE void count_equal_lanes(const Lane* a, const Lane* panel, std::size_t stride, std::size_t size,
                                  EqualCounts& counts) {
  const hn::CappedTag<Lane, kVectorBytes / sizeof(Lane)> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t stretch = 255 * lanes;  // A lane of 8 bits can count no further.
  for (std::size_t first = 0; first < size; first += stretch) {
    auto count0 = hn::Zero(tag);
    auto count1 = count0;
    auto count2 = count0;
    auto count3 = count0;
#pragma GCC unroll 4
    for (std::size_t at = first, end = std::min(size, first + stretch); at < end; at += lanes) {
      // A true mask is -1 in every lane.
      const auto own = hn::LoadU(tag, a + at);
      count0 = hn::Sub(count0, hn::VecFromMask(tag, hn::Eq(own, hn::LoadU(tag, panel + at))));
      count1 = hn::Sub(count1, hn::VecFromMask(tag, hn::Eq(own, hn::LoadU(tag, panel + stride + at))));
      count2 = hn::Sub(count2, hn::VecFromMask(tag, hn::Eq(own, hn::LoadU(tag, panel + 2 * stride + at))));
      count3 = hn::Sub(count3, hn::VecFromMask(tag, hn::Eq(own, hn::LoadU(tag, panel + 3 * stride + at))));
    }
    counts[0] += total(tag, count0);
    counts[1] += total(tag, count1);
    counts[2] += total(tag, count2);
    counts[3] += total(tag, count3);
  }
}

void count_equal_8(const std::uint8_t* a, const std::uint8_t* panel, std::size_t stride, std::size_t size,
                   EqualCounts& counts) {
  count_equal_lanes(a, panel, stride, size, counts);
}

void count_equal_32(const std::uint32_t* a, const std::uint32_t* panel, std::size_t stride, std::size_t size,
                    EqualCounts& counts) {
  count_equal_lanes(a, panel, stride, size, counts);
}

void x_log2_x_lanes(const double* x, double* out, std::size_t size) {
  const Doubles tag;
  for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) {
    const auto values = hn::LoadU(tag, x + at);
    hn::StoreU(hn::Mul(values, hn::Log2(tag, values)), tag, out + at);
  }
}

void share_overlaps_lanes(double p, double p_log_p, const double* q, const double* q_log_q, std::size_t size,
                          double* out) {
  const Doubles tag;
  const auto rounder = hn::Set(tag, kShareRounder);
  for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) {
    const auto both = hn::Add(hn::Set(tag, p), hn::LoadU(tag, q + at));
    const auto own_terms = hn::Add(hn::Set(tag, p_log_p), hn::LoadU(tag, q_log_q + at));
    const auto mean_terms = hn::Mul(both, hn::Log2(tag, hn::Mul(both, hn::Set(tag, 0.5))));
    const auto overlap = hn::Sub(both, hn::Sub(own_terms, mean_terms));
    hn::StoreU(hn::Sub(hn::Add(overlap, rounder), rounder), tag, out + at);
  }
}

void overlaps_to_similarities_lanes(double mass, const double* masses, double* overlaps, std::size_t size) {
  const Doubles tag;
  const auto one = hn::Set(tag, 1);
  for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) {
    const auto both = hn::Add(hn::Set(tag, mass), hn::LoadU(tag, masses + at));
    const auto divergence = hn::Sub(one, hn::Div(hn::LoadU(tag, overlaps + at), both));
    hn::StoreU(hn::Sub(one, hn::Sqrt(hn::Max(divergence, hn::Zero(tag)))), tag, overlaps + at);
  }
}

void squared_distances_lanes(std::span<const double> point, const double* panel, double* out) {
  const Doubles tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t first = 0; first < kDistancePanel; first += 4 * lanes) {
    auto sum0 = hn::Zero(tag);
    auto sum1 = sum0;
    auto sum2 = sum0;
    auto sum3 = sum0;
    for (std::size_t dimension = 0; dimension < point.size(); ++dimension) {
      const double* others = panel + dimension * kDistancePanel + first;
      const auto own = hn::Set(tag, point[dimension]);
      const auto gap0 = hn::Sub(own, hn::LoadU(tag, others));
      const auto gap1 = hn::Sub(own, hn::LoadU(tag, others + lanes));
      const auto gap2 = hn::Sub(own, hn::LoadU(tag, others + 2 * lanes));
      const auto gap3 = hn::Sub(own, hn::LoadU(tag, others + 3 * lanes));
      sum0 = hn::MulAdd(gap0, gap0, sum0);
      sum1 = hn::MulAdd(gap1, gap1, sum1);
      sum2 = hn::MulAdd(gap2, gap2, sum2);
      sum3 = hn::MulAdd(gap3, gap3, sum3);
    }
    hn::StoreU(sum0, tag, out + first);
    hn::StoreU(sum1, tag, out + first + lanes);
    hn::StoreU(sum2, tag, out + first + 2 * lanes);
    hn::StoreU(sum3, tag, out + first + 3 * lanes);
  }
}

bool any_reaches_lanes(std::span<const double> values, double bar, const double* bars) {
  const Doubles tag;
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= values.size(); at += hn::Lanes(tag)) {
    const auto lower_bar = hn::Min(hn::Set(tag, bar), hn::LoadU(tag, bars + at));
    if (!hn::AllTrue(tag, hn::Lt(hn::LoadU(tag, &values[at]), lower_bar))) return true;
  }
  for (; at < values.size(); ++at) {
    if (values[at] >= std::min(bar, bars[at])) return true;
  }
  return false;
}

}  // namespace levelscope::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levelscope::kernels {

void count_equal(const std::uint8_t* a, const std::uint8_t* panel, std::size_t stride, std::size_t size,
                 EqualCounts& counts) {
  LEVELSCOPE_DISPATCH(count_equal_8)(a, panel, stride, size, counts);
}

void count_equal(const std::uint32_t* a, const std::uint32_t* panel, std::size_t stride, std::size_t size,
                 EqualCounts& counts) {
  LEVELSCOPE_DISPATCH(count_equal_32)(a, panel, stride, size, counts);
}

void x_log2_x(const double* x, double* out, std::size_t size) {
  LEVELSCOPE_DISPATCH(x_log2_x_lanes)(x, out, size);
}

void share_overlaps(double p, double p_log_p, const double* q, const double* q_log_q, std::size_t size,
                    double* out) {
  LEVELSCOPE_DISPATCH(share_overlaps_lanes)(p, p_log_p, q, q_log_q, size, out);
}

void overlaps_to_similarities(double mass, const double* masses, double* overlaps, std::size_t size) {
  LEVELSCOPE_DISPATCH(overlaps_to_similarities_lanes)(mass, masses, overlaps, size);
}

void squared_distances(std::span<const double> point, const double* panel, double* out) {
  LEVELSCOPE_DISPATCH(squared_distances_lanes)(point, panel, out);
}

bool any_reaches(std::span<const double> values, double bar, const double* bars) {
  return LEVELSCOPE_DISPATCH(any_reaches_lanes)(values, bar, bars);
}

}  // namespace levelscope::kernels
#endif
