// Ogmo Editor 3 levels. Each layer gives its own grid, and the file lists the top layer first.

#include <algorithm>
#include <memory>
#include <numbers>
#include <unordered_map>

#include "io/maps/json_maps.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// Numbers the symbols of one layer from 1.
struct OgmoSymbols {
  std::vector<Symbol> symbols;
  std::unordered_map<Symbol, std::uint32_t> ids;

  /// A cell is a tile's id, its [column, row] in the tile set, or a character of a grid layer.
  std::uint32_t get_id(Json cell, const Symbol& blank) {
    Texts parts;
    if (cell.is_array()) std::ranges::transform(JsonList(cell), std::back_inserter(parts), format_scalar);
    const Symbol symbol = cell.is_array() ? join(parts, ",") : format_scalar(cell);
    if (symbol.empty()) fail("a cell is neither a number nor a character");
    if (symbol == blank) return 0;
    const auto [entry, is_new] = ids.try_emplace(symbol, symbols.size() + 1);
    if (is_new) symbols.push_back(symbol);
    return entry->second;
  }
};

MapObject read_ogmo_entity(Json entity, MapPoint cell_size) {
  MapProperties properties;
  if (const std::optional<Json> values = find_field(entity, "values"); values && values->is_object()) {
    for (const auto [key, value] : simdjson::dom::object(*values))
      properties.emplace_back(key, format_scalar(value));
  }
  // Only the project has the size of an entity that cannot be resized.
  const MapPoint position{read_number_field(entity, "x"), read_number_field(entity, "y")};
  const MapPoint origin{read_number_field(entity, "originX"), read_number_field(entity, "originY")};
  const MapPoint size{read_number_field(entity, "width", std::max(cell_size.x, origin.x)),
                      read_number_field(entity, "height", std::max(cell_size.y, origin.y))};
  const MapPoint corner{position.x - origin.x, position.y - origin.y};
  MapObject object{.tile = describe_object(read_text_field(entity, "name"), "", properties),
                   .points = {corner, {corner.x + size.x, corner.y + size.y}}};
  // The project decides between radians and degrees; the editor's steps are above 2 pi degrees.
  const double rotation = read_number_field(entity, "rotation");
  rotate_object(object, position, std::abs(rotation) < 7 ? rotation * 180 / std::numbers::pi : rotation);
  return object;
}

std::optional<MapLayer> parse_ogmo_layer(Json node) {
  MapLayer layer{
      .name = std::string(read_text_field(node, "name")),
      .offset = {read_number_field(node, "offsetX"), read_number_field(node, "offsetY")},
      .cell_size = {read_number_field(node, "gridCellWidth"), read_number_field(node, "gridCellHeight")}};
  if (find_field(node, "entities")) {
    layer.kind = MapLayer::Kind::objects;
    layer.load_content = [node, cell_size = layer.cell_size](UnpackLimit&) {
      LayerContent content;
      for (const Json entity : list_field(node, "entities"))
        content.objects.push_back(read_ogmo_entity(entity, cell_size));
      return content;
    };
    return layer;
  }
  for (const std::string_view key : {"grid", "grid2D", "data", "data2D", "dataCoords", "dataCoords2D"}) {
    if (!find_field(node, key)) continue;
    const auto symbols = std::make_shared<OgmoSymbols>();
    layer.kind = key.starts_with("grid") ? MapLayer::Kind::values : MapLayer::Kind::tiles;
    layer.has_own_ids = true;
    layer.blank = key.starts_with("grid") ? "0" : "-1";
    layer.describe_tile = [symbols](std::uint32_t id) { return MapTile{.symbol = symbols->symbols[id - 1]}; };
    layer.load_content = [=, blank = layer.blank](UnpackLimit& unpack_limit) {
      const auto get_id = [&](Json cell) { return symbols->get_id(cell, blank); };
      const std::int64_t width = read_integer_field(node, "gridCellsX");
      LayerContent content;
      if (!key.ends_with("2D"))
        content.chunks.push_back(read_json_chunk(
            list_field(node, key), width, read_integer_field(node, "gridCellsY"), unpack_limit, get_id));
      for (const Json row : key.ends_with("2D") ? read_optional_list_field(node, key) : std::vector<Json>()) {
        if (!row.is_array()) fail("row {} is no list", content.chunks.size() + 1);
        // The editor may save rows of different lengths.
        content.chunks.push_back(
            JsonList(row).size() == 0
                ? TileChunk()
                : read_json_chunk(JsonList(row), JsonList(row).size(), 1, unpack_limit, get_id));
        content.chunks.back().row = std::ssize(content.chunks) - 1;
      }
      return content;
    };
    return layer;
  }
  return std::nullopt;  // Decals are images without a cell.
}

}  // namespace

bool is_ogmo_level(Json root) {
  const std::vector<Json> layers = read_optional_list_field(root, "layers");
  return !layers.empty() && find_field(layers.front(), "gridCellWidth");
}

EditorMap parse_ogmo_level(Json root) {
  EditorMap map{.is_listed_top_first = true,
                .size = MapPoint{read_number_field(root, "width"), read_number_field(root, "height")}};
  for (const Json node : list_field(root, "layers")) {
    if (std::optional<MapLayer> layer = parse_ogmo_layer(node)) map.layers.push_back(std::move(*layer));
  }
  std::ranges::reverse(map.layers);
  return map;
}

}  // namespace levelscope::io
