#include "levelscope/system/atomic_directory.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

namespace fs = std::filesystem;

using Renames = std::vector<std::pair<fs::path, fs::path>>;

/// A directory that `to` lacks moves in one step.
void plan_renames(const fs::path& from, const fs::path& to, Renames& renames) {
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path target = to / entry.path().filename();
    const fs::file_status status = fs::status(target);
    if (fs::exists(fs::symlink_status(target)) && fs::is_directory(status) != entry.is_directory()) {
      fail("{}: a {} is in the way; choose another place", target.string(),
           entry.is_directory() ? "file" : "directory");
    }
    if (fs::is_directory(status)) {
      plan_renames(entry.path(), target, renames);
    } else {
      renames.emplace_back(entry.path(), target);
    }
  }
}

fs::path find_existing_ancestor(fs::path path) {
  for (std::error_code absent; !fs::exists(path, absent);) path = path.parent_path();
  return path;
}

}  // namespace

void require_writable_directory(const fs::path& directory) {
  if (directory.empty()) fail("the name of the output directory is empty");
  const fs::path existing = find_existing_ancestor(fs::absolute(directory));
  if (!fs::is_directory(existing)) fail("{}: a file, where the output needs a directory", existing.string());
  if (access(existing.c_str(), W_OK) != 0)
    fail("{}: cannot write: {}", existing.string(), std::strerror(errno));
}

void require_empty_directory(const fs::path& directory, std::string_view remedy) {
  std::error_code ignored;
  if (fs::exists(directory, ignored) &&
      !(fs::is_directory(directory, ignored) && fs::is_empty(directory, ignored)))
    fail("{}: it is there already; {}", directory.string(), remedy);
}

fs::path make_temporary_name(const fs::path& directory) {
  static std::atomic<unsigned> names_made = 0;
  return directory / format_text(".levelscope-{}-{}.tmp", getpid(), names_made++);
}

AtomicDirectory::~AtomicDirectory() {
  std::error_code ignored;
  for (const auto& [existing, hidden] : hidden_in_) fs::remove_all(hidden, ignored);
}

void AtomicDirectory::add(const fs::path& directory, const std::function<void(const fs::path&)>& write) {
  if (directory.empty()) fail("the name of the output directory is empty");
  const std::string name = (directory / "").parent_path().string();
  const fs::path whole = fs::weakly_canonical(fs::absolute(name));
  const fs::path existing = find_existing_ancestor(whole);
  const fs::path& hidden = hidden_in_.try_emplace(existing, make_temporary_name(existing)).first->second;
  const fs::path staged = whole == existing ? hidden : hidden / whole.lexically_relative(existing);
  std::error_code failure;
  fs::create_directories(staged, failure);
  if (failure) fail("{}: cannot be written: {}; choose another place", name, failure.message());
  try {
    write(staged);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (!message.starts_with(staged.native())) throw;
    fail("{}{}", name, message.substr(staged.native().size()));
  }
}

void AtomicDirectory::commit(const std::vector<fs::path>& superseded) const {
  Renames renames;
  for (const auto& [existing, hidden] : hidden_in_) plan_renames(hidden, existing, renames);
  for (const fs::path& file : superseded) fs::remove(file);
  for (const auto& [from, to] : renames) fs::rename(from, to);
}

}  // namespace levelscope
