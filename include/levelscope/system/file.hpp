#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace levelscope {

/// The file's bytes. Throws an Error that names the file and the cause.
std::string read_file(const std::filesystem::path& path);

/// A file that appears whole on commit, or not at all. Making one checks the path, so make it before the
/// work.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail_to_write() const;

  std::filesystem::path path_;
  /// Where the bytes wait: a file without a name if the file system has those, so that even a kill leaves
  /// nothing.
  int descriptor_ = -1;
  std::filesystem::path temporary_;
  bool is_stream_ = false;  ///< A pipe or device, which is written directly.
};

/// Writes a file whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace levelscope
