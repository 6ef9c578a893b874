#pragma once

#include <atomic>

// Selects among the versions of a kernel that Highway's headers compile. Highway's own dispatcher is in its
// shared library, which Debian's release takes 5 ms to load, since it calibrates a timer. Include this before
// Highway.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)

#define LEVELSCOPE_DISPATCH(function)                                                    \
  ::levelscope::select_kernel(&HWY_STATIC_DISPATCH(function), HWY_CHOOSE_AVX2(function), \
                              HWY_CHOOSE_AVX3(function))

namespace levelscope {

enum class InstructionSet { baseline, avx2, avx512 };

inline InstructionSet detect_instruction_set() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return InstructionSet::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

/// Tests lower it to compare the versions.
inline std::atomic<InstructionSet> selected_instruction_set = detect_instruction_set();

/// A version that was not compiled is null.
template <typename Function>
Function* select_kernel(Function* baseline, std::type_identity_t<Function>* avx2,
                        std::type_identity_t<Function>* avx512) {
  const InstructionSet selected = selected_instruction_set.load(std::memory_order_relaxed);
  if (selected >= InstructionSet::avx512 && avx512 != nullptr) return avx512;
  return selected >= InstructionSet::avx2 && avx2 != nullptr ? avx2 : baseline;
}

}  // namespace levelscope
