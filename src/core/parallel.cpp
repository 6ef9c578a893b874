#include "levelscope/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "core/thread_pool.hpp"

namespace levelscope {
namespace {

/// Deals indices in ascending order, so that every index below a failed one has been dealt and will finish.
class WorkQueue {
 public:
  WorkQueue(std::size_t count, const std::function<void(std::size_t)>& body) : count_(count), body_(body) {}

  /// Works until no index is left. Only the calling thread passes `progress`.
  void work(Progress* progress) {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      try {
        body_(index);
        if (progress != nullptr) progress->update(index);
      } catch (...) {
        next_ = count_;
        const std::scoped_lock lock(mutex_);
        if (!error_ || index < error_index_) {
          error_ = std::current_exception();
          error_index_ = index;
        }
      }
    }
  }

  void rethrow_first_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::size_t count_;
  const std::function<void(std::size_t)>& body_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr error_;
  std::size_t error_index_ = 0;
};

}  // namespace

int get_thread_count(const Context& context) {
  return context.threads > 0 ? context.threads : count_available_cores();
}

void parallel_for(const Context& context, std::size_t count, const std::function<void(std::size_t)>& body,
                  std::string_view task) {
  Progress progress(context, task, count);
  WorkQueue queue(count, body);
  const std::size_t threads = count > 1 ? std::min<std::size_t>(get_thread_count(context), count) : 1;
  run_with_helpers(threads - 1, [&] { queue.work(nullptr); }, [&] { queue.work(&progress); });
  queue.rethrow_first_error();
  progress.update(count);
}

}  // namespace levelscope
