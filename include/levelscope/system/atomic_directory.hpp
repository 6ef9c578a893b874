#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "levelscope/system/signal_guard.hpp"

namespace levelscope {

/// Files that appear in their directories together on commit, or not at all. Until then they wait in hidden
/// directories, which readers skip if a kill leaves them behind.
class AtomicDirectory {
 public:
  AtomicDirectory() = default;
  AtomicDirectory(const AtomicDirectory&) = delete;
  AtomicDirectory& operator=(const AtomicDirectory&) = delete;
  ~AtomicDirectory();

  /// Calls `write` with the place for the files of `directory`. Its errors come out with the name of
  /// `directory`.
  void add(const std::filesystem::path& directory,
           const std::function<void(const std::filesystem::path& staged)>& write);
  /// Removes the `superseded` files and moves the new ones in, over any of the same names.
  void commit(const std::vector<std::filesystem::path>& superseded = {}) const;

 private:
  SignalGuard signal_guard_;
  /// Each lies in the nearest directory that exists, and so on the right file system, and mirrors it.
  std::map<std::filesystem::path, std::filesystem::path> hidden_in_;
};

/// Throws Error unless `directory` exists and is writable, or can be created. Call it before long work.
void require_writable_directory(const std::filesystem::path& directory);
/// Throws Error if `directory` is anything but absent or empty. `remedy` ends the message.
void require_empty_directory(const std::filesystem::path& directory, std::string_view remedy);

/// A hidden name that nothing else has.
std::filesystem::path make_temporary_name(const std::filesystem::path& directory);

}  // namespace levelscope
