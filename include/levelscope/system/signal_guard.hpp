#pragma once

namespace levelscope {

/// Defers SIGINT, SIGTERM and SIGHUP while temporary files exist. Such a signal cancels the running work, so
/// that destructors run, and is raised again when the last guard of the process is destroyed. A second SIGINT
/// terminates the process at once. Signals that the process ignores or handles itself are not affected.
///
/// Declare it before the members that own the files.
class SignalGuard {
 public:
  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();
};

}  // namespace levelscope
