#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/json.hpp"
#include "io/maps/editor_map.hpp"

// What Tiled's XML and JSON files have in common (doc.mapeditor.org: TMX Map Format, Global Tile IDs).
namespace levelscope::io {

/// Global tile ids, with their flip bits.
using Gids = std::vector<std::uint32_t>;

struct TiledTile {
  std::string tile_class;
  MapProperties properties;
  std::string terrain;  ///< The most common one among its corners and edges.
  std::string image;    ///< In a collection of images.
  bool has_collision = false;
};

struct TiledTileSet {
  std::int64_t first_id = 0;
  std::string path;  ///< Of an external tile set, from the map's directory.
  std::string name;
  std::string image;
  std::string object_alignment;
  int tile_width = 0;
  int tile_height = 0;
  int margin = 0;
  int spacing = 0;
  std::map<std::int64_t, TiledTile> tiles;  ///< By local id.
};

/// Unset members come from the template, if there is one.
struct TiledObject {
  std::string template_path;
  std::string name;
  std::string object_class;
  MapProperties properties;
  std::optional<std::uint32_t> gid;
  MapPoint position;
  std::optional<double> width;
  std::optional<double> height;
  std::optional<double> rotation;
  bool is_visible = true;
  bool is_ellipse = false;
  MapObject::Shape shape = MapObject::Shape::rectangle;
  std::vector<MapPoint> points;  ///< Of a polygon or a line, from `position`.
};

struct TiledTemplate {
  TiledObject object;
  std::optional<TiledTileSet> tile_set;  ///< The one that its gid refers to.
};

/// A rectangle of a layer; a finite map's layer is one.
struct TiledChunk {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  /// Takes the number of cells, which has been checked against the limits.
  std::function<Gids(std::size_t)> decode;
};

struct TiledLayer {
  MapLayer layer;  ///< Its name, groups, kind, visibility and offset.
  std::vector<TiledChunk> chunks;
  std::vector<TiledObject> objects;
};

struct TiledMap {
  std::string orientation;
  MapPoint size;  ///< In cells.
  MapPoint cell_size;
  bool is_infinite = false;
  std::vector<TiledLayer> layers;  ///< The lowest first.
  std::vector<TiledTileSet> tile_sets;
};

/// `directory` leads from that of `source` to the map's, and is empty or ends in a slash. The result refers
/// to the document that `map` was parsed from.
EditorMap make_editor_map(TiledMap map, const std::string& directory, Source& source);

/// The layer within `parent`: it is shown and moved with its group.
MapLayer make_child_layer(const MapLayer& parent, std::string name, bool is_visible, MapPoint offset);
/// The name of the most common of a tile's terrains, which count from 1.
std::string get_main_terrain(const std::vector<double>& terrain_numbers,
                             const std::vector<std::string>& names);

/// `count` ids in base64, compressed by "gzip", "zlib", "zstd" or "".
Gids decode_base64_gids(std::string_view text, std::string_view compression, std::size_t count);

TiledMap parse_tiled_json_map(Json root);
TiledTileSet parse_tiled_json_tile_set(Json root);
TiledTemplate parse_tiled_json_template(Json root);
/// `use` is called while the document exists.
void parse_tmx_map(std::string_view text, const std::function<void(TiledMap)>& use);
TiledTileSet parse_tsx_tile_set(std::string_view text);
TiledTemplate parse_tx_template(std::string_view text);

}  // namespace levelscope::io
