#pragma once

#include <span>

#include "levelscope/io/write_levels.hpp"

namespace levelscope::io {

/// Whether each of the level's symbols is one character.
bool fits_in_text(const Level& level);

/// Writes one file that holds these levels, whole or not at all. Throws Error if the format cannot hold them.
void write_level_file(const std::filesystem::path& path, std::span<const Level* const> levels,
                      const Game& game, LevelFormat format);

}  // namespace levelscope::io
