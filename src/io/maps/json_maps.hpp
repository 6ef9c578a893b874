#pragma once

#include "io/json.hpp"
#include "io/maps/editor_map.hpp"

// The editors that save JSON.
namespace levelscope::io {

/// Emits the levels of an editor's file. Returns false if the value is none.
bool read_editor_json(Json root, Source& source);

bool is_tiled_map(Json root);
bool is_ldtk(Json root);
void read_ldtk(Json root, Source& source);
bool is_ogmo_level(Json root);
EditorMap parse_ogmo_level(Json root);
bool is_rpg_maker_map(Json root);
EditorMap parse_rpg_maker_map(Json root, Source& source);

/// Throws Error unless the list has `width` x `height` items. `get_id` gives 0 for a cell without a tile.
TileChunk read_json_chunk(JsonList cells, std::int64_t width, std::int64_t height, UnpackLimit& unpack_limit,
                          const std::function<std::uint32_t(Json)>& get_id);

}  // namespace levelscope::io
