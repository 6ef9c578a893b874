#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/levels/diagnostics.hpp"
#include "io/levels/file_discovery.hpp"
#include "io/levels/symbol_histogram.hpp"

namespace levelscope::io {

/// A file that holds levels.
struct FileScan {
  std::uint32_t entry = 0;       ///< Its index in the directory.
  std::size_t weight = 0;        ///< About the bytes that its levels take in memory.
  std::vector<RawLevel> levels;  ///< Empty if they were not kept.
};

struct FileProblem {
  std::uint32_t entry = 0;
  std::string text;
};

/// A malformed sample, or a file that cannot be read.
struct BadSample {
  std::uint32_t entry = 0;
  MalformedSample sample;  ///< Its reason names the file.
};

/// What one pass over a directory's files finds.
struct DirectoryScan {
  std::vector<FileScan> files;
  SymbolHistogram histogram;
  Diagnostics diagnostics;
  std::vector<BadSample> bad;
  std::vector<FileProblem> skipped;  ///< What each is instead of levels.
  std::vector<FieldType> field_types;
  std::vector<TileSets> tile_sets;  ///< The distinct numberings of its Tiled maps.
  std::vector<TileHint> tile_hints;
  std::vector<std::string> world_members;  ///< The paths of the maps that its Tiled worlds list.
  std::size_t dropped_line_count = 0;
  std::vector<std::uint32_t> entries_with_dropped_lines;
  int tile_size = 0;  ///< The largest that fits all of its images.
  bool has_maps = false;
  bool has_world = false;
};

/// About the bytes that a level takes in memory.
std::size_t get_weight(const Level& level);

/// Reads every file once, in parallel, and keeps levels until they weigh `max_kept_weight`. Images are levels
/// only in directories that have no others and, unless `mix_images`, in arguments that have none.
std::vector<DirectoryScan> scan_directories(const std::vector<Directory>& directories, bool mix_images,
                                            std::size_t max_kept_weight, const Context& context);

}  // namespace levelscope::io
