#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "command.hpp"
#include "levelscope/io/read_levels.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/system/file.hpp"

// Where a command's results go.
namespace levelscope::cli {

/// Adds -o for a command whose result is a table.
void add_table_output(Command& command, std::filesystem::path& output);

/// Writes to standard output. Throws Error if that fails, as on a full disk.
void print(std::string_view text);

/// Where a table goes: to the file if there is one; else as CSV into a pipe, or aligned onto a terminal.
class TableOutput {
 public:
  explicit TableOutput(const std::filesystem::path& file);
  /// Takes the table whole or a batch of rows at a time.
  void write(const Table& rows);
  void finish();

 private:
  std::optional<AtomicFile> file_;
  TableEncoder encoder_;
  bool on_terminal_;
  Table shown_;
  std::size_t rows_ = 0;
};

/// Opens a command's outputs. Do so before the work, so that a bad path fails first. None may replace an
/// input or another of them.
class Outputs {
 public:
  /// Each input is a path, which may be empty, or a list of paths.
  template <typename... Inputs>
  explicit Outputs(const Inputs&... inputs) {
    (protect(Paths{inputs}), ...);
  }

  /// For an input that a shared option names. It holds for every command's outputs.
  static void protect_shared_input(const std::filesystem::path& path);

  /// For -o, which means standard output if it is empty.
  TableOutput main_table(const std::filesystem::path& path);
  /// These give nothing for an empty path, and standard output for "-".
  std::optional<TableOutput> table(const std::filesystem::path& path);
  /// Refuses a name whose extension, if it has one, is none of `extensions`.
  std::optional<AtomicFile> file(const std::filesystem::path& path,
                                 const std::vector<std::string>& extensions);
  std::optional<AtomicFile> page(const std::filesystem::path& path) { return file(path, {".html", ".htm"}); }
  /// Only checks a path, for an output that the library opens itself.
  void claim(const std::filesystem::path& path);

 private:
  void protect(const Paths& inputs);

  static inline Paths shared_inputs_;
  Paths inputs_ = shared_inputs_;
  Paths claimed_;
};

void write_whole(TableOutput& output, const Table& table);
void write_whole(AtomicFile& output, std::string_view bytes);

}  // namespace levelscope::cli
