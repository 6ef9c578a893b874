#include "levelscope/system/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "levelscope/core/file_error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/atomic_directory.hpp"
#include "levelscope/system/byte_stream.hpp"

namespace levelscope {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // The user's umask narrows it.

int open_unnamed_file([[maybe_unused]] const fs::path& directory) {
#ifdef O_TMPFILE
  return open(directory.empty() ? "." : directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
#else
  return -1;
#endif
}

/// See open(2), O_TMPFILE.
bool link_unnamed_file(int descriptor, const fs::path& name) {
  const std::string unnamed = format_text("/proc/self/fd/{}", descriptor);
  return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

std::string read_file(const fs::path& path) {
  return prefix_errors_with_file(path.string(),
                                 [&] { return std::string(ByteStream::map(path).rest(kNoLimit)); });
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  if (path_ == "-" || path_ == "/dev/stdout") {
    // Opened by its name, a file that the shell appends to would be replaced.
    is_stream_ = true;
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (descriptor_ < 0) fail_to_write();
    return;
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (fs::is_directory(status) || !path_.has_filename())
    fail("{}: is a directory; give the name of a file", path_.string());
  is_stream_ = fs::exists(status) && !fs::is_regular_file(status);
  if (is_stream_) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (fs::exists(status) && fs::is_symlink(path_, ignored)) path_ = fs::canonical(path_);
    descriptor_ = open_unnamed_file(path_.parent_path());
    if (descriptor_ < 0) {
      temporary_ = make_temporary_name(path_.parent_path());
      descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
    }
  }
  if (descriptor_ < 0) fail_to_write();
  if (fs::is_regular_file(status)) fchmod(descriptor_, static_cast<mode_t>(status.permissions()));
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to_write();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void AtomicFile::commit() {
  if (!is_stream_ && temporary_.empty() && !link_unnamed_file(descriptor_, path_)) {
    // A link cannot replace a file, so the unnamed file gets a passing name first.
    temporary_ = make_temporary_name(path_.parent_path());
    if (!link_unnamed_file(descriptor_, temporary_)) fail_to_write();
  }
  if (close(std::exchange(descriptor_, -1)) != 0) fail_to_write();
  if (!temporary_.empty() && rename(temporary_.c_str(), path_.c_str()) != 0) fail_to_write();
  temporary_.clear();
}

void AtomicFile::fail_to_write() const {
  const int cause = errno;
  if (cause == ENOENT) {
    fail("{}: cannot be written: there is no directory '{}'; make it first", path_.string(),
         path_.parent_path().string());
  }
  fail("{}: cannot be written: {}; {}", path_.string(), std::strerror(cause),
       cause == ENOSPC || cause == EDQUOT ? "free some space or choose another place"
                                          : "choose another place");
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace levelscope
