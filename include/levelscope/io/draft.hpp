#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "levelscope/io/read_levels.hpp"

namespace levelscope {

/// The text of a game file with a tile for each symbol of the levels, and a [movement] table in comments.
/// Names, colours and roles come from the editor's project, or from a VGLC legend among or beside the paths.
std::string draft_game(std::vector<LevelSource> sources, std::string_view name, ReadOptions options = {},
                       const Context& context = {});

}  // namespace levelscope
