#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/core/file_error.hpp"
#include "levelscope/core/level.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/system/byte_stream.hpp"

namespace levelscope::io {

/// One sample as its file has it, before its game is resolved.
struct RawLevel {
  Level level;
  /// Why the sample is malformed; then `level` has only a name and fields. Empty for a level.
  std::string problem;
  /// For text, the line of the top row; for a malformed sample, the line of the problem; else 0.
  std::size_t first_line = 0;
  /// Ascending indices of the cells after the ends of rows of text. They hold spaces until fill_short_rows.
  std::vector<std::uint32_t> filler_cells;
  bool has_spaces = false;  ///< Whether the text uses the space as a tile.
  /// For an image, the pixels along a tile if the image is judged alone; else 0.
  int tile_size = 0;
  /// How often each symbol occurs, if the reader computed that; else empty.
  std::vector<std::size_t> counts;

  [[nodiscard]] bool is_malformed() const { return !problem.empty(); }
};
using Emit = std::function<void(RawLevel&&)>;

/// The keys of Tiled's tile sets by the global id of their first tile.
using TileSets = std::map<std::int64_t, std::string>;

struct ParseOptions {
  std::vector<std::string> layers;
  int tile_size = 0;
  GamePtr game;  ///< Null while the game is yet to be inferred.
  bool is_strict = false;
  bool joins_world = false;
  bool collects_hints = false;  ///< If true, map readers fill FileDiagnostics::tile_hints.
  TileSets tile_numbering;      ///< If not empty, it replaces each Tiled map's own.

  /// The game, if it is known and lists tiles.
  [[nodiscard]] const Game* find_game_with_tiles() const {
    return game && !game->kinds.empty() ? game.get() : nullptr;
  }
};

/// What an editor's project says of a tile, for `draft`.
struct TileHint {
  enum class Origin {
    blank,       ///< The symbol of a cell without a tile.
    base_layer,  ///< The layer that `generic` reads.
    overlay,     ///< Any other layer of tiles.
    object,
    hidden_layer,
  };
  Symbol symbol;
  std::string name;           ///< Empty if the project has none for the tile.
  std::string color;          ///< "#rrggbb", or empty.
  std::string color_name;     ///< Of most pixels of the tile's image, such as "blue".
  Roles roles = 0;            ///< Those that the project declares, as by a collision shape.
  bool is_value = false;      ///< True in a layer of values such as an IntGrid, where most are collisions.
  bool covers_water = false;  ///< Whether it lies on a blue tile of the base layer somewhere.
  Origin origin = Origin::base_layer;
  std::string layer;
  std::size_t count = 0;  ///< Of cells, or of objects.
};

/// What a reader says of a file besides its levels.
struct FileDiagnostics {
  /// On how the file was read. Equal texts of several files become one note.
  std::set<std::string> texts;
  std::size_t dropped_line_count = 0;
  std::vector<TileSets> tile_sets;  ///< Of each Tiled map.
  std::vector<TileHint> tile_hints;
  std::vector<std::string> world_members;  ///< The paths of a Tiled world's maps, from the world's directory.
  std::string_view game;                   ///< The built-in game that the format is made for, if any.
  bool is_map = false;                     ///< Whether the result depends on ParseOptions::game.
  bool has_editor_ids = false;  ///< Whether symbols are an editor's ids, which no built-in game has.
  bool is_world = false;
};

/// One file as a reader sees it.
struct Source {
  ByteStream& bytes;
  const ParseOptions& options;
  /// Takes each sample, in the file's order and without a name.
  Emit emit;
  /// Opens a regular file by its relative path from this one's directory. Throws Error if there is none, or
  /// if the path leaves that directory's tree and not `may_leave_tree`.
  std::function<ByteStream(std::string_view path, bool may_leave_tree)> open_relative =
      [](std::string_view path, bool) -> ByteStream { fail("'{}' cannot be reached from here", path); };
  /// The names of the files in this one's directory.
  std::function<std::vector<std::string>()> list_siblings = [] { return std::vector<std::string>(); };
  std::string_view file_name;
  bool is_given_directly = false;  ///< False for a file that was found in a directory.
  FileDiagnostics diagnostics;

  void add_diagnostic(std::string text) { diagnostics.texts.insert(std::move(text)); }
  /// Notes a change to the input. Throws LineError if the options are strict.
  void record_repair(std::size_t line, std::string text) {
    if (options.is_strict) fail_at(line, "`strict=` refuses the repair: {}", text);
    add_diagnostic(std::move(text));
  }
};

/// Emits at least one sample, or throws NotALevel or another Error.
using Reader = void (*)(Source&);

/// Any text: it tells the formats of text apart by their content.
void read_text(Source& source);
/// For a file whose name does not say what it is. Throws NotALevel if it is binary.
void read_unknown_file(Source& source);
void read_sokoban(Source& source);
void read_moving_ai(Source& source);
void read_horn(Source& source);
void read_csv(Source& source);
void read_json(Source& source);
void read_npy(Source& source);
void read_npz(Source& source);
/// A Tiled map or a Sokoban collection.
void read_xml(Source& source);
void read_tiled_world(Source& source);
void read_godot_scene(Source& source);
void read_image(Source& source);

bool looks_like_moving_ai(std::string_view head);
bool looks_like_horn(std::string_view head);
bool looks_like_json(std::string_view head);

/// What a file's name says about it.
struct FileKind {
  Reader reader = nullptr;  ///< Null if the file is not read.
  std::string_view other;   ///< What it is instead: "a web page".
  bool is_archive = false;
  /// True for an extension that no format has, and for Markdown: in a directory, such files are read only if
  /// no others hold levels.
  bool is_secondary = false;
};
FileKind get_file_kind(std::string_view file_name);

/// Whether the name is usual for notes or a legend, such as README.txt.
bool is_named_like_notes(std::string_view file_name);

/// The name without its extension, of which ".tar.gz" is one.
std::string_view get_file_stem(std::string_view file_name);

}  // namespace levelscope::io
