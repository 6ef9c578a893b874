#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/formats/reader.hpp"
#include "io/limits.hpp"

// What the maps of all editors have in common. A reader describes layers; compose_map makes them one grid.
namespace levelscope::io {

/// In pixels; y grows downward.
struct MapPoint {
  double x = 0;
  double y = 0;
  bool operator==(const MapPoint&) const = default;
};

struct MapTile {
  Symbol symbol;  ///< Its spelling where the game lacks it.
  /// Other spellings, which a game is asked for before `symbol`: the most specific first.
  std::vector<Symbol> aliases;
  bool is_editor_id = true;  ///< False if the designer set `symbol` as a property.
  TileHint hint;
};

/// Names with their values as text.
using MapProperties = std::vector<std::pair<std::string, std::string>>;

/// An object, which a game can match as "Class.field=value", "Name.field=value", "Name" or "Class".
MapTile describe_object(std::string_view object_class, std::string_view name,
                        const MapProperties& properties);

struct MapObject {
  enum class Shape {
    rectangle,  ///< `points` are the top left and the bottom right corner, which are equal for a point.
    polygon,
    line,
  };
  MapTile tile;
  Shape shape = Shape::rectangle;
  std::vector<MapPoint> points;
};

/// Turns an object clockwise around `pivot`.
void rotate_object(MapObject& object, MapPoint pivot, double degrees);

/// A rectangle of tiles, in its layer's cells.
struct TileChunk {
  std::int64_t column = 0;
  std::int64_t row = 0;
  std::int64_t width = 1;
  std::vector<std::uint32_t> ids;  ///< Row by row; 0 where there is no tile.
};

struct LayerContent {
  std::vector<TileChunk> chunks;
  std::vector<MapObject> objects;
};

struct MapLayer {
  enum class Kind {
    values,  ///< Tiles that have a meaning and no image, such as an IntGrid.
    tiles,
    objects,
    generated,  ///< Tiles that rules draw from another layer. They are read only by name.
  };
  std::string name;
  std::vector<std::string> groups;  ///< The names of the groups around it.
  Kind kind = Kind::tiles;
  bool is_visible = true;
  /// If true, its ids mean other tiles in other layers, so they are spelled "Layer:id" in all layers but one.
  bool has_own_ids = false;
  Symbol blank = "0";
  MapPoint offset;
  MapPoint cell_size{1, 1};
  /// Called only for the layers that are read.
  std::function<LayerContent(UnpackLimit&)> load_content;
  std::function<MapTile(std::uint32_t id)> describe_tile;
};

struct EditorMap {
  std::string title;
  std::vector<MapLayer> layers;      ///< The lowest first.
  bool is_listed_top_first = false;  ///< Whether the editor numbers its layers from the top.
  std::optional<MapPoint> size;  ///< Unset for an infinite map, which is the box around its painted cells.
  bool is_staggered = false;
  bool has_numeric_symbols = false;  ///< Whether the designer gave some tile a number as its symbol.
};

struct LayerChoice {
  std::vector<const MapLayer*> layers;  ///< The lowest first.
  const MapLayer* plain = nullptr;      ///< The layer whose ids have no prefix.
  const MapLayer* anchor = nullptr;     ///< The layer whose grid the level has.
};
/// Those that the options or the game name; else all visible ones for a game with roles, and else the first.
LayerChoice choose_map_layers(const EditorMap& map, Source& source);

/// A level with its position in a world.
struct PlacedLevel {
  Level level;
  MapPoint origin;
  MapPoint cell_size;
};

/// Each cell takes the topmost symbol that the game knows; without a game's tiles, the topmost of the chosen
/// layers.
PlacedLevel compose_map(const EditorMap& map, Source& source, UnpackLimit& unpack_limit);

/// The rooms as one level, with void between them.
Level join_rooms(std::span<const PlacedLevel> rooms, const std::string& title, Source& source,
                 UnpackLimit& unpack_limit);

/// Throws Error if the text has a byte that is neither base64 nor white space.
std::string decode_base64(std::string_view text);

}  // namespace levelscope::io
