#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// Distances between TermPoints that were rounded to 16-bit integers.
namespace levelscope::term_kernel {

/// How many points are measured at once. The dimensions of a panel are interleaved in pairs.
inline constexpr std::size_t kPanelSize = 32;
constexpr std::size_t get_panel_index(std::size_t dimension, std::size_t point) {
  return dimension / 2 * 2 * kPanelSize + 2 * point + dimension % 2;
}

/// No two points may be further apart in one term, so that no difference or sum of squares overflows.
inline constexpr double kMaxTermDistance = 32'000;

struct Term {
  std::uint32_t end = 0;   ///< Even: a term with an odd number of dimensions ends in one that is 0.
  bool is_scalar = false;  ///< It has one dimension, and so needs no square root.
};

/// out[k] = the distance from `point` to the panel's point k. Returns the least of them.
float compute_distances(std::span<const Term> terms, const std::int16_t* point, const std::int16_t* panel,
                        float* out);
/// The same from the nearest point of the box between `min` and `max`.
float compute_distances(std::span<const Term> terms, const std::int16_t* min, const std::int16_t* max,
                        const std::int16_t* panel, float* out);

}  // namespace levelscope::term_kernel
