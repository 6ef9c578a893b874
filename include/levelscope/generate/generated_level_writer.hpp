#pragma once

#include <filesystem>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {

/// The directory that a generated set goes to. Making one checks the path, so make it before the work.
class GeneratedLevelWriter {
 public:
  /// Throws Error if the directory holds an earlier run's levels, which would be lost or pass for this run's,
  /// unless they are to be replaced; and always if it or they are among the `inputs`.
  GeneratedLevelWriter(std::filesystem::path directory, bool replace,
                       const std::vector<std::filesystem::path>& inputs = {});
  /// Writes a file for each level. The earlier run's levels stay until all are written.
  void write(const LevelSet& set, const Context& context = {}) const;

 private:
  std::filesystem::path directory_;
};

}  // namespace levelscope
