#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

namespace levelscope {

/// What every long call shares: the seed, the threads, and where its notes and progress go.
/// Both callbacks run only on the thread that made the call.
struct Context {
  std::uint64_t seed = 0;
  int threads = 0;  ///< 0 uses every core. Results never depend on it.

  /// Receives one-line remarks for the user, such as the inferred game.
  std::function<void(std::string_view)> on_log_message;
  /// Called at most ten times a second during long work, and with done == total when such work ends.
  /// It may throw, which cancels the work. `task` is empty for work too minor to show.
  std::function<void(std::string_view task, std::size_t done, std::size_t total)> on_progress;

  void log_message(std::string_view text) const {
    if (on_log_message) on_log_message(text);
  }

  /// The same seed on one thread and without callbacks, for calls made inside a parallel loop.
  [[nodiscard]] Context inner() const { return {.seed = seed, .threads = 1}; }
};

/// Makes throw_if_cancelled, and so every Progress::update of the process, throw. It is async-signal-safe.
void request_cancellation();
void throw_if_cancelled();

/// Paces a Context's progress callback for one task, so that a loop can report on every turn.
class Progress {
 public:
  Progress(const Context& context, std::string_view task, std::size_t total);
  void update(std::size_t done);

 private:
  const Context& context_;
  std::string_view task_;
  std::size_t total_;
  std::int64_t next_report_ns_;
  bool reported_ = false;
};

}  // namespace levelscope
