#include "io/maps/json_maps.hpp"

#include <algorithm>

#include "io/formats/grid_builder.hpp"
#include "io/maps/tiled.hpp"

namespace levelscope::io {

TileChunk read_json_chunk(JsonList cells, std::int64_t width, std::int64_t height, UnpackLimit& unpack_limit,
                          const std::function<std::uint32_t(Json)>& get_id) {
  check_level_size(std::max<std::int64_t>(width, 0), std::max<std::int64_t>(height, 0));
  TileChunk chunk{.width = width};
  chunk.ids.reserve(cells.size());
  for (const Json cell : cells) chunk.ids.push_back(get_id(cell));
  if (std::ssize(chunk.ids) != width * height)
    fail("it has {} values, expected {} x {}", chunk.ids.size(), width, height);
  unpack_limit.spend(chunk.ids.size());
  return chunk;
}

bool read_editor_json(Json root, Source& source) {
  if (!root.is_object()) return false;
  UnpackLimit unpack_limit;
  const auto emit = [&](const EditorMap& map) {
    source.emit({.level = compose_map(map, source, unpack_limit).level});
  };
  if (is_ogmo_level(root)) {
    emit(parse_ogmo_level(root));
  } else if (is_tiled_map(root)) {
    emit(make_editor_map(parse_tiled_json_map(root), "", source));
  } else if (is_ldtk(root)) {
    read_ldtk(root, source);
  } else if (is_rpg_maker_map(root)) {
    emit(parse_rpg_maker_map(root, source));
  } else if (read_text_field(root, "type") == "tileset" || find_field(root, "tilecount")) {
    throw NotALevel("a tile set");
  } else {
    return false;
  }
  return true;
}

}  // namespace levelscope::io
