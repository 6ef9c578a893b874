// RPG Maker MV and MZ maps. `data` has six planes: four of tiles, then shadows and regions. Tilesets.json
// beside the map says which tiles can be passed, and System.json where the player starts.

#include <algorithm>
#include <memory>

#include "io/formats/grid_builder.hpp"
#include "io/maps/json_maps.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

constexpr int kTilePlaneCount = 4;
constexpr int kRegionPlane = 5;
/// From this id on, each autotile has 48 shapes, which the editor chooses by the neighbours.
constexpr std::uint32_t kFirstAutotile = 2048;
constexpr std::uint32_t kAutotileShapeCount = 48;
constexpr std::uint32_t kBlockedSides = 0xF;
constexpr std::uint32_t kNoEffectOnPassage = 0x10;
constexpr double kTransferCommand = 201;

using TileFlags = std::vector<std::uint32_t>;

/// Calls `use` with a file of the project, if it is there and the levels are read with roles.
void read_project_file(std::string_view name, Source& source, const std::function<void(Json)>& use) {
  if (source.options.find_game_with_tiles() == nullptr && !source.options.collects_hints) return;
  try {
    ByteStream bytes = source.open_relative(name, false);
    bytes.begin_text();
    use(JsonParser().parse(bytes.rest()));
  } catch (const Error& error) {
    source.add_diagnostic(format_text("{} is not read: {}", name, error.what()));
  }
}

MapTile describe_rpg_tile(std::uint32_t id, const TileFlags& flags) {
  MapTile tile{
      .symbol = std::to_string(id < kFirstAutotile ? id : id - (id - kFirstAutotile) % kAutotileShapeCount)};
  tile.aliases = {std::to_string(id), tile.symbol};
  if (id >= flags.size() || (flags[id] & kNoEffectOnPassage) != 0) return tile;
  const std::uint32_t blocked = flags[id] & kBlockedSides;
  tile.aliases.emplace_back(blocked == 0               ? "passable"
                            : blocked == kBlockedSides ? "impassable"
                                                       : "partly_passable");
  tile.hint = {.symbol = tile.aliases.back(),
               .name = tile.aliases.back(),
               .roles = blocked == 0 ? role::kEmpty : role::kSolid};
  return tile;
}

MapObject make_cell_object(MapTile tile, double column, double row) {
  return {.tile = std::move(tile), .points = {{column, row}, {column + 1, row + 1}}};
}

/// An event's class is "Transfer" if it moves the player to another map, and else "Event".
MapObject read_event(Json event) {
  bool is_transfer = false;
  for (const Json page : read_optional_list_field(event, "pages")) {
    for (const Json command : read_optional_list_field(page, "list"))
      is_transfer |= read_number_field(command, "code") == kTransferCommand;
  }
  const std::string name(read_text_field(event, "name"));
  MapTile tile = describe_object(is_transfer ? "Transfer" : "Event", name, {});
  if (!is_transfer && !name.empty() && !name.starts_with("EV")) tile.hint.symbol = tile.hint.name = name;
  return make_cell_object(std::move(tile), read_number_field(event, "x"), read_number_field(event, "y"));
}

LayerContent read_events(Json root, Source& source) {
  LayerContent content;
  for (const Json event : read_optional_list_field(root, "events")) {
    if (event.is_object()) content.objects.push_back(read_event(event));
  }
  read_project_file("System.json", source, [&](Json system) {
    if (source.file_name == format_text("Map{:03}.json", read_number_field(system, "startMapId")))
      content.objects.push_back(make_cell_object(describe_object("Player", "", {}),
                                                 read_number_field(system, "startX"),
                                                 read_number_field(system, "startY")));
  });
  return content;
}

}  // namespace

bool is_rpg_maker_map(Json root) {
  return find_field(root, "tilesetId") && find_field(root, "data") && find_field(root, "width");
}

EditorMap parse_rpg_maker_map(Json root, Source& source) {
  const std::int64_t width = read_integer_field(root, "width");
  const std::int64_t height = read_integer_field(root, "height");
  check_level_size(std::max<std::int64_t>(width, 0), std::max<std::int64_t>(height, 0));
  const auto ids = std::make_shared<std::vector<std::uint32_t>>();
  for (const Json cell : list_field(root, "data")) {
    std::uint64_t id = 0;
    if (!cell.is_null() && (cell.get(id) != simdjson::SUCCESS || id > INT32_MAX))
      fail("value {} of 'data' is no tile id", ids->size() + 1);
    ids->push_back(id);
  }
  const std::int64_t plane_size = width * height;
  if (std::ssize(*ids) != (kRegionPlane + 1) * plane_size)
    fail("'data' has {} values, expected 6 x {} x {}", ids->size(), width, height);
  const auto flags = std::make_shared<TileFlags>();
  read_project_file("Tilesets.json", source, [&](Json tile_sets) {
    Json tile_set;
    if (tile_sets.at(read_integer_field(root, "tilesetId")).get(tile_set) != simdjson::SUCCESS)
      fail("it lacks the map's tile set");
    for (const Json item : list_field(tile_set, "flags"))
      flags->push_back(item.is_uint64() ? std::uint64_t(item) : 0);
  });

  EditorMap map{.title = std::string(read_text_field(root, "displayName")),
                .size = MapPoint{1.0 * width, 1.0 * height}};
  for (const int plane : {0, 1, 2, 3, kRegionPlane}) {
    const bool has_tiles = plane < kTilePlaneCount;
    map.layers.push_back(
        {.name = has_tiles ? format_text("Layer{}", plane + 1) : "Region",
         .kind = has_tiles ? MapLayer::Kind::tiles : MapLayer::Kind::generated,
         .has_own_ids = !has_tiles,
         .load_content =
             [=](UnpackLimit&) {
               return LayerContent{.chunks = {{.width = width,
                                               .ids = {ids->begin() + plane * plane_size,
                                                       ids->begin() + (plane + 1) * plane_size}}}};
             },
         .describe_tile =
             [=](std::uint32_t id) {
               return has_tiles ? describe_rpg_tile(id, *flags) : MapTile{.symbol = std::to_string(id)};
             }});
  }
  map.layers.push_back({.name = "Events",
                        .kind = MapLayer::Kind::objects,
                        .load_content = [root, &source](UnpackLimit&) { return read_events(root, source); }});
  return map;
}

}  // namespace levelscope::io
