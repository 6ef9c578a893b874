#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/render/image.hpp"

// Screenshots of levels, for the metrics that look at pixels.
namespace levelscope {

/// Finds each level's file: `directory/set/level.png`, or else `directory/level.png`.
class ImageDirectory {
 public:
  explicit ImageDirectory(std::filesystem::path directory);

  /// Throws Error if a level has no file, or only one that a level of another set has already been given.
  std::vector<std::filesystem::path> find(std::span<const LevelRef> levels);

 private:
  std::filesystem::path directory_;
  std::map<std::filesystem::path, std::string> owners_;
};

/// A PNG file's colours. Transparency is dropped, as the image models' own preprocessing does.
Image read_image(const std::filesystem::path& file);

}  // namespace levelscope
