#include "outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <numeric>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "terminal.hpp"

namespace levelscope::cli {
namespace {

constexpr std::size_t kRowsOnTerminal = 40;

}  // namespace

void add_table_output(Command& command, std::filesystem::path& output) {
  command.option("-o,--output", output, "Write the table here: CSV, or JSON if the name ends in .json")
      .value_name("FILE");
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("standard output cannot be written: {}", std::strerror(errno));
  }
}

TableOutput::TableOutput(const std::filesystem::path& file)
    : encoder_(get_table_format(file)), on_terminal_(file.empty() && isatty(STDOUT_FILENO) != 0) {
  if (!file.empty()) file_.emplace(file);
}

void TableOutput::write(const Table& rows) {
  rows_ += rows.rows();
  if (on_terminal_) {
    std::vector<std::size_t> first(std::min(rows.rows(), kRowsOnTerminal - shown_.rows()));
    std::iota(first.begin(), first.end(), 0);
    shown_.append(rows.select_rows(first));
  } else if (file_) {
    file_->write(encoder_.encode(rows));
  } else {
    print(encoder_.encode(rows));
  }
}

void TableOutput::finish() {
  if (on_terminal_) {
    print(aligned(shown_, get_terminal_width()));
    if (rows_ > shown_.rows()) {
      print(format_text("The first {} of {}. -o FILE or a pipe gets them all.\n", shown_.rows(),
                        format_count(rows_, "row")));
    }
  } else if (file_) {
    file_->write(encoder_.finish());
    file_->commit();
  }
}

void Outputs::protect(const Paths& inputs) {
  std::ranges::remove_copy(inputs, std::back_inserter(inputs_), std::filesystem::path());
}

void Outputs::protect_shared_input(const std::filesystem::path& path) { shared_inputs_.push_back(path); }

void Outputs::claim(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path location = weakly_canonical(absolute(path, ignored), ignored);
  if (std::ranges::count(claimed_, location) > 0)
    fail("{}: two outputs would go there; give each its own", path.string());
  claimed_.push_back(location);
  if (path != "-") refuse_to_replace_input(path, inputs_);
}

TableOutput Outputs::main_table(const std::filesystem::path& path) {
  claim(path.empty() ? "-" : path);
  return TableOutput(path);
}

std::optional<TableOutput> Outputs::table(const std::filesystem::path& path) {
  if (path.empty()) return std::nullopt;
  claim(path);
  return std::optional<TableOutput>(std::in_place, path);
}

std::optional<AtomicFile> Outputs::file(const std::filesystem::path& path,
                                        const std::vector<std::string>& extensions) {
  if (path.empty()) return std::nullopt;
  claim(path);
  if (path.has_extension() && std::ranges::count(extensions, to_lower_case(path.extension().string())) == 0) {
    fail("{}: the result is not of this format; end the name in {}", path.string(), extensions.front());
  }
  return std::optional<AtomicFile>(std::in_place, path);
}

void write_whole(TableOutput& output, const Table& table) {
  output.write(table);
  output.finish();
}

void write_whole(AtomicFile& output, std::string_view bytes) {
  output.write(bytes);
  output.commit();
}

}  // namespace levelscope::cli
