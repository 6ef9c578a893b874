#include "io/maps/editor_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "io/formats/grid_builder.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

constexpr std::int8_t kBase64Skipped = -1;
constexpr std::int8_t kBase64Invalid = -2;
constexpr std::array<std::int8_t, 256> kBase64Values = [] {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::int8_t, 256> values{};
  values.fill(kBase64Invalid);
  for (std::size_t digit = 0; digit < kDigits.size(); ++digit)
    values[kDigits[digit]] = static_cast<std::int8_t>(digit);
  for (const char skipped : {' ', '\t', '\r', '\n', '='}) values[skipped] = kBase64Skipped;
  return values;
}();

/// Whether a value tells kinds of one class apart, as an enumeration or a flag does.
bool is_variant_value(std::string_view value) {
  return !value.empty() && value.size() <= 24 && value != "false" && !parse_number(value) &&
         value.find_first_of(" \n#/.-") == std::string_view::npos;
}

/// Between rooms: the game's void tile, or else a wall.
Symbol get_void_symbol(const Game* game) {
  if (game == nullptr) return "void";
  for (const Roles role : {role::kVoid, role::kSolid}) {
    for (const TileKind& kind : game->kinds) {
      if ((kind.roles & role) != 0 && !kind.symbols.empty()) return kind.symbols.front();
    }
  }
  return "void";
}

}  // namespace

std::string decode_base64(std::string_view text) {
  std::string bytes(text.size() / 4 * 3 + 2, '\0');
  char* out = bytes.data();
  std::uint32_t bits = 0;
  int held = 0;
  for (const char digit : text) {
    const std::int8_t value = kBase64Values[static_cast<unsigned char>(digit)];
    if (value == kBase64Invalid) fail("its data is not base64");
    if (value == kBase64Skipped) continue;
    bits = bits << 6 | value;
    held += 6;
    if (held >= 8) *out++ = static_cast<char>(bits >> (held -= 8));
  }
  bytes.resize(out - bytes.data());
  return bytes;
}

MapTile describe_object(std::string_view object_class, std::string_view name,
                        const MapProperties& properties) {
  MapTile tile{.symbol = Symbol(object_class.empty() ? name : object_class)};
  tile.hint = {.symbol = tile.symbol, .name = tile.symbol};
  for (const auto& [key, value] : properties) {
    if (key == "symbol" && !value.empty())
      return {.symbol = value, .is_editor_id = false, .hint = {.symbol = value, .name = tile.symbol}};
    for (const std::string_view owner : {name, object_class}) {
      if (!owner.empty()) tile.aliases.push_back(format_text("{}.{}={}", owner, key, value));
    }
    const bool is_list_item = std::ranges::count(properties, key, &MapProperties::value_type::first) > 1;
    if (tile.hint.symbol == tile.symbol && !tile.symbol.empty() && !is_list_item && is_variant_value(value)) {
      tile.hint.symbol = tile.aliases.back();
      tile.hint.name += ' ' + (value == "true" ? key : value);
    }
  }
  if (!name.empty()) tile.aliases.emplace_back(name);
  return tile;
}

void rotate_object(MapObject& object, MapPoint pivot, double degrees) {
  if (degrees == 0 || !std::isfinite(degrees)) return;
  if (object.shape == MapObject::Shape::rectangle) {
    const auto [low, high] = std::pair(object.points[0], object.points[1]);
    object.points = {low, {high.x, low.y}, high, {low.x, high.y}};
    object.shape = MapObject::Shape::polygon;
  }
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  // Rounded, so that a quarter turn keeps an edge on its grid line.
  const auto snap = [](double value) { return std::round(value * 1024) / 1024; };
  for (MapPoint& point : object.points) {
    const auto [x, y] = MapPoint{point.x - pivot.x, point.y - pivot.y};
    point = {snap(pivot.x + x * cosine - y * sine), snap(pivot.y + x * sine + y * cosine)};
  }
}

Level join_rooms(std::span<const PlacedLevel> rooms, const std::string& title, Source& source,
                 UnpackLimit& unpack_limit) {
  const MapPoint cell_size = rooms.front().cell_size;
  const auto get_corner = [&](const PlacedLevel& room) {
    return MapPoint{std::round(room.origin.x / cell_size.x), std::round(room.origin.y / cell_size.y)};
  };
  MapPoint low = get_corner(rooms.front());
  MapPoint high = low;
  for (const PlacedLevel& room : rooms) {
    if (room.cell_size != cell_size)
      fail("its maps have cells of {} and of {} pixels, so `join_world=` cannot lay them out on one grid",
           cell_size.x, room.cell_size.x);
    const MapPoint corner = get_corner(room);
    if (!(std::abs(corner.x) + std::abs(corner.y) < 1e12)) fail("the position of a map is out of range");
    low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
    high = {std::max(high.x, corner.x + room.level.width), std::max(high.y, corner.y + room.level.height)};
  }
  const auto width = static_cast<std::size_t>(high.x - low.x);
  const auto height = static_cast<std::size_t>(high.y - low.y);
  check_level_size(width, height);
  unpack_limit.spend(width * height * sizeof(std::uint16_t));
  Palette palette;
  const std::uint16_t void_index = palette.of_symbol(get_void_symbol(source.options.find_game_with_tiles()));
  std::vector<std::uint16_t> cells(width * height, void_index);
  std::vector<bool> is_covered(cells.size());
  bool has_overlap = false;
  for (const PlacedLevel& room : rooms) {
    std::vector<std::uint16_t> indices;
    indices.reserve(room.level.symbols.size());
    for (const Symbol& symbol : room.level.symbols) indices.push_back(palette.of_symbol(symbol));
    const MapPoint corner = get_corner(room);
    for (int row = 0; row < room.level.height; ++row) {
      auto cell = static_cast<std::size_t>((corner.y - low.y + row) * width + corner.x - low.x);
      for (int column = 0; column < room.level.width; ++column, ++cell) {
        has_overlap |= is_covered[cell];
        is_covered[cell] = true;
        cells[cell] = indices[room.level.cells[room.level.index(column, row)]];
      }
    }
  }
  if (has_overlap) source.record_repair(1, "maps of the world overlap; the later one covers the earlier");
  source.diagnostics.is_world = true;
  Level level = palette.finish(width, std::move(cells));
  level.is_staggered =
      std::ranges::any_of(rooms, [](const PlacedLevel& room) { return room.level.is_staggered; });
  if (!title.empty()) level.fields.push_back({"title", title});
  return level;
}

}  // namespace levelscope::io
