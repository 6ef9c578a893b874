#include "io/maps/tiled.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <memory>
#include <numbers>

#include "io/formats/grid_builder.hpp"
#include "io/maps/tile_colors.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// The top four bits flip and rotate the tile.
constexpr std::uint32_t kTileBits = 0x0FFF'FFFF;
constexpr int kEllipsePointCount = 32;

bool inflate_exactly(std::string_view packed, void* into, std::size_t size) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = static_cast<Bytef*>(into),
                  .avail_out = static_cast<uInt>(size)};
  constexpr int kZlibOrGzip = MAX_WBITS + 32;
  if (inflateInit2(&stream, kZlibOrGzip) != Z_OK) throw std::bad_alloc();
  const bool is_exact = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  return is_exact;
}

std::string get_path_stem(std::string_view path) {
  return std::string(get_file_stem(path.substr(path.find_last_of("/\\") + 1)));
}

std::string get_sibling_path(const std::string& file, const std::string& relative) {
  return (std::filesystem::path(file).parent_path() / relative).lexically_normal().generic_string();
}

/// The tile sets and templates of one map, and what its tiles and objects are called.
class TiledCatalog {
 public:
  TiledCatalog(std::vector<TiledTileSet> tile_sets, std::string directory, Source& source)
      : directory_(std::move(directory)), source_(source) {
    TileSets numbering;
    for (TiledTileSet& tile_set : tile_sets) {
      NamedTileSet named = load_tile_set(std::move(tile_set));
      if (std::ranges::contains(numbering, named.key, &TileSets::value_type::second))
        named.key += '-' + named.tiles.name;
      const std::int64_t first_id = named.tiles.first_id;
      numbering[first_id] = named.key;
      tile_sets_.insert_or_assign(first_id, std::move(named));
    }
    numbering_ = source.options.tile_numbering.empty() ? numbering : source.options.tile_numbering;
    if (!std::ranges::contains(source.diagnostics.tile_sets, numbering))
      source.diagnostics.tile_sets.push_back(std::move(numbering));
  }

  [[nodiscard]] bool has_numeric_symbols() const {
    for (const auto& [first_id, tile_set] : tile_sets_) {
      for (const auto& [id, tile] : tile_set.tiles.tiles) {
        const auto is_numeric = [](const auto& property) {
          return property.first == "symbol" && parse_number(property.second);
        };
        if (std::ranges::any_of(tile.properties, is_numeric)) return true;
      }
    }
    return false;
  }

  MapTile describe_tile(std::uint32_t gid) {
    NamedTileSet* tile_set = find_tile_set(gid);
    return tile_set == nullptr ? MapTile{.symbol = std::to_string(gid)}
                               : describe_tile(*tile_set, gid - tile_set->tiles.first_id);
  }

  /// `scale` turns the file's coordinates into pixels of the square grid. `isometric_side` is a cell's side
  /// in those coordinates, on an isometric map.
  std::optional<MapObject> make_object(TiledObject object, MapPoint scale,
                                       std::optional<double> isometric_side) {
    NamedTileSet* tile_set = object.gid ? find_tile_set(*object.gid & kTileBits) : nullptr;
    if (!object.template_path.empty()) apply_template(object, tile_set);
    if (!object.is_visible) return std::nullopt;
    MapTile tile;
    MapPoint size{object.width.value_or(0), object.height.value_or(0)};
    MapPoint anchor;
    if (tile_set != nullptr) {
      const std::int64_t id = (*object.gid & kTileBits) - tile_set->tiles.first_id;
      tile = describe_tile(*tile_set, id);
      const TiledTile& own = tile_set->tiles.tiles[id];
      if (object.object_class.empty()) object.object_class = own.tile_class;
      inherit_properties(object.properties, own.properties);
      size = {object.width.value_or(tile_set->tiles.tile_width),
              object.height.value_or(tile_set->tiles.tile_height)};
      anchor = get_anchor(tile_set->tiles.object_alignment);
    } else if (object.gid) {
      tile.symbol = std::to_string(*object.gid & kTileBits);
      anchor.y = 1;
    }
    MapObject result{describe_object(object.object_class, object.name, object.properties), object.shape};
    if (result.tile.symbol.empty()) {
      result.tile = std::move(tile);
    } else if (object.gid && result.tile.is_editor_id) {
      result.tile.aliases.push_back(result.tile.symbol);
      result.tile.aliases.append_range(tile.aliases);
      result.tile.hint.color = tile.hint.color;
    }
    // An isometric tile object stands on the bottom corner of its cell.
    if (isometric_side && object.gid)
      std::tie(size, anchor) = std::pair(MapPoint{*isometric_side, *isometric_side}, MapPoint{1, 1});
    result.points = get_outline(object, size, anchor);
    if (object.is_ellipse) result.shape = MapObject::Shape::polygon;
    if (result.points.empty()) return std::nullopt;
    rotate_object(result, object.position, object.rotation.value_or(0));
    for (MapPoint& point : result.points) point = {point.x * scale.x, point.y * scale.y};
    return result;
  }

 private:
  struct NamedTileSet {
    TiledTileSet tiles;
    /// The same for a tile set wherever it is kept, and whatever each map calls its copy: the stem of its
    /// image.
    std::string key;
    TileImages images;
  };
  struct LoadedTemplate {
    TiledObject object;
    std::optional<NamedTileSet> tile_set;
  };

  /// Calls the parser of the file's format. A missing file is noted where its names would be used.
  template <typename Result>
  Result parse_external_file(const std::string& path, Result (*parse_xml)(std::string_view),
                             Result (*parse_json)(Json)) {
    try {
      ByteStream bytes = source_.open_relative(directory_ + path, true);
      bytes.begin_text();
      const std::string_view text = bytes.rest();
      unpack_limit_.spend(text.size());
      return trim(text).starts_with('<') ? parse_xml(text) : parse_json(JsonParser().parse(text));
    } catch (const Error&) {
      if (source_.options.find_game_with_tiles() != nullptr || source_.options.collects_hints)
        source_.add_diagnostic(
            format_text("'{}' is missing or invalid, so its classes and properties are not known", path));
      return {};
    }
  }

  NamedTileSet load_tile_set(TiledTileSet tile_set) {
    if (!tile_set.path.empty()) {
      TiledTileSet external =
          parse_external_file(tile_set.path, parse_tsx_tile_set, parse_tiled_json_tile_set);
      std::tie(external.first_id, external.path) = std::pair(tile_set.first_id, tile_set.path);
      tile_set = std::move(external);
    }
    if (tile_set.name.empty()) tile_set.name = get_path_stem(tile_set.path);
    std::string key = tile_set.image.empty() ? tile_set.name : get_path_stem(tile_set.image);
    return {std::move(tile_set), std::move(key)};
  }

  NamedTileSet* find_tile_set(std::uint32_t gid) {
    const auto next = tile_sets_.upper_bound(gid);
    return next == tile_sets_.begin() ? nullptr : &std::prev(next)->second;
  }

  /// The global id by the run's numbering. A tile set that this lacks, or that has outgrown it, gives
  /// "key:id".
  [[nodiscard]] Symbol get_tile_symbol(const NamedTileSet& tile_set, std::int64_t id) const {
    const auto entry = std::ranges::find(numbering_, tile_set.key, &TileSets::value_type::second);
    const bool is_numbered = entry != numbering_.end() && (std::next(entry) == numbering_.end() ||
                                                           entry->first + id < std::next(entry)->first);
    return is_numbered ? std::to_string(entry->first + id) : format_text("{}:{}", tile_set.key, id);
  }

  MapTile describe_tile(NamedTileSet& tile_set, std::int64_t id) {
    const TiledTile& own = tile_set.tiles.tiles[id];
    MapTile tile = describe_object(own.tile_class, "", own.properties);
    if (tile.is_editor_id) {
      tile.symbol = get_tile_symbol(tile_set, id);
      tile.aliases.insert(tile.aliases.begin(), {format_text("{}:{}", tile_set.tiles.name, id), tile.symbol});
      if (tile_sets_.size() > 1 && tile.hint.symbol.empty()) tile.hint.symbol = tile.aliases.front();
      const auto add_name = [&](const Symbol& alias, const std::string& name) {
        tile.aliases.push_back(alias);
        if (tile.hint.name.empty() && !name.empty()) tile.hint = {.symbol = alias, .name = name};
      };
      if (!own.tile_class.empty()) tile.aliases.push_back(own.tile_class);
      for (const auto& [key, value] : own.properties)
        add_name(format_text("{}={}", key, value), value == "true" ? key : "");
      if (own.has_collision) add_name("collision", "collision");
      if (!own.terrain.empty()) add_name(own.terrain, own.terrain);
      if (!own.image.empty()) add_name(get_path_stem(own.image), get_path_stem(own.image));
    }
    if (source_.options.collects_hints) {
      const TiledTileSet& tiles = tile_set.tiles;
      const std::string image =
          directory_ + get_sibling_path(tiles.path, own.image.empty() ? tiles.image : own.image);
      const TileSheet sheet =
          own.image.empty() ? TileSheet{tiles.tile_width, tiles.tile_height, tiles.margin, tiles.spacing}
                            : TileSheet();
      tile_set.images.set_hint_color(image, sheet, own.image.empty() ? id : 0, source_, tile.hint);
    }
    return tile;
  }

  static void inherit_properties(MapProperties& properties, const MapProperties& defaults) {
    for (const auto& property : defaults) {
      if (!std::ranges::contains(properties, property.first, &MapProperties::value_type::first))
        properties.push_back(property);
    }
  }

  void apply_template(TiledObject& object, NamedTileSet*& tile_set) {
    const auto [entry, is_new] = templates_.try_emplace(object.template_path);
    if (is_new) {
      TiledTemplate parsed =
          parse_external_file(object.template_path, parse_tx_template, parse_tiled_json_template);
      entry->second.object = std::move(parsed.object);
      if (parsed.tile_set) {
        parsed.tile_set->path = get_sibling_path(object.template_path, parsed.tile_set->path);
        entry->second.tile_set = load_tile_set(std::move(*parsed.tile_set));
      }
    }
    const TiledObject& base = entry->second.object;
    if (!object.gid && base.gid && entry->second.tile_set)
      std::tie(object.gid, tile_set) = std::pair(base.gid, &*entry->second.tile_set);
    if (object.name.empty())
      object.name = base.name.empty() && base.object_class.empty() && !object.gid
                        ? get_path_stem(object.template_path)
                        : base.name;
    if (object.object_class.empty()) object.object_class = base.object_class;
    if (object.points.empty()) std::tie(object.shape, object.points) = std::pair(base.shape, base.points);
    for (const auto member : {&TiledObject::width, &TiledObject::height, &TiledObject::rotation}) {
      if (!(object.*member)) object.*member = base.*member;
    }
    object.is_ellipse |= base.is_ellipse;
    object.is_visible &= base.is_visible;
    inherit_properties(object.properties, base.properties);
  }

  /// Where in its rectangle a tile object's position is, from (0, 0) at the top left to (1, 1).
  static MapPoint get_anchor(std::string_view alignment) {
    if (alignment.empty() || alignment == "unspecified") return {0, 1};
    return {alignment.ends_with("left")    ? 0
            : alignment.ends_with("right") ? 1
                                           : 0.5,
            alignment.starts_with("top")      ? 0
            : alignment.starts_with("bottom") ? 1
                                              : 0.5};
  }

  static std::vector<MapPoint> get_outline(const TiledObject& object, MapPoint size, MapPoint anchor) {
    const MapPoint corner{object.position.x - anchor.x * size.x, object.position.y - anchor.y * size.y};
    if (object.shape == MapObject::Shape::rectangle && !object.is_ellipse)
      return {corner, {corner.x + size.x, corner.y + size.y}};
    std::vector<MapPoint> outline;
    outline.reserve(object.points.size());
    for (const MapPoint& point : object.points) outline.push_back({corner.x + point.x, corner.y + point.y});
    for (int index = 0; object.is_ellipse && index < kEllipsePointCount; ++index) {
      const double angle = 2 * std::numbers::pi * index / kEllipsePointCount;
      outline.push_back(
          {corner.x + size.x * (1 + std::cos(angle)) / 2, corner.y + size.y * (1 + std::sin(angle)) / 2});
    }
    return outline;
  }

  std::string directory_;
  Source& source_;
  UnpackLimit unpack_limit_;
  std::map<std::int64_t, NamedTileSet> tile_sets_;  ///< By their first id in this map.
  std::map<std::string, LoadedTemplate> templates_;
  TileSets numbering_;
};

TileChunk decode_chunk(const TiledChunk& chunk, UnpackLimit& unpack_limit) {
  check_level_size(std::max(chunk.width, 0), std::max(chunk.height, 0));
  const std::size_t cell_count = static_cast<std::size_t>(chunk.width) * chunk.height;
  unpack_limit.spend(cell_count * sizeof(std::uint32_t));
  Gids gids = chunk.decode(cell_count);
  if (gids.size() != cell_count)
    fail("it has {} tiles, expected {} x {}", gids.size(), chunk.width, chunk.height);
  for (std::uint32_t& gid : gids) gid &= kTileBits;
  return {chunk.x, chunk.y, chunk.width, std::move(gids)};
}

}  // namespace

Gids decode_base64_gids(std::string_view text, std::string_view compression, std::size_t count) {
  const std::string packed = decode_base64(text);
  if (compression.empty()) {
    Gids gids(packed.size() / sizeof(std::uint32_t));
    if (!gids.empty()) std::memcpy(gids.data(), packed.data(), gids.size() * sizeof(std::uint32_t));
    return gids;
  }
  if (compression != "zlib" && compression != "gzip" && compression != "zstd") {
    fail("the compression '{}' is not known; Tiled has gzip, zlib and zstd", compression);
  }
  Gids gids(count);
  const std::size_t size = count * sizeof(std::uint32_t);
  const bool is_exact = compression == "zstd"
                            ? ZSTD_decompress(gids.data(), size, packed.data(), packed.size()) == size
                            : inflate_exactly(packed, gids.data(), size);
  if (!is_exact) fail("its {} data is damaged, or does not unpack to {} tiles", compression, count);
  return gids;
}

MapLayer make_child_layer(const MapLayer& parent, std::string name, bool is_visible, MapPoint offset) {
  MapLayer layer{.name = std::move(name),
                 .groups = parent.groups,
                 .is_visible = is_visible && parent.is_visible,
                 .offset = {parent.offset.x + offset.x, parent.offset.y + offset.y}};
  if (!parent.name.empty()) layer.groups.push_back(parent.name);
  return layer;
}

std::string get_main_terrain(const std::vector<double>& terrain_numbers,
                             const std::vector<std::string>& names) {
  std::string terrain;
  std::ptrdiff_t max_count = 0;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::ptrdiff_t count = std::ranges::count(terrain_numbers, index + 1.0);
    if (count > 0 && count >= max_count) std::tie(terrain, max_count) = std::pair(names[index], count);
  }
  return terrain;
}

EditorMap make_editor_map(TiledMap map, const std::string& directory, Source& source) {
  const auto catalog = std::make_shared<TiledCatalog>(std::move(map.tile_sets), directory, source);
  const MapPoint cell_size = map.cell_size.x > 0 && map.cell_size.y > 0 ? map.cell_size : MapPoint{1, 1};
  // Isometric objects measure both axes in tile heights, and a layer's offset is a shift on the screen.
  const bool is_isometric = map.orientation == "isometric";
  const MapPoint scale{is_isometric ? cell_size.x / cell_size.y : 1, 1};
  EditorMap result{.is_staggered = map.orientation == "hexagonal" || map.orientation == "staggered",
                   .has_numeric_symbols = catalog->has_numeric_symbols()};
  for (TiledLayer& tiled : map.layers) {
    if (!map.is_infinite && !tiled.chunks.empty() && map.size.x <= 0)
      map.size = {1.0 * tiled.chunks[0].width, 1.0 * tiled.chunks[0].height};
    MapLayer& layer = result.layers.emplace_back(std::move(tiled.layer));
    layer.cell_size = cell_size;
    if (is_isometric) layer.offset = {};
    layer.describe_tile = [catalog](std::uint32_t gid) { return catalog->describe_tile(gid); };
    layer.load_content = [=, chunks = std::move(tiled.chunks),
                          objects = std::move(tiled.objects)](UnpackLimit& unpack_limit) {
      LayerContent content;
      for (const TiledChunk& chunk : chunks) content.chunks.push_back(decode_chunk(chunk, unpack_limit));
      for (const TiledObject& object : objects) {
        if (auto placed =
                catalog->make_object(object, scale, is_isometric ? std::optional(cell_size.y) : std::nullopt))
          content.objects.push_back(std::move(*placed));
      }
      return content;
    };
  }
  if (!map.is_infinite) result.size = MapPoint{map.size.x * cell_size.x, map.size.y * cell_size.y};
  return result;
}

}  // namespace levelscope::io
