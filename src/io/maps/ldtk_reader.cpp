// LDtk projects and their separate level files (ldtk.io/json).

#include <algorithm>
#include <map>

#include "io/maps/json_maps.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

constexpr double kDefaultGridSize = 16;

MapPoint read_point_field(Json object, std::string_view key) {
  MapPoint point;
  const JsonList pair = list_field(object, key);
  if (pair.at(0).get(point.x) != simdjson::SUCCESS || pair.at(1).get(point.y) != simdjson::SUCCESS)
    fail("the field '{}' is no pair of numbers", key);
  return point;
}

MapObject read_entity(Json entity, double grid_size) {
  const std::string_view name = read_text_field(entity, "__identifier");
  if (name.empty()) fail("an entity has no identifier");
  MapProperties properties;
  MapProperties list_items;
  for (const Json field : read_optional_list_field(entity, "fieldInstances")) {
    const std::string key(read_text_field(field, "__identifier"));
    const std::optional<Json> value = find_field(field, "__value");
    if (value && !format_scalar(*value).empty()) properties.emplace_back(key, format_scalar(*value));
    for (const Json item : read_optional_list_field(field, "__value"))
      list_items.emplace_back(key, format_scalar(item));
  }
  MapObject object{describe_object(name, "", properties)};
  for (const auto& [key, item] : list_items)
    object.tile.aliases.push_back(format_text("{}.{}={}", name, key, item));
  const MapPoint size{read_number_field(entity, "width"), read_number_field(entity, "height")};
  const MapPoint pivot = find_field(entity, "__pivot") ? read_point_field(entity, "__pivot") : MapPoint();
  const bool has_pixels = find_field(entity, "px").has_value();
  MapPoint position = read_point_field(entity, has_pixels ? "px" : "__grid");
  if (!has_pixels) position = {(position.x + 0.5) * grid_size, (position.y + 0.5) * grid_size};
  const MapPoint corner{position.x - pivot.x * size.x, position.y - pivot.y * size.y};
  object.points = {corner, {corner.x + size.x, corner.y + size.y}};
  object.tile.hint.color = to_lower_case(read_text_field(entity, "__smartColor"));
  return object;
}

LayerContent read_ldtk_content(Json layer, double grid_size, UnpackLimit& unpack_limit) {
  LayerContent content;
  if (read_text_field(layer, "__type") == "IntGrid") {
    const auto get_value = [](Json item) {
      std::uint64_t value = 0;
      if (item.get(value) != simdjson::SUCCESS || value > INT32_MAX)
        fail("a value is no integer from 0 to 2,147,483,647");
      return static_cast<std::uint32_t>(value);
    };
    content.chunks.push_back(read_json_chunk(list_field(layer, "intGridCsv"),
                                             read_integer_field(layer, "__cWid"),
                                             read_integer_field(layer, "__cHei"), unpack_limit, get_value));
    return content;
  }
  for (const Json entity : read_optional_list_field(layer, "entityInstances"))
    content.objects.push_back(read_entity(entity, grid_size));
  for (const std::string_view key : {"autoLayerTiles", "gridTiles"}) {
    for (const Json tile : read_optional_list_field(layer, key)) {
      const std::int64_t id = read_integer_field(tile, "t");
      const auto [x, y] = read_point_field(tile, "px");
      if (id < 0 || id >= INT32_MAX || !(std::abs(x / grid_size) + std::abs(y / grid_size) < 1e9))
        fail("a tile's id or position is out of range");
      // A tile's id counts from 1 here, since 0 is empty.
      content.chunks.push_back({static_cast<std::int64_t>(x / grid_size),
                                static_cast<std::int64_t>(y / grid_size),
                                1,
                                {static_cast<std::uint32_t>(id + 1)}});
    }
  }
  return content;
}

class LdtkReader {
 public:
  LdtkReader(Json root, Source& source)
      : root_(root), definitions_(find_field(root, "defs").value_or(root)), source_(source) {}

  void read_project() {
    std::vector<Json> worlds = read_optional_list_field(root_, "worlds");
    worlds.insert(worlds.begin(), root_);
    std::erase_if(worlds, [](Json world) { return read_optional_list_field(world, "levels").empty(); });
    if (worlds.empty()) throw NotALevel("an LDtk project without levels");
    for (const Json world : worlds) read_world(world);
  }

  PlacedLevel read_level(Json level) {
    EditorMap map{.title = std::string(read_text_field(level, "identifier")), .is_listed_top_first = true};
    for (const Json layer : read_optional_list_field(level, "layerInstances")) {
      const MapLayer& added = map.layers.emplace_back(parse_layer(layer));
      if (!map.size || added.kind == MapLayer::Kind::values)
        map.size = {
            read_number_field(level, "pxWid", read_number_field(layer, "__cWid") * added.cell_size.x),
            read_number_field(level, "pxHei", read_number_field(layer, "__cHei") * added.cell_size.y)};
    }
    if (map.layers.empty()) throw NotALevel("an LDtk project without layers");
    std::ranges::reverse(map.layers);
    return prefix_errors_with_file(format_text("level '{}'", map.title),
                                   [&] { return compose_map(map, source_, unpack_limit_); });
  }

 private:
  void read_world(Json world) {
    const std::string_view layout = read_text_field(world, "worldLayout");
    std::map<double, std::vector<PlacedLevel>> rooms_by_depth;
    MapPoint next;  // A linear layout stores no positions.
    for (const Json level : read_optional_list_field(world, "levels")) {
      PlacedLevel room = find_field(level, "layerInstances") ? read_level(level) : read_external_level(level);
      if (!source_.options.joins_world) {
        source_.emit({.level = std::move(room.level)});
        continue;
      }
      const MapPoint position = layout.starts_with("Linear") ? next
                                                             : MapPoint{read_number_field(level, "worldX"),
                                                                        read_number_field(level, "worldY")};
      if (layout == "LinearVertical") next.y += room.level.height * room.cell_size.y;
      if (layout == "LinearHorizontal") next.x += room.level.width * room.cell_size.x;
      room.origin = {room.origin.x + position.x, room.origin.y + position.y};
      rooms_by_depth[read_number_field(level, "worldDepth")].push_back(std::move(room));
    }
    if (rooms_by_depth.size() > 1)
      source_.add_diagnostic("the world has several depths, each of which is joined into a level of its own");
    for (const auto& [depth, rooms] : rooms_by_depth) {
      std::string title(find_field(world, "identifier") ? read_text_field(world, "identifier") : "World");
      if (rooms_by_depth.size() > 1) title += format_text(", depth {}", depth);
      source_.emit({.level = join_rooms(rooms, title, source_, unpack_limit_)});
    }
  }

  PlacedLevel read_external_level(Json level) {
    const std::string_view path = read_text_field(level, "externalRelPath");
    if (path.empty())
      fail("the level '{}' has neither layers nor a file", read_text_field(level, "identifier"));
    return prefix_errors_with_file(path, [&] {
      ByteStream bytes = source_.open_relative(path, false);
      bytes.begin_text();
      const std::string_view text = bytes.rest();
      unpack_limit_.spend(text.size() / 8);  // So that naming one file countless times ends too.
      return read_level(parser_.parse(text));
    });
  }

  [[nodiscard]] std::optional<Json> find_definition(std::string_view list, std::string_view key,
                                                    double uid) const {
    for (const Json definition : read_optional_list_field(definitions_, list)) {
      if (read_number_field(definition, key, -2) == uid) return definition;
    }
    return std::nullopt;
  }

  [[nodiscard]] MapLayer parse_layer(Json layer) const {
    using Kind = MapLayer::Kind;
    const std::string_view type = read_text_field(layer, "__type");
    const double grid_size = read_number_field(layer, "__gridSize", kDefaultGridSize);
    return {.name = std::string(read_text_field(layer, "__identifier")),
            .kind = type == "IntGrid"     ? Kind::values
                    : type == "Entities"  ? Kind::objects
                    : type == "AutoLayer" ? Kind::generated
                                          : Kind::tiles,
            .is_visible = read_default_true_field(layer, "visible"),
            .has_own_ids = type != "Entities",
            .offset = {read_number_field(layer, "__pxTotalOffsetX"),
                       read_number_field(layer, "__pxTotalOffsetY")},
            .cell_size = {grid_size, grid_size},
            .load_content =
                [=](UnpackLimit& unpack_limit) { return read_ldtk_content(layer, grid_size, unpack_limit); },
            .describe_tile =
                [=, this](std::uint32_t id) {
                  return type == "IntGrid" ? describe_value(layer, id) : describe_tagged_tile(layer, id);
                }};
  }

  [[nodiscard]] MapTile describe_value(Json layer, std::uint32_t id) const {
    MapTile tile{.symbol = std::to_string(id)};
    const std::optional<Json> definition =
        find_definition("layers", "uid", read_number_field(layer, "layerDefUid", -1));
    for (const Json value : read_optional_list_field(definition.value_or(layer), "intGridValues")) {
      if (read_number_field(value, "value") != id) continue;
      tile.hint = {.name = std::string(read_text_field(value, "identifier")),
                   .color = to_lower_case(read_text_field(value, "color"))};
      if (!tile.hint.name.empty()) tile.aliases.push_back(tile.hint.name);
    }
    return tile;
  }

  /// A tile set may tag its tiles with the values of an enumeration.
  [[nodiscard]] MapTile describe_tagged_tile(Json layer, std::uint32_t id) const {
    MapTile tile{.symbol = std::to_string(id)};
    const std::optional<Json> tile_set =
        find_definition("tilesets", "uid", read_number_field(layer, "__tilesetDefUid", -1));
    for (const Json tag : read_optional_list_field(tile_set.value_or(layer), "enumTags")) {
      if (!std::ranges::contains(read_optional_list_field(tag, "tileIds"), std::to_string(id - 1),
                                 format_scalar))
        continue;
      tile.aliases.emplace_back(read_text_field(tag, "enumValueId"));
      tile.hint.symbol = tile.hint.name = tile.aliases.front();
    }
    return tile;
  }

  Json root_;
  Json definitions_;
  Source& source_;
  JsonParser parser_;
  UnpackLimit unpack_limit_;
};

}  // namespace

bool is_ldtk(Json root) { return find_field(root, "jsonVersion") || find_field(root, "layerInstances"); }

void read_ldtk(Json root, Source& source) {
  LdtkReader reader(root, source);
  find_field(root, "layerInstances") ? source.emit({.level = reader.read_level(root).level})
                                     : reader.read_project();
}

}  // namespace levelscope::io
