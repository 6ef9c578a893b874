#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "io/archive.hpp"
#include "io/formats/reader.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope::io {

/// A file that may hold levels.
struct Entry {
  std::string file_name;
  /// Nothing if it is on disk; else its bytes, or the level itself.
  std::unique_ptr<std::variant<std::string, Level>> content;
  bool named_in_full = false;  ///< Its extension is part of its levels' names.

  [[nodiscard]] std::string_view level_name() const {
    return named_in_full ? file_name : get_file_stem(file_name);
  }
};

/// What becomes a set if it turns out to hold levels: a directory, a file given directly, or levels in
/// memory.
struct Directory {
  enum class Origin { directory, file, memory };

  Origin origin = Origin::directory;
  /// What stands before a file's name, in messages and to open it: "levels/ga/".
  std::string prefix;
  /// The parts of its absolute path. The set is named by as few of the last as tell it from the others.
  std::vector<std::string> parts;
  std::vector<Entry> entries;  ///< In the order of their levels' names.
  std::shared_ptr<const ArchiveFiles> archive;
  std::size_t archive_prefix_size = 0;  ///< How much of `prefix` is the archive's own path.
  GamePtr game;                         ///< That of a set in memory, if it has one.
  std::size_t argument = 0;             ///< Which of the paths led to it.
  std::string problem;                  ///< Why it cannot be listed; else empty.
  ParseOptions options;

  [[nodiscard]] std::string get_path(const Entry& entry) const { return prefix + entry.file_name; }
};

/// The directories of one argument, parents first. Throws Error if it does not exist or cannot be listed; a
/// subdirectory that cannot be listed has a `problem`.
std::vector<Directory> discover(LevelSource source);

/// Names for sets with these `parts`. Equal paths get equal names, and no others do.
std::vector<std::string> make_set_names(const std::vector<const Directory*>& directories);

/// A file's name as valid UTF-8: any other byte is spelled %XX.
std::string escape_invalid_bytes(std::string_view name);

/// Passes on the file's samples, named. Throws NotALevel, or an Error that names the file.
/// `open_directory` is the directory, if the caller holds it open.
FileDiagnostics parse_entry(const Directory& directory, const Entry& entry, const Emit& emit,
                            const InputDescriptor* open_directory = nullptr);

}  // namespace levelscope::io
