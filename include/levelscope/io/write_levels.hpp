#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope {

enum class LevelFormat { text, json, npy, tmx };

/// The format called "text", "json", "npy" or "tmx". Throws an Error that lists them.
LevelFormat parse_level_format(std::string_view name);

/// Writes a file per level, named after it, into a directory that is made if need be. Only once all are
/// written do they replace files of the same names and the `superseded` ones. Without a format: text, or JSON
/// if some symbol has several characters.
void write_levels(const LevelSet& set, const std::filesystem::path& directory,
                  std::optional<LevelFormat> format = {}, const Paths& superseded = {},
                  const Context& context = {});

/// The levels in another alphabet of their game. Notes the tiles that it lacks, and what they became.
Corpus translate(Corpus corpus, const GamePtr& game, const Context& context = {});

struct WriteOptions {
  std::optional<LevelFormat> format;
  Paths inputs;          ///< No level of these is ever replaced.
  bool replace = false;  ///< Whether files in a directory may change.
};

/// Writes one file if `output` has the extension of a format, or is "-" for standard output. Else it is a
/// directory, with a directory inside for each set if there are several. Writes all or nothing.
void write_corpus(const Corpus& corpus, const std::filesystem::path& output, const WriteOptions& options = {},
                  const Context& context = {});

}  // namespace levelscope
