#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

// The inner loops of the metrics, each compiled for several instruction sets and chosen at run time.
namespace levelscope::kernels {

/// The widest vector that the kernels use. They read whole vectors, so their inputs are padded to it.
inline constexpr std::size_t kVectorBytes = 64;
inline constexpr std::size_t kVectorDoubles = kVectorBytes / sizeof(double);

/// How many others count_equal holds one array against, so that each load of it serves them all.
inline constexpr std::size_t kEqualPanel = 4;
using EqualCounts = std::array<std::size_t, kEqualPanel>;

/// Adds to counts[k] the places i below `size` where a[i] == panel[k * stride + i].
/// `size` fills whole vectors.
void count_equal(const std::uint8_t* a, const std::uint8_t* panel, std::size_t stride, std::size_t size,
                 EqualCounts& counts);
void count_equal(const std::uint32_t* a, const std::uint32_t* panel, std::size_t stride, std::size_t size,
                 EqualCounts& counts);

/// Adding and taking away this rounds a number below 4 to a multiple of 2^-50. Sums of such multiples are
/// exact, so they do not depend on their order, and identical distributions diverge by exactly 0.
inline constexpr double kShareRounder = 4;

/// out[i] = x[i] log2 x[i], for positive x. `size` fills whole vectors.
void x_log2_x(const double* x, double* out, std::size_t size);

/// For a share p and each share q of the same pattern, with m = (p + q) / 2, writes
///   p + q - (p log2 p + q log2 q - 2 m log2 m).
/// Over all the patterns that two levels share, that comes to 2 (1 - their Jensen-Shannon divergence).
/// The arrays have a vector to spare at their ends.
void share_overlaps(double p, double p_log_p, const double* q, const double* q_log_q, std::size_t size,
                    double* out);

/// Turns each sum of overlaps into 1 - the square root of the divergence, given the sums of both levels'
/// shares. `size` fills whole vectors.
void overlaps_to_similarities(double mass, const double* masses, double* overlaps, std::size_t size);

inline constexpr std::size_t kDistancePanel = 4 * kVectorDoubles;

/// out[k] = the squared distance from `point` to the point whose coordinate d is
/// panel[d * kDistancePanel + k].
void squared_distances(std::span<const double> point, const double* panel, double* out);

/// Whether some values[i] is at least `bar` or at least bars[i]. These need no padding.
bool any_reaches(std::span<const double> values, double bar, const double* bars);

}  // namespace levelscope::kernels
