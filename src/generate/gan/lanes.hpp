#pragma once

#include <cstddef>
#include <cstring>

#include "generate/gan/winograd.hpp"

/// Compiles a function for AVX-512, for AVX2 and for any x86-64, and lets the loader pick.
/// Clang would need the attribute on every declaration too, and gets the plain version. So do sanitized
/// builds: the clones take minutes to compile there, and the loader would run their resolvers before
/// ThreadSanitizer starts.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define LEVELSCOPE_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define LEVELSCOPE_HAS_WIDE_LANES
#else
#define LEVELSCOPE_VECTORIZED
#endif

namespace levelscope::gan {

using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));

using WideLanes = float __attribute__((vector_size(2 * kLanes * sizeof(float))));

template <typename Vector>
inline constexpr int kWidthOf = sizeof(Vector) / sizeof(float);

template <typename Vector = Lanes>
[[gnu::always_inline]] inline Vector load_lanes(const float* source) {
  Vector lanes;
  std::memcpy(&lanes, source, sizeof lanes);
  return lanes;
}

template <typename Vector>
[[gnu::always_inline]] inline void store_lanes(float* target, Vector lanes) {
  std::memcpy(target, &lanes, sizeof lanes);
}

/// Calls kernel(vector) with the widest vector that the processor has and that divides `count`.
template <typename Kernel>
[[gnu::always_inline]] inline void with_widest_lanes([[maybe_unused]] int count, const Kernel& kernel) {
#ifdef LEVELSCOPE_HAS_WIDE_LANES
  if (count % kWidthOf<WideLanes> == 0 && __builtin_cpu_supports("x86-64-v4")) return kernel(WideLanes{});
#endif
  kernel(Lanes{});
}

}  // namespace levelscope::gan
