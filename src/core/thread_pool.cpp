#include "core/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace levelscope {
namespace {

/// Polls before blocking: waking a thread takes longer than many loops of GAN training do.
template <typename Predicate>
void spin_until(const Predicate& is_ready) {
  constexpr std::chrono::microseconds kSpinTimeout{200};
  const auto deadline = std::chrono::steady_clock::now() + kSpinTimeout;
  while (!is_ready() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

class ThreadPool {
 public:
  void run_job(std::size_t helper_count, const std::function<void()>& helper_work,
               const std::function<void()>& caller_work) {
    Job job{.work = helper_work};
    std::unique_lock lock(mutex_);
    for (; thread_count_ < helper_count; ++thread_count_) std::thread([this] { serve_jobs(); }).detach();
    queue_.insert(queue_.end(), helper_count, &job);
    queue_size_ = queue_.size();
    lock.unlock();
    job_added_.notify_all();

    caller_work();

    lock.lock();
    std::erase(queue_, &job);
    queue_size_ = queue_.size();
    lock.unlock();
    const auto is_finished = [&] { return job.running_count == 0; };
    spin_until(is_finished);
    lock.lock();
    job_finished_.wait(lock, is_finished);
  }

 private:
  struct Job {
    const std::function<void()>& work;
    std::atomic<int> running_count = 0;
  };

  [[noreturn]] void serve_jobs() {
    const auto has_job = [&] { return queue_size_ > 0; };
    while (true) {
      spin_until(has_job);
      std::unique_lock lock(mutex_);
      job_added_.wait(lock, has_job);
      Job& job = *queue_.back();
      queue_.pop_back();
      queue_size_ = queue_.size();
      ++job.running_count;
      lock.unlock();
      job.work();
      lock.lock();
      --job.running_count;
      job_finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable job_added_;
  std::condition_variable job_finished_;
  std::vector<Job*> queue_;  ///< One entry for each helper that a job can still use.
  std::atomic<std::size_t> queue_size_ = 0;
  std::size_t thread_count_ = 0;
};

/// The pool is never destroyed, since its threads outlive main. A forked child has none of those threads, and
/// gets a new pool.
ThreadPool& get_thread_pool() {
  static ThreadPool* pool = [] {
    pthread_atfork(nullptr, nullptr, [] { pool = new ThreadPool; });
    return new ThreadPool;
  }();
  return *pool;
}

}  // namespace

int count_available_cores() {
  static const int core_count = [] {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? CPU_COUNT(&cores)
               : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  }();
  return core_count;
}

void run_with_helpers(std::size_t helper_count, const std::function<void()>& helper_work,
                      const std::function<void()>& caller_work) {
  helper_count = std::min<std::size_t>(helper_count, count_available_cores() - 1);
  if (helper_count == 0) return caller_work();
  get_thread_pool().run_job(helper_count, helper_work, caller_work);
}

}  // namespace levelscope
