#include "levelscope/system/signal_guard.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include "levelscope/core/context.hpp"

namespace levelscope {
namespace {

constexpr std::array kDeferredSignals{SIGINT, SIGTERM, SIGHUP};

std::mutex guard_mutex;
int guard_count = 0;
std::atomic<int> pending_signal = 0;

void defer_signal(int signal_number) {
  pending_signal = signal_number;
  request_cancellation();
}

void replace_signal_handlers(void (*expected)(int), void (*replacement)(int)) {
  for (const int signal_number : kDeferredSignals) {
    struct sigaction action{};
    sigaction(signal_number, nullptr, &action);
    if (action.sa_handler != expected) continue;
    action.sa_handler = replacement;
    // A closing terminal and timeout(1) each send their signal twice, so only SIGINT is reset.
    action.sa_flags = static_cast<int>(SA_RESTART | (signal_number == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal_number, &action, nullptr);
  }
}

}  // namespace

SignalGuard::SignalGuard() {
  const std::scoped_lock lock(guard_mutex);
  if (guard_count++ == 0) replace_signal_handlers(SIG_DFL, defer_signal);
}

SignalGuard::~SignalGuard() {
  const std::scoped_lock lock(guard_mutex);
  if (--guard_count > 0) return;
  replace_signal_handlers(defer_signal, SIG_DFL);
  if (pending_signal != 0) kill(getpid(), pending_signal);
}

}  // namespace levelscope
