#include "generate/gan/matrix.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <vector>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::gan {
namespace {

/// oneDNN is 40 MB and brings OpenMP with it, so it is loaded on first use and no other command waits for it.
class OneDnn {
 public:
  OneDnn() {
    // dnnl_sgemm is the same in both major versions.
    library_ = dlopen("libdnnl.so.3", RTLD_LAZY);
    if (library_ == nullptr) library_ = dlopen("libdnnl.so.2", RTLD_LAZY);
    if (library_ == nullptr) {
      fail(
          "the GAN needs oneDNN ({}); install it with `sudo apt-get install libdnnl-dev` or "
          "`conda install -c conda-forge onednn`",
          dlerror());
    }
    find(sgemm, "dnnl_sgemm");
    find(max_threads, "omp_get_max_threads");
    find(set_threads, "omp_set_num_threads");
  }

  int (*sgemm)(char, char, std::int64_t, std::int64_t, std::int64_t, float, const float*, std::int64_t,
               const float*, std::int64_t, float, float*, std::int64_t) = nullptr;
  int (*max_threads)() = nullptr;
  void (*set_threads)(int) = nullptr;

 private:
  template <typename Function>
  void find(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library_, name));
    if (function == nullptr) fail("this oneDNN lacks {}; install its usual build, which uses OpenMP", name);
  }

  void* library_ = nullptr;
};

const OneDnn& onednn() {
  static const OneDnn library;
  return library;
}

constexpr std::size_t round_up_to(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

constexpr std::size_t kCacheLineBytes = 64;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

}  // namespace

void require_onednn() { onednn(); }

void multiply(const Matrix& left, const Matrix& right, float* product) {
  const OneDnn& library = onednn();
  const auto form = [](const Matrix& matrix) { return matrix.is_transposed ? 'T' : 'N'; };
  const auto pitch = [](const Matrix& matrix) { return matrix.is_transposed ? matrix.rows : matrix.columns; };
  // We share out whole products, so no sum's order depends on the number of threads.
  const int threads = library.max_threads();
  library.set_threads(1);
  const int status =
      library.sgemm(form(left), form(right), left.rows, right.columns, left.columns, 1, left.values,
                    pitch(left), right.values, pitch(right), 0, product, right.columns);
  library.set_threads(threads);
  if (status != 0) throw std::runtime_error(format_text("oneDNN's sgemm failed with status {}", status));
}

// Planes a power of two apart would all fall into one set of the cache, hence the odd number of lines.
Planes::Planes(int count, std::size_t size)
    : stride_((round_up_to(size * sizeof(float), 4096) + 5 * kCacheLineBytes) / sizeof(float)) {
  const std::size_t used = count * stride_ * sizeof(float);
  const std::size_t alignment = used < kHugePageBytes / 2 ? kCacheLineBytes : kHugePageBytes;
  const std::size_t bytes = round_up_to(used, alignment);
  values_.reset(static_cast<float*>(std::aligned_alloc(alignment, bytes)));
  if (!values_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePageBytes) madvise(values_.get(), bytes, MADV_HUGEPAGE);
#endif
  std::fill_n(values_.get(), count * stride_, 0.0F);
}

float* get_thread_scratch(std::size_t size) {
  thread_local Planes scratch(1, 0);
  if (scratch.stride() < size) scratch = Planes(1, size);
  return scratch[0];
}

}  // namespace levelscope::gan
