#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "io/formats/reader.hpp"
#include "levelscope/io/png.hpp"

namespace levelscope::io {

/// How an image is cut into tiles, in pixels. A width of 0 makes the whole image one tile.
struct TileSheet {
  int tile_width = 0;
  int tile_height = 0;
  int margin = 0;
  int spacing = 0;
};

/// The images of one tile set, decoded on first use.
class TileImages {
 public:
  /// Sets the colour that most of the tile's pixels have, and its name. Does nothing if the PNG cannot be
  /// read.
  void set_hint_color(const std::string& path, TileSheet sheet, std::int64_t tile_index, Source& source,
                      TileHint& hint);

 private:
  std::map<std::string, RgbaImage> images_;
};

}  // namespace levelscope::io
