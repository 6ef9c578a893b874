#pragma once

#include <string>
#include <vector>

#include "levelscope/io/read_levels.hpp"
#include "support/support.hpp"

namespace levelscope::test {

/// Writes files into a directory called `levels`, reads them, and keeps the notes.
class CorpusLoader : public ::testing::Test {
 protected:
  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    return directory.write("levels/" + name, bytes);
  }
  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const {
    return directory.path() / "levels" / name;
  }

  Corpus read(const Paths& paths, const ReadOptions& options = {}) {
    return read_levels(paths, options, context);
  }

  /// The levels of one file, as `generic` unless the options name a game.
  std::vector<Level> get_levels(const std::string& name, const std::string& bytes, ReadOptions options = {}) {
    if (options.games.empty()) options.games = {"generic"};
    return read({write(name, bytes)}, options).sets.at(0).levels;
  }

  /// The levels of one file as text, with a blank line between two.
  std::string text_of(const std::string& name, const std::string& bytes, const ReadOptions& options = {}) {
    std::string text;
    for (const Level& level : get_levels(name, bytes, options))
      text += (text.empty() ? "" : "\n") + to_text(level);
    return text;
  }

  static std::vector<std::string> names_in(const Corpus& corpus) {
    std::vector<std::string> names;
    for (const LevelRef& level : corpus.levels()) names.push_back(level.full_name());
    return names;
  }

  TemporaryDirectory directory;
  std::string notes;
  Context context{.on_log_message = [this](std::string_view note) { notes.append(note) += '\n'; }};
};

}  // namespace levelscope::test
