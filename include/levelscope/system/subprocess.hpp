#pragma once

#include <sys/types.h>

#include <chrono>
#include <expected>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace levelscope {

struct SubprocessOptions {
  /// If true, standard input and output are connected to exchange_line. Otherwise standard input is empty.
  bool has_channel = false;
  std::filesystem::path output_file;  ///< If empty, output goes to our standard error, away from any table.
  std::filesystem::path error_file;   ///< If empty, standard error is inherited.
};

/// Another program, started without a shell. It and its descendants are killed with this object, or when our
/// process ends for any reason.
class Subprocess {
 public:
  /// Nothing for success, or the cause of a failure, such as "exit status 1".
  using ExitStatus = std::expected<void, std::string>;

  /// The first argument is looked up on the PATH. Throws Error if the program cannot be started.
  explicit Subprocess(const std::vector<std::string>& arguments, const SubprocessOptions& options = {});
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  /// Empty while the program runs.
  std::optional<ExitStatus> poll_exit_status();
  /// Blocks until the program ends. A signal that a SignalGuard defers cancels the wait.
  ExitStatus wait_for_exit();
  [[nodiscard]] double get_elapsed_seconds() const;

  /// Sends `request` and a line feed, and returns the next line of output. On a timeout, an exit or an
  /// oversized reply it returns the cause, and the channel is unusable.
  std::expected<std::string, std::string> exchange_line(std::string_view request, double timeout_seconds);
  /// Whether the program has written, or closed its output, since its last reply.
  [[nodiscard]] bool has_unread_output() const;
  /// Closes the program's standard input, and waits up to `timeout_seconds` for it to end.
  void close_input(double timeout_seconds);

 private:
  void start_watchdog();
  void kill_process_group() const;
  std::string describe_closed_channel();

  /// The watchdog leads the process group, and kills it when our end of its pipe closes.
  pid_t watchdog_ = -1;
  int watchdog_pipe_ = -1;
  pid_t program_ = -1;
  int channel_ = -1;
  std::string unread_output_;
  std::optional<ExitStatus> exit_status_;
  std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
};

/// Splits a command line at white space. Quotes and backslashes work as in a shell; nothing is expanded.
std::vector<std::string> split_command_line(std::string_view line);

}  // namespace levelscope
