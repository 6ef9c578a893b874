#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {

using Paths = std::vector<std::filesystem::path>;

struct ReadOptions {
  /// Names of built-in games or paths of game files. None: the game is inferred. One: it is every set's.
  /// As many as there are paths: each path has its own. "SET=GAME" is for the set or path of that name.
  std::vector<std::string> games;
  /// Games that `games` may name besides, before any built-in one of the same name.
  std::vector<GamePtr> own_games;
  /// The layers of an editor map, or the arrays or fields of a .npz, JSON or CSV file, by name or by number
  /// from 1. Several are stacked, later ones on top; "all" stacks a map's visible layers.
  std::vector<std::string> layers;
  int tile_size = 0;       ///< Pixels along a tile of an image. 0: found from the images of each set.
  bool transpose = false;  ///< Swaps rows and columns, before any cutting.
  std::string rooms;       ///< "ROWSxCOLUMNS": cuts each level into rooms and leaves out those that are void.
  std::string window;      ///< "ROWSxCOLUMNS", or "COLUMNS" at full height: cuts into sliding windows.
  int stride = 1;          ///< Cells from one window to the next.
  /// Continues without malformed samples and unreadable files, which are named in notes and recorded in
  /// LevelSet::malformed_samples.
  bool skip_bad = false;
  bool strict = false;      ///< A sample that needs a repair, such as padding or dropping text, is malformed.
  bool join_world = false;  ///< Lays out the levels of each LDtk or Tiled world as one level.
};

Parameters list_parameters(ReadOptions& options);

/// A built-in game by name, or a game file by path.
GamePtr load_game(std::string_view name_or_path);

/// Reads files and directories into sets, ordered by name, and notes the inferred game and any symbols that
/// it lacks.
Corpus read_levels(const Paths& paths, const ReadOptions& options = {}, const Context& context = {});

/// Reads levels and the reference that they are held against, so that one inference settles the game of both.
struct CorpusAndReference {
  Corpus corpus;
  Corpus reference;  ///< Without sets if no path was given.
};
CorpusAndReference read_with_reference(const Paths& paths, const Paths& reference,
                                       const ReadOptions& options = {}, const Context& context = {});

/// The text of a level file that is held in memory.
struct LevelText {
  std::string name;
  std::string text;
};
/// A set that is held in memory. Its levels keep their order. For arrays, see make_levels_from_array.
struct MemorySet {
  std::string name;
  std::vector<std::variant<LevelText, Level>> levels;
  GamePtr game;  ///< The game that it was read as before, if any. ReadOptions::games comes first.
};
using LevelSource = std::variant<std::filesystem::path, MemorySet>;

/// As read_with_reference, with the same inference and notes, for any mix of paths and sets in memory.
/// Sets in memory keep their order, and come before those on disk.
CorpusAndReference read_sources(std::vector<LevelSource> sources, std::vector<LevelSource> reference = {},
                                const ReadOptions& options = {}, const Context& context = {});

/// The same levels as read_levels, in the same order, but a batch at a time and in bounded memory.
/// A set may be spread over several batches; its malformed samples are in the first.
/// `games` are those of the whole input, the same on every call.
void stream_levels(const Paths& paths, const ReadOptions& options, const Context& context,
                   const std::function<void(const Corpus& batch, const std::vector<GamePtr>& games)>& use);

/// A row per format that is read: `format, endings, written, description`.
Table make_formats_table();

/// Throws Error if writing `output` would replace one of the inputs, or a level inside one of them.
void refuse_to_replace_input(const std::filesystem::path& output, const Paths& inputs);

}  // namespace levelscope
