#pragma once

#include <filesystem>

#include "levelscope/system/signal_guard.hpp"

namespace levelscope {

/// A new directory in the system's temporary directory, removed with this object or on a termination signal.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Leaves the directory in existence.
  void keep() { is_kept_ = true; }

 private:
  SignalGuard signal_guard_;
  std::filesystem::path path_;
  bool is_kept_ = false;
};

}  // namespace levelscope
