// The layers of an editor's map to one grid.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "io/formats/grid_builder.hpp"
#include "io/maps/editor_map.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

using LayerKind = MapLayer::Kind;

/// The player, a key or a reward is one thing, however large its sprite.
constexpr Roles kSingleCellRoles = role::kStart | role::kKey | role::kReward;

/// In place of the palette index of a tile that is not painted.
constexpr int kSkipped = -1;

/// Cells from (left, top) up to but not including (right, bottom).
struct CellBox {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t right = 0;
  std::int64_t bottom = 0;
};

std::int64_t floor_to_cell(double position) {
  return std::isnan(position) ? 0 : static_cast<std::int64_t>(std::floor(std::clamp(position, -1e12, 1e12)));
}

/// The cells whose centres lie in [start, end), or else the cell of its middle.
std::pair<std::int64_t, std::int64_t> get_covered_range(double start, double end) {
  const std::int64_t first = -floor_to_cell(0.5 - start);
  const std::int64_t last = -floor_to_cell(0.5 - end);
  const std::int64_t middle = floor_to_cell((start + end) / 2);
  return first < last ? std::pair(first, last) : std::pair(middle, middle + 1);
}

bool is_inside_polygon(MapPoint point, std::span<const MapPoint> polygon) {
  bool is_inside = false;
  MapPoint previous = polygon.back();
  for (const MapPoint& next : polygon) {
    if ((previous.y > point.y) != (next.y > point.y))
      is_inside ^=
          point.x < previous.x + (point.y - previous.y) / (next.y - previous.y) * (next.x - previous.x);
    previous = next;
  }
  return is_inside;
}

class MapComposer {
 public:
  MapComposer(const EditorMap& map, Source& source, UnpackLimit& unpack_limit)
      : map_(map),
        source_(source),
        unpack_limit_(unpack_limit),
        game_(source.options.find_game_with_tiles()) {}

  PlacedLevel compose() {
    const LayerChoice choice = choose_map_layers(map_, source_);
    std::tie(plain_, anchor_) = std::pair(choice.plain, choice.anchor);
    for (const MapLayer* layer : choice.layers)
      prefix_errors_with_file(format_text("layer '{}'", layer->name), [&] { load_layer(*layer); });
    choose_painted_tiles();
    origin_ = anchor_->offset;
    cell_size_ = anchor_->cell_size;
    for (const LoadedLayer& loaded : layers_) {
      if (loaded.layer->kind == LayerKind::values &&
          (game_ == nullptr || has_symbols_of(*loaded.layer) || loaded.has_known_tiles))
        cell_size_ = {std::min(cell_size_.x, loaded.layer->cell_size.x),
                      std::min(cell_size_.y, loaded.layer->cell_size.y)};
    }
    box_ = get_level_box();
    const std::size_t width = box_.right - box_.left;
    check_level_size(width, box_.bottom - box_.top);
    unpack_limit_.spend(width * (box_.bottom - box_.top) * sizeof(std::uint16_t));
    Level level = paint_level(width);
    if (source_.options.collects_hints) collect_hints(level);
    level.is_staggered = map_.is_staggered;
    if (map_.is_staggered)
      source_.add_diagnostic(
          "the map is hexagonal or staggered, so it gets no verdict, and metrics see a square grid");
    if (!map_.title.empty()) level.fields.push_back({"title", map_.title});
    source_.diagnostics.is_map = true;
    return {std::move(level),
            {origin_.x + box_.left * cell_size_.x, origin_.y + box_.top * cell_size_.y},
            cell_size_};
  }

 private:
  struct TileUse {
    Symbol symbol;
    TileHint hint;
    bool is_known = false;
    bool is_editor_id = true;
    bool is_painted = true;
  };
  struct LoadedLayer {
    const MapLayer* layer;
    LayerContent content;        ///< The ids of its chunks are indices into `tiles`, from 1.
    std::vector<TileUse> tiles;  ///< Those of the chunks, then one for each object.
    bool has_known_tiles = false;
  };

  [[nodiscard]] bool has_symbols_of(const MapLayer& layer) const {
    return std::ranges::any_of(game_->kinds, [&](const TileKind& kind) {
      return std::ranges::any_of(kind.symbols,
                                 [&](const Symbol& symbol) { return symbol.starts_with(layer.name + ':'); });
    });
  }

  [[nodiscard]] TileUse resolve_tile(MapTile tile, const MapLayer& layer) const {
    const Symbol wildcard = layer.name + ":*";
    if (layer.has_own_ids) std::erase(tile.aliases, tile.symbol);
    if (layer.has_own_ids) tile.aliases.insert(tile.aliases.begin(), layer.name + ':' + tile.symbol);
    if (layer.has_own_ids && &layer != plain_) tile.symbol = tile.aliases.front();
    if (tile.symbol.empty()) tile.symbol = wildcard;
    if (tile.hint.symbol.empty()) tile.hint.symbol = tile.symbol;
    // An id is more specific than any name, and a class less.
    tile.aliases.insert(layer.has_own_ids ? tile.aliases.begin() : tile.aliases.end(), tile.symbol);
    tile.aliases.push_back(wildcard);
    for (const Symbol& alias : game_ != nullptr ? tile.aliases : Texts()) {
      if (game_->find_kind(alias)) return {alias, std::move(tile.hint), true, tile.is_editor_id};
    }
    return {tile.symbol, std::move(tile.hint), false, tile.is_editor_id};
  }

  void load_layer(const MapLayer& layer) {
    if (!(layer.cell_size.x > 0 && layer.cell_size.y > 0)) fail("its cell size must be above 0");
    LoadedLayer& loaded = layers_.emplace_back(&layer, layer.load_content(unpack_limit_));
    std::vector<std::uint32_t> by_small_id(4096);
    std::unordered_map<std::uint32_t, std::uint32_t> by_large_id;
    for (TileChunk& chunk : loaded.content.chunks) {
      for (std::uint32_t& id : chunk.ids) {
        if (id == 0) continue;
        std::uint32_t& number = id < by_small_id.size() ? by_small_id[id] : by_large_id[id];
        if (number == 0) [[unlikely]] {
          if (loaded.tiles.size() == kMaxLevelSymbols)
            fail("it has more than the limit of 65,536 different tiles");
          loaded.tiles.push_back(resolve_tile(layer.describe_tile(id), layer));
          number = loaded.tiles.size();
        }
        id = number;
      }
    }
    for (MapObject& object : loaded.content.objects)
      loaded.tiles.push_back(resolve_tile(std::move(object.tile), layer));
    loaded.has_known_tiles = std::ranges::any_of(loaded.tiles, &TileUse::is_known);
  }

  /// Unknown objects, and layers of nothing but unknown tiles, are decoration. Other unknown tiles are kept
  /// where nothing known is, so that they are reported and put a verdict in doubt.
  void choose_painted_tiles() {
    const bool has_known_layer = std::ranges::any_of(layers_, [](const LoadedLayer& loaded) {
      return loaded.has_known_tiles && loaded.layer->kind != LayerKind::objects;
    });
    for (LoadedLayer& loaded : layers_) {
      const bool is_base = loaded.layer == plain_ && plain_->kind != LayerKind::objects &&
                           (!has_known_layer || plain_->kind == LayerKind::values);
      const bool keeps_unknown =
          game_ == nullptr || is_base || (loaded.has_known_tiles && loaded.layer->kind != LayerKind::objects);
      std::set<Symbol> unknown;
      for (TileUse& tile : loaded.tiles) {
        tile.is_painted = tile.is_known || keeps_unknown;
        source_.diagnostics.has_editor_ids |= tile.is_editor_id;
        if (!tile.is_known && game_ != nullptr && !is_base) unknown.insert(tile.symbol);
      }
      if (unknown.empty()) continue;
      const std::string subject =
          loaded.layer->kind == LayerKind::objects
              ? format_text("the objects {:.200}", join({unknown.begin(), unknown.end()}))
          : loaded.has_known_tiles ? "some tiles"
                                   : "the tiles";
      source_.add_diagnostic(format_text("{} lacks {} of the layer '{}', which are read as decoration",
                                         game_->name, subject, loaded.layer->name));
    }
  }

  [[nodiscard]] MapPoint to_cells(const MapLayer& layer, MapPoint point) const {
    return {(point.x + layer.offset.x - origin_.x) / cell_size_.x,
            (point.y + layer.offset.y - origin_.y) / cell_size_.y};
  }

  static CellBox get_covered_box(MapPoint low, MapPoint high) {
    const auto [left, right] = get_covered_range(low.x, high.x);
    const auto [top, bottom] = get_covered_range(low.y, high.y);
    return {left, top, right, bottom};
  }

  [[nodiscard]] CellBox get_tile_box(const MapLayer& layer, std::int64_t column, std::int64_t row) const {
    const MapPoint size = layer.cell_size;
    return get_covered_box(to_cells(layer, {column * size.x, row * size.y}),
                           to_cells(layer, {(column + 1) * size.x, (row + 1) * size.y}));
  }

  /// Calls `paint` with a box and an index into the layer's `tiles`, for each tile.
  template <typename Paint>
  void visit_tiles(const LoadedLayer& loaded, Paint paint) const {
    for (const TileChunk& chunk : loaded.content.chunks) {
      for (std::int64_t index = 0; index < std::ssize(chunk.ids); ++index) {
        if (chunk.ids[index] != 0)
          paint(get_tile_box(*loaded.layer, chunk.column + index % chunk.width,
                             chunk.row + index / chunk.width),
                chunk.ids[index] - 1);
      }
    }
  }

  template <typename Paint>
  void visit_object(const MapObject& object, const MapLayer& layer, bool is_single_cell, Paint paint) const {
    std::vector<MapPoint> points;
    points.reserve(object.points.size());
    for (const MapPoint& point : object.points) points.push_back(to_cells(layer, point));
    const auto [left, right] = std::ranges::minmax(points, {}, &MapPoint::x);
    const auto [top, bottom] = std::ranges::minmax(points, {}, &MapPoint::y);
    // Seen from the side, a point on the ground belongs to the cell above it.
    const bool is_side_view = game_ != nullptr && game_->view == View::side;
    const double lift = is_side_view && top.y == bottom.y && left.x == right.x ? 1e-6 : 0;
    const CellBox box = get_covered_box({left.x, top.y - lift}, {right.x, bottom.y - lift});
    const auto paint_cell = [&](std::int64_t column, std::int64_t row) {
      paint(CellBox{column, row, column + 1, row + 1});
    };
    if (is_single_cell)
      return paint_cell(floor_to_cell((left.x + right.x) / 2),
                        is_side_view ? box.bottom - 1 : floor_to_cell((top.y + bottom.y) / 2));
    if (object.shape == MapObject::Shape::rectangle || box.right - box.left == 1 || box.bottom - box.top == 1)
      return paint(box);
    check_level_size(box.right - box.left, box.bottom - box.top);
    if (object.shape == MapObject::Shape::line) {
      const std::int64_t step_count = 2 * (box.right - box.left + box.bottom - box.top);
      unpack_limit_.spend(step_count * points.size());
      for (std::size_t index = 1; index < points.size(); ++index) {
        for (std::int64_t step = 0; step <= step_count; ++step) {
          const double share = static_cast<double>(step) / step_count;
          paint_cell(floor_to_cell(std::lerp(points[index - 1].x, points[index].x, share)),
                     floor_to_cell(std::lerp(points[index - 1].y, points[index].y, share)));
        }
      }
      return;
    }
    unpack_limit_.spend((box.right - box.left) * (box.bottom - box.top) * points.size());
    for (std::int64_t row = box.top; row < box.bottom; ++row) {
      for (std::int64_t column = box.left; column < box.right; ++column) {
        if (is_inside_polygon({column + 0.5, row + 0.5}, points)) paint_cell(column, row);
      }
    }
  }

  /// Objects of one cell come last, so that an enemy's rectangle does not hide a key.
  template <typename Paint>
  void visit_layer(const LoadedLayer& loaded, Paint paint) const {
    visit_tiles(loaded, paint);
    const std::vector<MapObject>& objects = loaded.content.objects;
    for (const bool is_single_cell : {false, true}) {
      for (std::size_t index = 0, tile = loaded.tiles.size() - objects.size(); index < objects.size();
           ++index, ++tile) {
        const Roles roles = game_ != nullptr ? game_->get_roles(loaded.tiles[tile].symbol) : 0;
        if (!loaded.tiles[tile].is_painted ||
            is_single_cell != ((roles & kSingleCellRoles) != 0 && (roles & role::kSolid) == 0))
          continue;
        visit_object(objects[index], *loaded.layer, is_single_cell,
                     [&](const CellBox& box) { paint(box, tile); });
      }
    }
  }

  [[nodiscard]] CellBox get_level_box() const {
    if (map_.size)
      return {0, 0, std::max<std::int64_t>(-floor_to_cell(-map_.size->x / cell_size_.x), 0),
              std::max<std::int64_t>(-floor_to_cell(-map_.size->y / cell_size_.y), 0)};
    std::optional<CellBox> whole;
    for (const LoadedLayer& loaded : layers_) {
      visit_layer(loaded, [&](const CellBox& box, std::size_t tile) {
        if (!loaded.tiles[tile].is_painted ||
            (source_.options.collects_hints && loaded.layer->kind == LayerKind::objects && whole))
          return;
        whole = !whole ? box
                       : CellBox{std::min(whole->left, box.left), std::min(whole->top, box.top),
                                 std::max(whole->right, box.right), std::max(whole->bottom, box.bottom)};
      });
    }
    if (!whole) fail("the layer '{}' has no tiles; pick another with `layer=`", plain_->name);
    return *whole;
  }

  /// The editor's own id of a cell without a tile, unless the game lacks that or some tile is spelled so.
  [[nodiscard]] Symbol get_blank_symbol() const {
    const Symbol& blank = anchor_->blank;
    if (game_ == nullptr) return map_.has_numeric_symbols ? "-1" : blank;
    if (game_->find_kind(blank) &&
        (!map_.has_numeric_symbols || (game_->get_roles(blank) & (role::kEmpty | role::kVoid)) != 0))
      return blank;
    for (const TileKind& kind : game_->kinds) {
      if (kind.roles == role::kEmpty && !kind.symbols.empty()) return kind.symbols.front();
    }
    return game_->find_kind(blank) ? "none" : blank;
  }

  /// For a layer of tiles that has the level's grid.
  void copy_chunks(const LoadedLayer& loaded, const std::vector<int>& indices,
                   std::vector<std::uint16_t>& cells) const {
    const CellBox shift = get_tile_box(*loaded.layer, 0, 0);
    const std::int64_t width = box_.right - box_.left;
    for (const TileChunk& chunk : loaded.content.chunks) {
      const std::int64_t left = chunk.column + shift.left - box_.left;
      const std::int64_t top = chunk.row + shift.top - box_.top;
      const std::int64_t row_end =
          std::min(std::ssize(chunk.ids) / chunk.width, box_.bottom - box_.top - top);
      const std::int64_t column_end = std::min(chunk.width, width - left);
      for (std::int64_t row = std::max<std::int64_t>(-top, 0); row < row_end; ++row) {
        for (std::int64_t column = std::max<std::int64_t>(-left, 0); column < column_end; ++column) {
          const std::uint32_t id = chunk.ids[row * chunk.width + column];
          if (id != 0 && indices[id - 1] != kSkipped)
            cells[(top + row) * width + left + column] = indices[id - 1];
        }
      }
    }
  }

  Level paint_level(std::size_t width) {
    Palette palette;
    std::vector<std::uint16_t> cells(width * (box_.bottom - box_.top), palette.of_symbol(get_blank_symbol()));
    for (const bool is_known : {false, true}) {
      for (const LoadedLayer& loaded : layers_) {
        std::vector<int> indices;
        indices.reserve(loaded.tiles.size());
        for (const TileUse& tile : loaded.tiles)
          indices.push_back(tile.is_painted && tile.is_known == is_known ? palette.of_symbol(tile.symbol)
                                                                         : kSkipped);
        if (std::ranges::count(indices, kSkipped) == std::ssize(indices)) continue;
        if (loaded.layer->cell_size == cell_size_ && loaded.content.objects.empty()) {
          copy_chunks(loaded, indices, cells);
          continue;
        }
        visit_layer(loaded, [&, whole = box_](const CellBox& box, std::size_t tile) {
          const std::int64_t left = std::max(box.left, whole.left);
          const std::int64_t right = std::min(box.right, whole.right);
          const std::int64_t top = std::max(box.top, whole.top);
          const std::int64_t bottom = std::min(box.bottom, whole.bottom);
          if (indices[tile] == kSkipped || left >= right || top >= bottom) return;
          std::uint16_t* first = &cells[(top - whole.top) * width + (left - whole.left)];
          unpack_limit_.spend((right - left) * (bottom - top));
          for (std::int64_t row = 0; row < bottom - top; ++row)
            std::fill_n(first + row * width, right - left, indices[tile]);
        });
      }
    }
    return palette.finish(width, std::move(cells));
  }

  void collect_hints(const Level& level) {
    using Origin = TileHint::Origin;
    std::vector<TileHint>& hints = source_.diagnostics.tile_hints;
    hints.push_back(
        {.symbol = level.symbols.front(), .origin = Origin::blank, .count = count_symbols(level).front()});
    std::set<std::pair<std::int64_t, std::int64_t>> water;
    for (LoadedLayer& loaded : layers_) {
      visit_tiles(loaded, [&](const CellBox& box, std::size_t tile) {
        TileHint& hint = loaded.tiles[tile].hint;
        ++hint.count;
        if (loaded.layer == plain_ && hint.color_name == "blue") water.emplace(box.left, box.top);
        if (loaded.layer != plain_ && water.contains({box.left, box.top})) hint.covers_water = true;
      });
      const bool has_objects = loaded.layer->kind == LayerKind::objects;
      for (TileUse& tile : loaded.tiles) {
        tile.hint.count += has_objects ? 1 : 0;
        // Which of several named layers has ids without a prefix depends on how they are named.
        if (loaded.layer == plain_ && plain_->has_own_ids && source_.options.layers.size() > 1 &&
            tile.hint.symbol == tile.symbol)
          tile.hint.symbol = plain_->name + ':' + tile.symbol;
        tile.hint.layer = loaded.layer->name;
        tile.hint.is_value = loaded.layer->kind == LayerKind::values;
        tile.hint.origin = has_objects              ? Origin::object
                           : loaded.layer == plain_ ? Origin::base_layer
                                                    : Origin::overlay;
        hints.push_back(std::move(tile.hint));
      }
    }
  }

  const EditorMap& map_;
  Source& source_;
  UnpackLimit& unpack_limit_;
  const Game* game_;
  const MapLayer* plain_ = nullptr;
  const MapLayer* anchor_ = nullptr;
  std::vector<LoadedLayer> layers_;
  MapPoint origin_;
  MapPoint cell_size_;
  CellBox box_;
};

}  // namespace

PlacedLevel compose_map(const EditorMap& map, Source& source, UnpackLimit& unpack_limit) {
  return MapComposer(map, source, unpack_limit).compose();
}

}  // namespace levelscope::io
