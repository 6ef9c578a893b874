// Tiled's XML maps, tile sets and templates, and Sokoban's SLC collections. pugixml reads no DTD, so it
// expands no entity but XML's own five, and opens no other file.

#include <algorithm>
#include <charconv>
#include <pugixml.hpp>

#include "io/maps/tiled.hpp"
#include "io/text/sokoban.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

void append_gids(std::string_view text, Gids& gids) {
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    if (*at == ',' || *at == '\n' || *at == '\r' || *at == ' ' || *at == '\t') {
      ++at;
      continue;
    }
    // Some tools write an id with its top flip bit as a negative number.
    std::int32_t negative = 0;
    const auto [after, error] =
        *at == '-' ? std::from_chars(at, end, negative) : std::from_chars(at, end, gids.emplace_back());
    if (*at == '-') gids.push_back(negative);
    if (error != std::errc() || (negative & 0x0F00'0000) != 0)
      fail("tile {} is no integer from 0 to 4,294,967,295", gids.size());
    at = after;
  }
}

/// `data` says how the tiles of `holder`, itself or one of its chunks, are written.
Gids decode_tmx_tiles(pugi::xml_node data, pugi::xml_node holder, std::size_t count) {
  const std::string_view encoding = data.attribute("encoding").value();
  if (encoding == "base64")
    return decode_base64_gids(holder.child_value(), data.attribute("compression").value(), count);
  Gids gids;
  if (encoding == "csv") {
    const std::string_view text = holder.child_value();
    gids.reserve(std::min(count, text.size() / 2 + 1));
    append_gids(text, gids);
  } else if (encoding.empty()) {
    for (const pugi::xml_node tile : holder.children("tile"))
      append_gids(tile.attribute("gid").as_string("0"), gids);
  } else {
    fail("the encoding '{}' is not known; Tiled has csv and base64", encoding);
  }
  return gids;
}

/// Returns the root element.
pugi::xml_node load_xml(std::string_view text, pugi::xml_document& document) {
  // A row of a Sokoban board may be nothing but spaces.
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) {
    fail_at(1 + std::ranges::count(text.substr(0, result.offset), '\n'), "it is not valid XML: {}",
            to_lower_case(result.description()));
  }
  return document.document_element();
}

MapProperties parse_tmx_properties(pugi::xml_node node) {
  MapProperties properties;
  for (const pugi::xml_node property : node.child("properties").children("property"))
    properties.emplace_back(property.attribute("name").value(),
                            property.attribute("value").as_string(property.child_value()));
  return properties;
}

std::string read_tmx_class(pugi::xml_node node) {
  return node.attribute("type").as_string(node.attribute("class").value());
}

std::vector<double> parse_number_list(std::string text) {
  std::ranges::replace(text, ' ', ',');
  std::vector<double> numbers;
  for (const std::string_view part : split(text, ',')) {
    if (const std::optional<double> number = parse_number(part)) numbers.push_back(*number);
  }
  return numbers;
}

TiledObject parse_tmx_object(pugi::xml_node node) {
  const auto find_number = [&](const char* name) { return parse_number(node.attribute(name).value()); };
  TiledObject object{.template_path = node.attribute("template").value(),
                     .name = node.attribute("name").value(),
                     .object_class = read_tmx_class(node),
                     .properties = parse_tmx_properties(node),
                     .position = {find_number("x").value_or(0), find_number("y").value_or(0)},
                     .width = find_number("width"),
                     .height = find_number("height"),
                     .rotation = find_number("rotation"),
                     .is_visible = node.attribute("visible").as_bool(true) && !node.child("text"),
                     .is_ellipse = !node.child("ellipse").empty()};
  if (const pugi::xml_attribute gid = node.attribute("gid"))
    object.gid = static_cast<std::uint32_t>(gid.as_llong());
  if (const pugi::xml_node outline = node.child("polygon") ? node.child("polygon") : node.child("polyline")) {
    object.shape = node.child("polygon") ? MapObject::Shape::polygon : MapObject::Shape::line;
    const std::vector<double> numbers = parse_number_list(outline.attribute("points").value());
    for (std::size_t index = 0; index + 1 < numbers.size(); index += 2)
      object.points.push_back({numbers[index], numbers[index + 1]});
  }
  return object;
}

std::vector<TiledChunk> list_tmx_chunks(pugi::xml_node node, const TiledMap& map) {
  std::vector<TiledChunk> chunks;
  const pugi::xml_node data = node.child("data");
  for (const pugi::xml_node chunk : data.children("chunk")) {
    chunks.push_back({chunk.attribute("x").as_int(), chunk.attribute("y").as_int(),
                      chunk.attribute("width").as_int(), chunk.attribute("height").as_int(),
                      [=](std::size_t count) { return decode_tmx_tiles(data, chunk, count); }});
  }
  if (chunks.empty() && !map.is_infinite) {
    chunks.push_back({.width = node.attribute("width").as_int(static_cast<int>(map.size.x)),
                      .height = node.attribute("height").as_int(static_cast<int>(map.size.y)),
                      .decode = [=](std::size_t count) { return decode_tmx_tiles(data, data, count); }});
  }
  return chunks;
}

void collect_tmx_layers(pugi::xml_node parent, const MapLayer& group, int depth, TiledMap& map) {
  if (depth > kMaxNesting) fail("its groups are nested deeper than the limit of {}", kMaxNesting);
  for (const pugi::xml_node node : parent.children()) {
    const std::string_view type = node.name();
    TiledLayer tiled{
        make_child_layer(group, node.attribute("name").value(), node.attribute("visible").as_bool(true),
                         {node.attribute("offsetx").as_double(), node.attribute("offsety").as_double()})};
    if (type == "group") collect_tmx_layers(node, tiled.layer, depth + 1, map);
    if (type != "layer" && type != "objectgroup") continue;
    map.is_infinite |= !node.child("data").child("chunk").empty();
    if (type == "layer") tiled.chunks = list_tmx_chunks(node, map);
    if (type == "objectgroup") tiled.layer.kind = MapLayer::Kind::objects;
    for (const pugi::xml_node object : node.children("object"))
      tiled.objects.push_back(parse_tmx_object(object));
    map.layers.push_back(std::move(tiled));
  }
}

TiledTileSet parse_tmx_tile_set(pugi::xml_node node) {
  TiledTileSet tile_set{.first_id = node.attribute("firstgid").as_uint(),
                        .path = node.attribute("source").value(),
                        .name = node.attribute("name").value(),
                        .image = node.child("image").attribute("source").value(),
                        .object_alignment = node.attribute("objectalignment").value(),
                        .tile_width = node.attribute("tilewidth").as_int(),
                        .tile_height = node.attribute("tileheight").as_int(),
                        .margin = node.attribute("margin").as_int(),
                        .spacing = node.attribute("spacing").as_int()};
  for (const pugi::xml_node tile : node.children("tile")) {
    tile_set.tiles[tile.attribute("id").as_uint()] = {
        .tile_class = read_tmx_class(tile),
        .properties = parse_tmx_properties(tile),
        .image = tile.child("image").attribute("source").value(),
        .has_collision = !tile.child("objectgroup").child("object").empty()};
  }
  for (const pugi::xml_node wang_set : node.child("wangsets").children("wangset")) {
    Texts names;
    for (const pugi::xml_node color : wang_set.children("wangcolor"))
      names.emplace_back(color.attribute("name").value());
    for (const pugi::xml_node tile : wang_set.children("wangtile"))
      tile_set.tiles[tile.attribute("tileid").as_uint()].terrain =
          get_main_terrain(parse_number_list(tile.attribute("wangid").value()), names);
  }
  return tile_set;
}

TiledMap parse_tmx_root(pugi::xml_node root) {
  if (root.name() == std::string_view("tileset")) throw NotALevel("a tile set");
  if (root.name() != std::string_view("map"))
    throw NotALevel("XML that is no Tiled map or Sokoban collection");
  TiledMap map{
      .orientation = root.attribute("orientation").value(),
      .size = {1.0 * root.attribute("width").as_int(), 1.0 * root.attribute("height").as_int()},
      .cell_size = {1.0 * root.attribute("tilewidth").as_int(), 1.0 * root.attribute("tileheight").as_int()},
      .is_infinite = root.attribute("infinite").as_bool()};
  collect_tmx_layers(root, {}, 0, map);
  for (const pugi::xml_node tile_set : root.children("tileset"))
    map.tile_sets.push_back(parse_tmx_tile_set(tile_set));
  return map;
}

void read_slc(pugi::xml_node root, Source& source) {
  source.diagnostics.game = "sokoban";
  UnpackLimit unpack_limit;
  for (const pugi::xml_node level : root.child("LevelCollection").children("Level")) {
    std::vector<TextLine> rows;
    for (const pugi::xml_node row : level.children("L")) rows.push_back({row.child_value()});
    RawLevel raw{.problem = "the board has no rows"};
    try {
      if (!rows.empty()) raw = make_board(rows, source);
    } catch (const Error& error) {
      raw.problem = error.what();
    }
    unpack_limit.spend(raw.level.cells.size());
    if (const pugi::xml_attribute id = level.attribute("Id"))
      raw.level.fields.push_back({"title", std::string(id.value())});
    source.emit(std::move(raw));
  }
}

}  // namespace

void parse_tmx_map(std::string_view text, const std::function<void(TiledMap)>& use) {
  pugi::xml_document document;
  use(parse_tmx_root(load_xml(text, document)));
}

TiledTileSet parse_tsx_tile_set(std::string_view text) {
  pugi::xml_document document;
  const pugi::xml_node root = load_xml(text, document);
  if (root.name() != std::string_view("tileset")) fail("it is no tile set");
  return parse_tmx_tile_set(root);
}

TiledTemplate parse_tx_template(std::string_view text) {
  pugi::xml_document document;
  const pugi::xml_node root = load_xml(text, document);
  return {parse_tmx_object(root.child("object")),
          root.child("tileset") ? std::optional(parse_tmx_tile_set(root.child("tileset"))) : std::nullopt};
}

void read_xml(Source& source) {
  pugi::xml_document document;
  const pugi::xml_node root = load_xml(source.bytes.rest(), document);
  if (root.name() == std::string_view("SokobanLevels")) return read_slc(root, source);
  UnpackLimit unpack_limit;
  source.emit(
      {.level = compose_map(make_editor_map(parse_tmx_root(root), "", source), source, unpack_limit).level});
}

}  // namespace levelscope::io
