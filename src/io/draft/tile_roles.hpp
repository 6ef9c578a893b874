#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/game/game.hpp"

// The roles that names and legends suggest.
namespace levelscope::io {

/// In lower case, split at other characters than letters and at capitals: "KeyA" gives "key" and "a".
std::vector<std::string> split_name(std::string_view name);

/// The likeliest roles of a tile or a layer of this name; 0 if none of its words suggests any.
Roles guess_roles(std::string_view name, View view);

/// Whether a layer of this name is drawn for the eye alone.
bool is_decoration_name(std::string_view name);

struct LegendEntry {
  std::string name;
  Roles roles = 0;
};
using TileLegend = std::map<Symbol, LegendEntry>;

/// A legend of the Video Game Level Corpus: {"tiles": {"X": ["solid", "ground"]}}. Empty for any other file.
TileLegend read_vglc_legend(const std::filesystem::path& path);

}  // namespace levelscope::io
