#include "levelscope/core/context.hpp"

#include <atomic>
#include <chrono>
#include <stdexcept>

namespace levelscope {
namespace {

constexpr std::int64_t kReportIntervalNs = 100'000'000;

std::atomic<bool> is_cancellation_requested = false;

std::int64_t get_now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

void request_cancellation() { is_cancellation_requested = true; }

void throw_if_cancelled() {
  // Not an Error, which callers treat as one bad item and continue past.
  if (is_cancellation_requested.load(std::memory_order_relaxed))
    throw std::runtime_error("cancelled by a signal");
}

Progress::Progress(const Context& context, std::string_view task, std::size_t total)
    : context_(context),
      task_(task),
      total_(total),
      next_report_ns_(context.on_progress ? get_now_ns() + kReportIntervalNs : 0) {}

void Progress::update(std::size_t done) {
  throw_if_cancelled();
  if (!context_.on_progress) return;
  const std::int64_t now = get_now_ns();
  if (now < next_report_ns_ && !(reported_ && done == total_)) return;
  next_report_ns_ = now + kReportIntervalNs;
  reported_ = done < total_;
  context_.on_progress(task_, done, total_);
}

}  // namespace levelscope
