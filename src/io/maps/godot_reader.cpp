// Godot 4 scenes (docs.godotengine.org: TSCN file format). A TileMapLayer stores six 16-bit numbers for each
// cell: column, row, source, atlas column, atlas row and alternative. A layer of the older TileMap stores the
// same bytes as three 32-bit numbers.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <numbers>

#include "io/maps/editor_map.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

constexpr double kDefaultTileSize = 16;
constexpr int kMaxProjectDepth = 8;

using GodotValues = std::map<std::string, std::string, std::less<>>;

/// "[node name=... ]" and the properties below it. Values are as written, but without the quotes of a string.
struct GodotSection {
  std::string tag;
  GodotValues attributes;
  GodotValues properties;
};
using GodotFile = std::vector<GodotSection>;

std::string_view get_value(const GodotValues& values, std::string_view key) {
  const auto entry = values.find(key);
  return entry == values.end() ? std::string_view() : entry->second;
}

/// Takes a value from the start of `text`: up to the first of `ends` outside strings and brackets.
std::string take_value(std::string_view& text, std::string_view ends) {
  std::size_t size = 0;
  bool is_in_string = false;
  for (int depth = 0; size < text.size() && (is_in_string || depth > 0 || !ends.contains(text[size]));
       ++size) {
    if (text[size] == '"') is_in_string = !is_in_string;
    if (is_in_string && text[size] == '\\')
      ++size;
    else if (!is_in_string)
      depth += std::string_view("([{").contains(text[size])   ? 1
               : std::string_view(")]}").contains(text[size]) ? -1
                                                              : 0;
  }
  const std::string_view value = trim(text.substr(0, size));
  text.remove_prefix(std::min(size, text.size()));
  return std::string(value.size() >= 2 && value.starts_with('"') ? value.substr(1, value.size() - 2) : value);
}

GodotFile parse_godot_file(ByteStream& bytes) {
  bytes.begin_text();
  GodotFile file;
  for (std::string_view text = trim(bytes.rest()); !text.empty(); text = trim(text)) {
    const bool is_heading = text.starts_with('[');
    if (text.starts_with(';') || (!is_heading && file.empty())) {
      text.remove_prefix(text.substr(0, text.find('\n')).size());
      continue;
    }
    if (is_heading) file.push_back({.tag = take_value(text = text.substr(1), " ]\n")});
    do {
      text = trim(text);
      if (is_heading && text.starts_with(']')) break;
      std::string key = take_value(text, "=\n");
      if (!text.starts_with('=')) fail("'{:.40}' is no key with a value", key);
      (is_heading ? file.back().attributes : file.back().properties)[std::move(key)] =
          take_value(text = text.substr(1), is_heading ? " ]" : "\n");
    } while (is_heading);
    if (is_heading) text.remove_prefix(1);
  }
  return file;
}

/// What stands in the brackets of `Vector2(1, 2)` or `ExtResource("3")`.
std::string_view get_arguments(std::string_view value) {
  const std::size_t open = value.find('(');
  if (open == std::string_view::npos) return {};
  value = trim(value.substr(open + 1, value.rfind(')') - open - 1));
  return value.size() >= 2 && value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
}

MapPoint parse_vector(std::string_view value, MapPoint fallback) {
  const std::vector<std::string_view> parts = split(get_arguments(value), ',');
  if (parts.size() != 2) return fallback;
  return {parse_number(trim(parts[0])).value_or(fallback.x),
          parse_number(trim(parts[1])).value_or(fallback.y)};
}

const GodotSection* find_resource(const GodotFile& file, std::string_view reference) {
  const std::string_view tag = reference.starts_with("Ext") ? "ext_resource" : "sub_resource";
  const auto section = std::ranges::find_if(file, [&](const GodotSection& candidate) {
    return candidate.tag == tag && get_value(candidate.attributes, "id") == get_arguments(reference);
  });
  return section == file.end() ? nullptr : &*section;
}

/// The bytes of the cells, without the version that precedes those of a TileMapLayer.
std::string decode_cells(std::string_view value) {
  if (value.starts_with("Pool")) fail("it is a Godot 3 scene; open and save it in Godot 4");
  const bool has_bytes = value.starts_with("PackedByteArray");
  std::string bytes = value.contains('"') ? decode_base64(get_arguments(value)) : "";
  for (const std::string_view part : split(value.contains('"') ? "" : get_arguments(value), ',')) {
    const std::string_view digits = trim(part);
    std::int32_t number = 0;
    if (digits.empty()) continue;
    if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc())
      fail("'{:.20}' in its tile data is no integer", digits);
    bytes.append(reinterpret_cast<const char*>(&number), has_bytes ? 1 : sizeof number);
  }
  if (has_bytes && !bytes.empty() && !bytes.starts_with(std::string_view("\0\0", 2)))
    fail("its tile data has a version that is not known");
  return has_bytes ? bytes.erase(0, 2) : bytes;
}

/// A TileSet resource, and the ids that stand for the tiles which layers use.
class GodotTileSet {
 public:
  GodotTileSet(std::shared_ptr<const GodotFile> file, const GodotSection* section)
      : file_(std::move(file)), section_(section) {}

  [[nodiscard]] std::string_view get_property(std::string_view key) const {
    return section_ != nullptr ? get_value(section_->properties, key) : "";
  }

  LayerContent read_cells(std::string_view value) {
    const std::string bytes = decode_cells(value);
    std::array<std::int16_t, 6> cell{};
    if (bytes.size() % sizeof cell != 0)
      fail("its tile data has {} bytes, expected a multiple of 12", bytes.size());
    LayerContent content;
    for (std::size_t start = 0; start < bytes.size(); start += sizeof cell) {
      std::memcpy(cell.data(), &bytes[start], sizeof cell);
      if (cell[2] < 0) continue;
      // The top bits of the alternative flip the tile.
      const auto [entry, is_new] =
          ids_.try_emplace({cell[2], cell[3], cell[4], cell[5] & 0x0FFF}, tiles_.size() + 1);
      if (is_new) tiles_.push_back(entry->first);
      content.chunks.push_back({cell[0], cell[1], 1, {entry->second}});
    }
    return content;
  }

  /// "source:column,row"; also its custom data, its collision and its terrain.
  [[nodiscard]] MapTile describe_tile(std::uint32_t id) const {
    const auto [source, column, row, alternative] = tiles_[id - 1];
    MapTile tile{.symbol = format_text("{}:{},{}", source, column, row)};
    tile.aliases = {tile.symbol};
    const GodotSection* atlas = section_ != nullptr
                                    ? find_resource(*file_, get_property(format_text("sources/{}", source)))
                                    : nullptr;
    if (atlas == nullptr) return tile;
    const auto add_name = [&](const std::string& alias, std::string_view name, Roles roles) {
      tile.aliases.push_back(alias);
      if (tile.hint.name.empty() && !name.empty())
        tile.hint = {.symbol = alias, .name = std::string(name), .roles = roles};
    };
    if (const GodotSection* scene = find_resource(
            *file_, get_value(atlas->properties, format_text("scenes/{}/scene", alternative)))) {
      const std::string_view path = get_value(scene->attributes, "path");
      tile.symbol = get_file_stem(path.substr(path.rfind('/') + 1));
      add_name(tile.symbol, tile.symbol, 0);
    }
    const auto get_data = [&](const std::string& key) {
      return get_value(atlas->properties, format_text("{}:{}/{}/{}", column, row, alternative, key));
    };
    for (int layer = 0; !get_property(format_text("custom_data_layer_{}/name", layer)).empty(); ++layer) {
      const std::string_view name = get_property(format_text("custom_data_layer_{}/name", layer));
      const std::string_view value = get_data(format_text("custom_data_{}", layer));
      if (!value.empty())
        add_name(format_text("{}={}", name, value),
                 value == "true"       ? name
                 : parse_number(value) ? ""
                                       : value,
                 0);
    }
    if (get_data("physics_layer_0/polygon_0/one_way") == "true")
      add_name("one_way", "one_way", role::kPlatform);
    if (!get_data("physics_layer_0/polygon_0/points").empty())
      add_name("collision", "collision", role::kSolid);
    const std::string_view terrain = get_property(
        format_text("terrain_set_{}/terrain_{}/name", get_data("terrain_set"), get_data("terrain")));
    if (!terrain.empty()) add_name(std::string(terrain), terrain, 0);
    return tile;
  }

 private:
  std::shared_ptr<const GodotFile> file_;
  const GodotSection* section_;  ///< Null if the tile set is missing.
  std::map<std::array<int, 4>, std::uint32_t> ids_;
  std::vector<std::array<int, 4>> tiles_;
};

class GodotSceneReader {
 public:
  explicit GodotSceneReader(Source& source)
      : source_(source), scene_(std::make_shared<GodotFile>(parse_godot_file(source.bytes))) {}

  EditorMap read_map() {
    for (const GodotSection& node : *scene_) {
      if (node.tag == "node") add_node(node);
    }
    if (layers_.empty()) throw NotALevel("a Godot scene without a tile map");
    for (auto& [z_index, layer] : layers_) z_index = std::isnan(z_index) ? 0 : z_index;
    std::ranges::stable_sort(layers_, {}, &std::pair<double, MapLayer>::first);
    for (auto& [z_index, layer] : layers_) map_.layers.push_back(std::move(layer));
    if (!objects_.empty())
      map_.layers.push_back({.name = "Nodes",
                             .kind = MapLayer::Kind::objects,
                             .load_content = [objects = std::move(objects_)](UnpackLimit&) {
                               return LayerContent{.objects = objects};
                             }});
    return std::move(map_);
  }

 private:
  /// What a node takes over from its parent.
  struct NodeState {
    MapPoint position;
    MapPoint scale{1, 1};
    double z_index = 0;
    bool is_visible = true;
    std::optional<std::size_t> object;  ///< The index of the object that the node is.
  };

  void add_node(const GodotSection& node) {
    const std::string name(get_value(node.attributes, "name"));
    const std::string parent_path(get_value(node.attributes, "parent"));
    const std::string_view type = get_value(node.attributes, "type");
    const NodeState parent = nodes_[parent_path];
    const MapPoint position = parse_vector(get_value(node.properties, "position"), {});
    const MapPoint scale = parse_vector(get_value(node.properties, "scale"), {1, 1});
    NodeState& state = nodes_[parent_path.empty()  ? "."
                              : parent_path == "." ? name
                                                   : parent_path + '/' + name];
    state = {
        {parent.position.x + position.x * parent.scale.x, parent.position.y + position.y * parent.scale.y},
        {parent.scale.x * scale.x, parent.scale.y * scale.y},
        parent.z_index + parse_number(get_value(node.properties, "z_index")).value_or(0),
        parent.is_visible && get_value(node.properties, "visible") != "false"};
    if (node.properties.contains("tile_data")) fail("it is a Godot 3 scene; open and save it in Godot 4");
    for (const auto& [key, value] : node.properties) {
      if (key == "tile_map_data") add_layer(node, state, "", value);
      if (key.starts_with("layer_") && key.ends_with("/tile_data"))
        add_layer(node, state, key.substr(0, key.find('/') + 1), value);
    }
    if (!state.is_visible || parent_path.empty() || node.properties.contains("tile_set")) return;
    if (type == "CollisionShape2D" && parent.object)
      return set_object_rectangle(node, state, objects_[*parent.object]);
    if (node.attributes.contains("instance") || type == "Marker2D" || type == "Area2D" ||
        type.ends_with("Body2D")) {
      state.object = objects_.size();
      objects_.push_back({.tile = describe_node(node, name), .points = {state.position, state.position}});
    }
  }

  /// A node's class is the scene that it instantiates, or else its name without the number at its end.
  [[nodiscard]] MapTile describe_node(const GodotSection& node, const std::string& name) const {
    const GodotSection* scene = find_resource(*scene_, get_value(node.attributes, "instance"));
    const std::string_view path = scene != nullptr ? get_value(scene->attributes, "path") : "";
    const std::string base_name = name.substr(0, name.find_last_not_of("0123456789") + 1);
    MapProperties properties;
    for (const auto& [key, value] : node.properties) {
      if (!value.contains('(') && !key.contains('/')) properties.emplace_back(key, value);
    }
    MapTile tile = describe_object(path.empty() ? base_name : get_file_stem(path.substr(path.rfind('/') + 1)),
                                   name, properties);
    if (!base_name.empty() && tile.is_editor_id) tile.aliases.push_back(base_name);
    return tile;
  }

  void set_object_rectangle(const GodotSection& node, const NodeState& state, MapObject& object) const {
    const GodotSection* shape = find_resource(*scene_, get_value(node.properties, "shape"));
    const bool is_rectangle = shape != nullptr && get_value(shape->attributes, "type") == "RectangleShape2D";
    const MapPoint size =
        is_rectangle ? parse_vector(get_value(shape->properties, "size"), {20, 20}) : MapPoint();
    const MapPoint half{std::abs(size.x * state.scale.x) / 2, std::abs(size.y * state.scale.y) / 2};
    object.shape = MapObject::Shape::rectangle;
    object.points = {{state.position.x - half.x, state.position.y - half.y},
                     {state.position.x + half.x, state.position.y + half.y}};
    rotate_object(object, state.position,
                  parse_number(get_value(node.properties, "rotation")).value_or(0) * 180 / std::numbers::pi);
  }

  /// `prefix` is "layer_0/" for a layer of a TileMap.
  void add_layer(const GodotSection& node, const NodeState& state, const std::string& prefix,
                 std::string_view cells) {
    const std::shared_ptr<GodotTileSet> tile_set = get_tile_set(get_value(node.properties, "tile_set"));
    const MapPoint size =
        parse_vector(tile_set->get_property("tile_size"), {kDefaultTileSize, kDefaultTileSize});
    const std::string_view own_name = get_value(node.properties, prefix + "name");
    const std::string_view node_name = get_value(node.attributes, "name");
    // Shape 0 is square. Isometric tiles, shape 1, form a square grid in the two diamond layouts.
    const std::string_view shape = tile_set->get_property("tile_shape");
    const std::string_view layout = tile_set->get_property("tile_layout");
    map_.is_staggered |=
        !shape.empty() && shape != "0" && !(shape == "1" && (layout == "4" || layout == "5"));
    if (!first_tile_set_) first_tile_set_ = tile_set;
    layers_.emplace_back(
        state.z_index +
            parse_number(prefix.empty() ? "" : get_value(node.properties, prefix + "z_index")).value_or(0),
        MapLayer{.name = !own_name.empty()
                             ? std::string(own_name)
                             : std::string(node_name) + (prefix.empty() || prefix == "layer_0/"
                                                             ? ""
                                                             : prefix.substr(5, prefix.size() - 6)),
                 .is_visible = state.is_visible && get_value(node.properties, prefix + "enabled") != "false",
                 .has_own_ids = tile_set != first_tile_set_,
                 .blank = "-1",
                 .offset = state.position,
                 .cell_size = {size.x * std::abs(state.scale.x), size.y * std::abs(state.scale.y)},
                 .load_content = [tile_set, cells,
                                  scene = scene_](UnpackLimit&) { return tile_set->read_cells(cells); },
                 .describe_tile = [tile_set](std::uint32_t id) { return tile_set->describe_tile(id); }});
  }

  std::shared_ptr<GodotTileSet> get_tile_set(std::string_view reference) {
    std::shared_ptr<GodotTileSet>& tile_set = tile_sets_[std::string(reference)];
    if (tile_set) return tile_set;
    const GodotSection* section = find_resource(*scene_, reference);
    if (section == nullptr || section->tag == "sub_resource")
      return tile_set = std::make_shared<GodotTileSet>(scene_, section);
    const std::shared_ptr<const GodotFile> file = read_resource(get_value(section->attributes, "path"));
    const auto resource = std::ranges::find(*file, "resource", &GodotSection::tag);
    return tile_set = std::make_shared<GodotTileSet>(file, resource == file->end() ? nullptr : &*resource);
  }

  /// "res://" is the project's root, which is this scene's directory or one above it.
  std::shared_ptr<const GodotFile> read_resource(std::string_view path) {
    std::string relative(path.substr(path.starts_with("res://") ? 6 : 0));
    for (int depth = 0; depth <= kMaxProjectDepth && relative.ends_with(".tres");
         ++depth, relative.insert(0, "../")) {
      try {
        ByteStream bytes = source_.open_relative(relative, true);
        return std::make_shared<const GodotFile>(parse_godot_file(bytes));
      } catch (const Error&) {
        continue;
      }
    }
    source_.add_diagnostic(format_text(
        "the tile set '{}' is missing or is no .tres file, so tiles are taken to be 16 x 16 pixels", path));
    return std::make_shared<const GodotFile>();
  }

  Source& source_;
  std::shared_ptr<const GodotFile> scene_;
  EditorMap map_;
  std::map<std::string, NodeState> nodes_;  ///< By path.
  std::map<std::string, std::shared_ptr<GodotTileSet>> tile_sets_;
  std::shared_ptr<GodotTileSet> first_tile_set_;
  std::vector<std::pair<double, MapLayer>> layers_;  ///< With their z index.
  std::vector<MapObject> objects_;
};

}  // namespace

void read_godot_scene(Source& source) {
  UnpackLimit unpack_limit;
  source.emit({.level = compose_map(GodotSceneReader(source).read_map(), source, unpack_limit).level});
}

}  // namespace levelscope::io
