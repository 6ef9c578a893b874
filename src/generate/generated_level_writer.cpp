#include "levelscope/generate/generated_level_writer.hpp"

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/read_levels.hpp"
#include "levelscope/io/write_levels.hpp"
#include "levelscope/system/atomic_directory.hpp"

namespace levelscope {
namespace {

namespace fs = std::filesystem;

/// The files that are named as `generate` names them.
std::vector<fs::path> list_generated_files(const fs::path& directory) {
  constexpr std::string_view kPrefix = "level-";
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(directory, absent)) {
    const std::string stem = path.stem().string();
    const bool is_numbered = stem.starts_with(kPrefix) && stem.size() > kPrefix.size() &&
                             stem.find_first_not_of("0123456789", kPrefix.size()) == std::string::npos;
    if (is_numbered && (path.extension() == ".txt" || path.extension() == ".json")) files.push_back(path);
  }
  return files;
}

}  // namespace

GeneratedLevelWriter::GeneratedLevelWriter(fs::path directory, bool replace, const Paths& inputs)
    : directory_(std::move(directory)) {
  if (directory_ == "-") fail("levels need a directory, and cannot go to standard output");
  require_writable_directory(directory_);
  for (const fs::path& input : inputs) {
    if (std::error_code absent; fs::equivalent(input, directory_, absent)) {
      fail("{}: an input, which new levels would mix with; choose another directory", directory_.string());
    }
  }
  const std::vector<fs::path> earlier = list_generated_files(directory_);
  for (const fs::path& file : earlier) refuse_to_replace_input(file, inputs);
  if (!earlier.empty() && !replace) {
    fail("{}: already holds {}; choose another directory, or add `replace=`", directory_.string(),
         format_count(earlier.size(), "generated level"));
  }
}

void GeneratedLevelWriter::write(const LevelSet& set, const Context& context) const {
  write_levels(set, directory_, {}, list_generated_files(directory_), context);
}

}  // namespace levelscope
