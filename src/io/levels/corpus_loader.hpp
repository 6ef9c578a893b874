#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "io/levels/directory_scanner.hpp"
#include "io/levels/game_inference.hpp"
#include "io/levels/level_splitter.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope::io {

struct LoadSettings {
  std::size_t first_reference = 0;  ///< Sources from this index on are the reference.
  /// Levels past this many bytes are read a second time when they are streamed.
  std::size_t max_kept_weight = std::numeric_limits<std::size_t>::max();
  bool collects_hints = false;
};

/// One reading of the user's paths. The constructor scans every file and resolves the sets, their names and
/// their games; stream_levels then passes on the levels, reading again those that were not kept.
class CorpusLoader {
 public:
  struct Set {
    std::string name;
    GamePtr game;
    bool is_reference = false;
    std::size_t directory = 0;
  };

  CorpusLoader(std::vector<LevelSource> sources, const LoadSettings& settings, const ReadOptions& options,
               const Context& context);

  /// In order of name.
  [[nodiscard]] const std::vector<Set>& get_sets() const { return sets_; }
  [[nodiscard]] const DirectoryScan& get_scan(const Set& set) const { return scans_[set.directory]; }
  /// Calls `use` with every level in order, on this thread. It can be done once.
  void stream_levels(const std::function<void(const Set&, Level&&)>& use);

 private:
  bool share_tile_numbering();
  bool resolve_games(const GameChoice& choice);
  [[nodiscard]] std::vector<std::string> list_bad_samples() const;
  void require_levels(const std::vector<std::string>& arguments) const;
  void choose_sets(std::size_t first_reference);
  void report_files() const;
  void report_symbols() const;
  void stream_set(const Set& set, const Emit& use);
  Level finish_level(RawLevel&& raw, const Set& set, Diagnostics& diagnostics) const;

  const Context& context_;
  bool skip_bad_;
  LevelSplitter splitter_;
  std::vector<Directory> directories_;
  std::vector<DirectoryScan> scans_;  ///< By directory.
  std::vector<Set> sets_;
};

}  // namespace levelscope::io
