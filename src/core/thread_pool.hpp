#pragma once

#include <cstddef>
#include <functional>

namespace levelscope {

/// The number of cores in the process's affinity mask.
int count_available_cores();

/// Runs `caller_work` on this thread, and `helper_work` on up to `helper_count` idle threads of a shared
/// pool. Returns when every call that started has returned. Helpers that are busy elsewhere never start, so
/// `caller_work` must be able to finish the job alone. Neither function may throw.
void run_with_helpers(std::size_t helper_count, const std::function<void()>& helper_work,
                      const std::function<void()>& caller_work);

}  // namespace levelscope
