// Tiled's JSON maps, tile sets and templates (doc.mapeditor.org: JSON Map Format), and its worlds. The parser
// has limited their nesting.

#include <algorithm>
#include <filesystem>
#include <limits>
#include <regex>

#include "io/maps/json_maps.hpp"
#include "io/maps/tiled.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

constexpr std::size_t kMaxWorldPatternLength = 256;

int read_clamped_field(Json object, std::string_view key) {
  return static_cast<int>(std::clamp<double>(read_number_field(object, key), std::numeric_limits<int>::min(),
                                             std::numeric_limits<int>::max()));
}

/// Some tools write an id with its top flip bit as a negative number.
std::optional<std::uint32_t> parse_gid(Json value) {
  std::int64_t gid = 0;
  if (value.get(gid) != simdjson::SUCCESS || gid > UINT32_MAX || gid < INT32_MIN ||
      (gid < 0 && (gid & 0x0F00'0000) != 0))
    return std::nullopt;
  return static_cast<std::uint32_t>(gid);
}

/// `layer` says how the tiles of `holder`, itself or one of its chunks, are written.
Gids decode_json_tiles(Json layer, Json holder, std::size_t count) {
  if (read_text_field(layer, "encoding") == "base64") {
    return decode_base64_gids(read_text_field(holder, "data"), read_text_field(layer, "compression"), count);
  }
  Gids gids;
  const JsonList tiles = list_field(holder, "data");
  gids.reserve(tiles.size());
  for (const Json tile : tiles) {
    const std::optional<std::uint32_t> gid = parse_gid(tile);
    if (!gid) fail("tile {} is no integer from 0 to 4,294,967,295", gids.size() + 1);
    gids.push_back(*gid);
  }
  return gids;
}

MapProperties parse_json_properties(Json node) {
  MapProperties properties;
  for (const Json property : read_optional_list_field(node, "properties"))
    properties.emplace_back(read_text_field(property, "name"),
                            format_scalar(find_field(property, "value").value_or(property)));
  return properties;
}

std::string read_json_class(Json node) {
  return std::string(read_text_field(node, read_text_field(node, "type").empty() ? "class" : "type"));
}

TiledObject parse_json_object(Json node) {
  const auto find_number = [&](std::string_view key) {
    return find_field(node, key) ? std::optional(read_number_field(node, key)) : std::nullopt;
  };
  TiledObject object{.template_path = std::string(read_text_field(node, "template")),
                     .name = std::string(read_text_field(node, "name")),
                     .object_class = read_json_class(node),
                     .properties = parse_json_properties(node),
                     .gid = find_field(node, "gid").and_then(parse_gid),
                     .position = {read_number_field(node, "x"), read_number_field(node, "y")},
                     .width = find_number("width"),
                     .height = find_number("height"),
                     .rotation = find_number("rotation"),
                     .is_visible = read_default_true_field(node, "visible") && !find_field(node, "text"),
                     .is_ellipse = find_field(node, "ellipse") && read_default_true_field(node, "ellipse")};
  for (const std::string_view key : {"polygon", "polyline"}) {
    for (const Json point : read_optional_list_field(node, key)) {
      object.shape = key == "polygon" ? MapObject::Shape::polygon : MapObject::Shape::line;
      object.points.push_back({read_number_field(point, "x"), read_number_field(point, "y")});
    }
  }
  return object;
}

void collect_json_layers(Json parent, const MapLayer& group, TiledMap& map) {
  for (const Json node : read_optional_list_field(parent, "layers")) {
    const std::string_view type = read_text_field(node, "type");
    TiledLayer tiled{make_child_layer(
        group, std::string(read_text_field(node, "name")), read_default_true_field(node, "visible"),
        {read_number_field(node, "offsetx"), read_number_field(node, "offsety")})};
    const auto add_chunk = [&](Json holder, int x, int y) {
      tiled.chunks.push_back({x, y, read_clamped_field(holder, "width"), read_clamped_field(holder, "height"),
                              [=](std::size_t count) { return decode_json_tiles(node, holder, count); }});
    };
    if (type == "group") collect_json_layers(node, tiled.layer, map);
    if (type != "tilelayer" && type != "objectgroup") continue;
    map.is_infinite |= find_field(node, "chunks").has_value();
    if (type == "objectgroup") tiled.layer.kind = MapLayer::Kind::objects;
    if (type == "tilelayer" && !find_field(node, "chunks")) add_chunk(node, 0, 0);
    for (const Json chunk : read_optional_list_field(node, "chunks"))
      add_chunk(chunk, read_clamped_field(chunk, "x"), read_clamped_field(chunk, "y"));
    for (const Json object : read_optional_list_field(node, "objects"))
      tiled.objects.push_back(parse_json_object(object));
    map.layers.push_back(std::move(tiled));
  }
}

struct WorldMember {
  std::string path;
  MapPoint position;
};

/// A pattern's two groups capture a map's column and row in the world from its file name.
void add_pattern_members(Json pattern, Source& source, std::vector<WorldMember>& members) {
  const std::string text(read_text_field(pattern, "regexp"));
  if (text.size() > kMaxWorldPatternLength)
    fail("a pattern is longer than the limit of {} characters", kMaxWorldPatternLength);
  try {
    // This flag of libstdc++ selects a matcher that does not backtrack.
    const std::regex expression(text, std::regex::ECMAScript | std::regex_constants::__polynomial);
    for (const std::string& name : source.list_siblings()) {
      std::smatch match;
      if (!std::regex_search(name, match, expression) || match.size() < 3) continue;
      members.push_back(
          {name,
           {parse_number(match.str(1)).value_or(0) * read_number_field(pattern, "multiplierX", 1) +
                read_number_field(pattern, "offsetX"),
            parse_number(match.str(2)).value_or(0) * read_number_field(pattern, "multiplierY", 1) +
                read_number_field(pattern, "offsetY")}});
    }
  } catch (const std::regex_error&) {
    fail("the pattern '{}' is no regular expression that can be read; list the maps under 'maps'", text);
  }
}

PlacedLevel read_world_member(const WorldMember& member, Source& source, UnpackLimit& unpack_limit) {
  ByteStream bytes = source.open_relative(member.path, true);
  bytes.begin_text();
  const std::string_view text = bytes.rest();
  unpack_limit.spend(text.size() / 8);  // So that naming one file countless times ends too.
  PlacedLevel room;
  const auto compose = [&](TiledMap tiled) {
    EditorMap map =
        make_editor_map(std::move(tiled), member.path.substr(0, member.path.rfind('/') + 1), source);
    map.title = std::filesystem::path(member.path).stem().string();
    room = compose_map(map, source, unpack_limit);
  };
  if (trim(text).starts_with('<')) {
    parse_tmx_map(text, compose);
  } else {
    JsonParser parser;
    const std::optional<Json> root = parser.try_parse(text);
    if (!root || !is_tiled_map(*root)) fail("it is no Tiled map");
    compose(parse_tiled_json_map(*root));
  }
  room.origin = {room.origin.x + member.position.x, room.origin.y + member.position.y};
  return room;
}

}  // namespace

bool is_tiled_map(Json root) {
  const auto has_type = [](Json layer) { return read_text_field(layer, "type") == "tilelayer"; };
  const std::vector<Json> layers = read_optional_list_field(root, "layers");
  return !layers.empty() && (find_field(root, "tilewidth") || std::ranges::any_of(layers, has_type));
}

TiledTileSet parse_tiled_json_tile_set(Json root) {
  TiledTileSet tile_set{.first_id = read_clamped_field(root, "firstgid"),
                        .path = std::string(read_text_field(root, "source")),
                        .name = std::string(read_text_field(root, "name")),
                        .image = std::string(read_text_field(root, "image")),
                        .object_alignment = std::string(read_text_field(root, "objectalignment")),
                        .tile_width = read_clamped_field(root, "tilewidth"),
                        .tile_height = read_clamped_field(root, "tileheight"),
                        .margin = read_clamped_field(root, "margin"),
                        .spacing = read_clamped_field(root, "spacing")};
  for (const Json tile : read_optional_list_field(root, "tiles")) {
    tile_set.tiles[read_clamped_field(tile, "id")] = {
        .tile_class = read_json_class(tile),
        .properties = parse_json_properties(tile),
        .image = std::string(read_text_field(tile, "image")),
        .has_collision =
            !read_optional_list_field(find_field(tile, "objectgroup").value_or(tile), "objects").empty()};
  }
  for (const Json wang_set : read_optional_list_field(root, "wangsets")) {
    Texts names;
    for (const Json color : read_optional_list_field(wang_set, "colors"))
      names.emplace_back(read_text_field(color, "name"));
    for (const Json tile : read_optional_list_field(wang_set, "wangtiles")) {
      std::vector<double> numbers;
      for (const Json number : read_optional_list_field(tile, "wangid"))
        numbers.push_back(number.is_number() ? double(number) : 0);
      tile_set.tiles[read_clamped_field(tile, "tileid")].terrain = get_main_terrain(numbers, names);
    }
  }
  return tile_set;
}

TiledTemplate parse_tiled_json_template(Json root) {
  return {parse_json_object(find_field(root, "object").value_or(root)),
          find_field(root, "tileset").transform(parse_tiled_json_tile_set)};
}

TiledMap parse_tiled_json_map(Json root) {
  TiledMap map{.orientation = std::string(read_text_field(root, "orientation")),
               .size = {read_number_field(root, "width"), read_number_field(root, "height")},
               .cell_size = {read_number_field(root, "tilewidth"), read_number_field(root, "tileheight")}};
  collect_json_layers(root, {}, map);
  for (const Json tile_set : read_optional_list_field(root, "tilesets"))
    map.tile_sets.push_back(parse_tiled_json_tile_set(tile_set));
  return map;
}

void read_tiled_world(Source& source) {
  source.bytes.begin_text();
  if (!trim(source.bytes.head()).starts_with('{')) return read_text(source);
  JsonParser parser;
  const Json root = parser.parse(source.bytes.rest());
  std::vector<WorldMember> members;
  for (const Json map : read_optional_list_field(root, "maps"))
    members.push_back({std::string(read_text_field(map, "fileName")),
                       {read_number_field(map, "x"), read_number_field(map, "y")}});
  for (const Json pattern : read_optional_list_field(root, "patterns"))
    add_pattern_members(pattern, source, members);
  UnpackLimit unpack_limit;
  std::vector<PlacedLevel> rooms;
  for (const WorldMember& member : members) {
    source.diagnostics.world_members.push_back(member.path);
    try {
      rooms.push_back(prefix_errors_with_file(
          member.path, [&] { return read_world_member(member, source, unpack_limit); }));
    } catch (const NotALevel& other) {
      source.add_diagnostic(format_text("left out '{}', which is {}", member.path, other.what()));
    }
  }
  if (rooms.empty()) throw NotALevel("a Tiled world without tile maps");
  if (source.options.joins_world) return source.emit({.level = join_rooms(rooms, "", source, unpack_limit)});
  for (PlacedLevel& room : rooms) source.emit({.level = std::move(room.level)});
}

}  // namespace levelscope::io
