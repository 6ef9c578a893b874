#include "levelscope/system/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "levelscope/core/context.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/byte_stream.hpp"

namespace levelscope {
namespace {

constexpr std::chrono::milliseconds kExitPollInterval{5};

void reap_child(pid_t child) {
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

/// Returns 0, or an errno value. `channel` is -1 without one.
int spawn_in_group(pid_t& child, pid_t group, std::vector<std::string> arguments,
                   const SubprocessOptions& options, int channel) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const auto redirect_to_file = [&](int descriptor, const std::filesystem::path& path) {
    posix_spawn_file_actions_addopen(&files, descriptor, path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  };
  if (channel >= 0) {
    posix_spawn_file_actions_adddup2(&files, channel, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, channel, STDOUT_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  }
  if (!options.output_file.empty()) redirect_to_file(STDOUT_FILENO, options.output_file);
  if (!options.error_file.empty()) redirect_to_file(STDERR_FILENO, options.error_file);

  // Python ignores SIGPIPE, and a child would inherit that.
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setsigdefault(&attributes, &restored);

  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  const int error = posix_spawnp(&child, pointers.front(), &files, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

Subprocess::Subprocess(const std::vector<std::string>& arguments, const SubprocessOptions& options) {
  assert_precondition(!arguments.empty(), "the arguments name a program");
  start_watchdog();
  std::array ends{-1, -1};
  int error =
      options.has_channel && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ? errno : 0;
  channel_ = ends[0];
  if (error == 0) error = spawn_in_group(program_, watchdog_, arguments, options, ends[1]);
  if (ends[1] >= 0) close(ends[1]);
  if (error != 0) {
    program_ = -1;
    kill_process_group();
    fail("cannot start `{}`: {}", arguments.front(), std::strerror(error));
  }
}

Subprocess::~Subprocess() { kill_process_group(); }

// A separate process group lets a timeout reach the program's children, but Ctrl-C no longer reaches them.
void Subprocess::start_watchdog() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot start a process: {}", std::strerror(errno));
  watchdog_ = fork();
  if (watchdog_ == 0) {
    // Inherited descriptors would keep the channels and pipes of other subprocesses open.
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    if (setpgid(0, 0) != 0) _exit(1);
    for (char byte = 0; read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR;) {
    }
    kill(0, SIGKILL);
    _exit(1);
  }
  const int error = errno;
  close(ends[0]);
  watchdog_pipe_ = ends[1];
  if (watchdog_ < 0) {
    close(watchdog_pipe_);
    fail("cannot start a process: {}", std::strerror(error));
  }
  setpgid(watchdog_, watchdog_);  // Whichever process runs first, the group exists from here on.
}

void Subprocess::kill_process_group() const {
  kill(-watchdog_, SIGKILL);
  if (program_ > 0) {
    kill(program_, SIGKILL);  // It may have left the group.
    reap_child(program_);
  }
  reap_child(watchdog_);
  close(watchdog_pipe_);
  if (channel_ >= 0) close(channel_);
}

std::optional<Subprocess::ExitStatus> Subprocess::poll_exit_status() {
  if (exit_status_) return exit_status_;
  int status = 0;
  const pid_t ended = waitpid(program_, &status, WNOHANG);
  if (ended == 0) return std::nullopt;
  program_ = -1;
  if (ended < 0) {
    exit_status_ = std::unexpected(format_text("its exit status is lost: {}", std::strerror(errno)));
  } else if (WIFSIGNALED(status)) {
    exit_status_ = std::unexpected(
        format_text("killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status))));
  } else if (WEXITSTATUS(status) != 0) {
    exit_status_ = std::unexpected(format_text("exit status {}", WEXITSTATUS(status)));
  } else {
    exit_status_.emplace();
  }
  return exit_status_;
}

Subprocess::ExitStatus Subprocess::wait_for_exit() {
  while (!poll_exit_status()) {
    throw_if_cancelled();
    std::this_thread::sleep_for(kExitPollInterval);
  }
  return *exit_status_;
}

double Subprocess::get_elapsed_seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time_).count();
}

std::string Subprocess::describe_closed_channel() {
  constexpr int kMaxPollCount = 200;
  for (int count = 0; count < kMaxPollCount && !poll_exit_status(); ++count)
    std::this_thread::sleep_for(kExitPollInterval);
  if (!exit_status_) return "it closed its output";
  return "it ended without a reply: " + exit_status_->error_or("exit status 0");
}

std::expected<std::string, std::string> Subprocess::exchange_line(std::string_view request,
                                                                  double timeout_seconds) {
  constexpr int kPollMilliseconds = 50;
  assert_precondition(channel_ >= 0, "the subprocess has a channel");
  const double deadline = get_elapsed_seconds() + timeout_seconds;
  const std::string line = std::string(request) + '\n';
  std::size_t line_end = unread_output_.find('\n');
  for (std::string_view unsent = line; line_end == std::string::npos || !unsent.empty();) {
    throw_if_cancelled();
    if (get_elapsed_seconds() > deadline)
      return std::unexpected(format_text("timeout after {} s", format_number(timeout_seconds)));
    if (unread_output_.size() > kMaxPieceBytes)
      return std::unexpected(format_text("its reply exceeds {} MiB", kMaxPieceBytes / kMebibyte));
    pollfd channel{.fd = channel_, .events = static_cast<short>(POLLIN | (unsent.empty() ? 0 : POLLOUT))};
    if (poll(&channel, 1, kPollMilliseconds) <= 0) continue;
    if ((channel.revents & POLLOUT) != 0) {
      const ssize_t sent = send(channel_, unsent.data(), unsent.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (sent > 0) unsent.remove_prefix(sent);
    }
    if ((channel.revents & ~POLLOUT) == 0) continue;
    std::array<char, 16'384> buffer{};
    const ssize_t received = recv(channel_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (received == 0 || (received < 0 && errno != EINTR && errno != EAGAIN))
      return std::unexpected(describe_closed_channel());
    const std::size_t searched_size = unread_output_.size();
    if (received > 0) unread_output_.append(buffer.data(), received);
    if (line_end == std::string::npos) line_end = unread_output_.find('\n', searched_size);
  }
  std::string reply = unread_output_.substr(0, line_end);
  unread_output_.erase(0, line_end + 1);
  return reply;
}

bool Subprocess::has_unread_output() const {
  pollfd channel{.fd = channel_, .events = POLLIN};
  return !trim(unread_output_).empty() || poll(&channel, 1, 0) > 0;
}

void Subprocess::close_input(double timeout_seconds) {
  shutdown(channel_, SHUT_WR);
  const double deadline = get_elapsed_seconds() + timeout_seconds;
  while (!poll_exit_status() && get_elapsed_seconds() < deadline)
    std::this_thread::sleep_for(kExitPollInterval);
}

std::vector<std::string> split_command_line(std::string_view line) {
  std::vector<std::string> arguments;
  bool is_in_argument = false;
  char quote = 0;
  for (std::size_t index = 0; index < line.size(); ++index) {
    const char character = line[index];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(character)) != 0) {
      is_in_argument = false;
      continue;
    }
    if (!std::exchange(is_in_argument, true)) arguments.emplace_back();
    const char next = index + 1 < line.size() ? line[index + 1] : '\0';
    if (character == '\\' && next != 0 && (quote == 0 || (quote == '"' && (next == '"' || next == '\\')))) {
      arguments.back() += line[++index];
    } else if (quote == 0 ? character == '"' || character == '\'' : character == quote) {
      quote = quote == 0 ? character : '\0';
    } else {
      arguments.back() += character;
    }
  }
  if (quote != 0) fail("the command {:?} has an unclosed {}; add the closing quote", line, quote);
  return arguments;
}

}  // namespace levelscope
