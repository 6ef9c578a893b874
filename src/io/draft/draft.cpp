#include "levelscope/io/draft.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "io/draft/tile_roles.hpp"
#include "io/json_text.hpp"
#include "io/levels/corpus_loader.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

namespace fs = std::filesystem;
using HintOrigin = TileHint::Origin;

constexpr std::size_t kMaxDraftedTiles = 4096;

struct DraftTile {
  std::string name;
  std::vector<Symbol> symbols;
  Roles roles = 0;
  std::string color;
  std::size_t count = 0;
  std::string source;  ///< Where it occurs: "in 12 levels", "in the layer Walls".
  bool is_object = false;
  /// A tile without a role would hide the walls below it, so it is written as a comment.
  bool is_decoration = false;
  bool is_uncertain = false;
};

std::string format_toml_string(std::string_view text) {
  std::string quoted;
  append_json_text(quoted, text);
  return quoted;
}

std::string format_toml_list(const Texts& items) {
  return '[' + join(items | std::views::transform(format_toml_string) | std::ranges::to<Texts>()) + ']';
}

std::string format_symbols(const std::vector<Symbol>& symbols) {
  const auto is_id = [](const Symbol& symbol) {
    return symbol.size() < 10 && parse_number(symbol) &&
           format_text("{:.0f}", *parse_number(symbol)) == symbol && symbol.back() <= '9';
  };
  if (std::ranges::all_of(symbols, is_id)) return '[' + join(symbols) + ']';
  return symbols.size() == 1 && count_characters(symbols[0]) == 1 ? format_toml_string(symbols[0])
                                                                  : format_toml_list(symbols);
}

/// Removes the legends from the sources. Without one, it takes those in and above the directories of the
/// levels.
std::vector<TileLegend> take_legends(std::vector<LevelSource>& sources) {
  std::vector<TileLegend> legends;
  const auto add_legend = [&](const fs::path& path) {
    TileLegend legend = read_vglc_legend(path);
    return !legend.empty() && !legends.emplace_back(std::move(legend)).empty();
  };
  std::erase_if(sources, [&](const LevelSource& source) {
    return std::holds_alternative<fs::path>(source) && add_legend(std::get<fs::path>(source));
  });
  if (!legends.empty() || sources.empty() || !std::holds_alternative<fs::path>(sources.front()))
    return legends;
  std::error_code error;
  fs::path directory = fs::weakly_canonical(fs::absolute(std::get<fs::path>(sources.front())), error);
  if (!fs::is_directory(directory, error)) directory = directory.parent_path();
  for (const fs::path& searched : {directory, directory.parent_path()}) {
    std::set<fs::path> files;
    for (const auto& item : fs::directory_iterator(searched, error)) files.insert(item.path());
    for (const fs::path& file : files) add_legend(file);
  }
  return legends;
}

class GameDrafter {
 public:
  /// For levels without a project: a tile for each symbol, the most common first.
  void add_symbols(const std::map<Symbol, std::pair<std::size_t, std::size_t>>& counts,
                   const std::vector<TileLegend>& legends) {
    const auto count_matches = [&](const TileLegend& legend) {
      return std::ranges::count_if(counts, [&](const auto& entry) { return legend.contains(entry.first); });
    };
    const auto best = std::ranges::max_element(legends, {}, count_matches);
    TileLegend legend =
        best != legends.end() && 2 * count_matches(*best) > std::ssize(counts) ? *best : TileLegend();
    if (!legend.empty()) legend.try_emplace("-", "empty", role::kEmpty);
    if (counts.contains("{") && counts.contains("}"))
      legend.insert({{"{", {"start", role::kStart}}, {"}", {"goal", role::kGoal}}});
    std::vector<DraftTile> tiles;
    for (const auto& [symbol, count] : counts) {
      const LegendEntry entry = legend.contains(symbol) ? legend[symbol] : LegendEntry();
      tiles.push_back({.name = entry.name,
                       .symbols = {symbol},
                       .roles = entry.roles,
                       .count = count.first,
                       .source = "in " + format_count(count.second, "level")});
      if ((entry.roles & (role::kLadder | role::kPlatform | role::kPipe)) != 0 || entry.name == "ground")
        view_ = View::side;
    }
    std::ranges::stable_sort(tiles, std::greater(), &DraftTile::count);
    for (DraftTile& tile : tiles) {
      if (symbols_.insert(tile.symbols[0]).second) tiles_.push_back(std::move(tile));
    }
  }

  void add_hints(const std::vector<TileHint>& hints) {
    std::size_t blank_count = 0;
    std::size_t painted_count = 0;
    for (const TileHint& hint : hints) {
      const Roles roles = hint.roles | guess_roles(hint.name, View::top) | guess_roles(hint.layer, View::top);
      if ((roles & (role::kLadder | role::kPlatform)) != 0 ||
          to_lower_case(hint.layer + hint.name).contains("platform"))
        view_ = View::side;
      has_collision_shapes_ |= hint.name == "collision";
      blank_count += hint.origin == HintOrigin::blank ? hint.count : 0;
      painted_count += hint.origin == HintOrigin::base_layer ? hint.count : 0;
      has_values_ |= hint.is_value;
    }
    // Seen from above, tiles cover the ground; from the side, most cells are air.
    if (!has_values_ && blank_count > painted_count && painted_count > 0) view_ = View::side;
    for (const TileHint& hint : hints) add_hint(hint);
  }

  std::string format_game(std::string_view name, std::size_t level_count, const Texts& layers) {
    if (tiles_.size() > kMaxDraftedTiles)
      fail("the levels have {}, and a game has at most 4,096 tiles; use the game generic",
           format_count(tiles_.size(), "symbol"));
    std::ranges::stable_sort(
        tiles_, {}, [](const DraftTile& tile) { return std::pair(tile.is_decoration, tile.is_object); });
    make_names_unique();
    resolve_doors();
    std::string text = format_text(
        "# Drafted from {}. Check the names and roles of the tiles, which metrics and movement read:\n# "
        "{}\nformat = 1\nname = {}\nview = {}\n",
        format_count(level_count, "level"), join(get_role_names(~Roles{0})), format_toml_string(name),
        view_ == View::top ? R"("top"  # or "side")" : R"("side"  # or "top")");
    if (!layers.empty()) text += format_text("layers = {}\n", format_toml_list(layers));
    if (!hidden_layers_.empty())
      text += format_text("# Hidden layers are read only if `layers` names them: {}\n",
                          format_toml_list({hidden_layers_.begin(), hidden_layers_.end()}));
    text += "\n[tiles]\n";
    bool has_decoration = false;
    for (const DraftTile& tile : tiles_) {
      if (tile.is_decoration && !std::exchange(has_decoration, true))
        text += "# These are read as decoration. Uncomment those that matter, and give them roles.\n";
      text +=
          format_text("{}{} = {{ symbols = {}, roles = {}{} }}  # {} {}\n", tile.is_decoration ? "# " : "",
                      tile.name, format_symbols(tile.symbols), format_toml_list(get_role_names(tile.roles)),
                      tile.color.size() == 7 ? ", color = " + format_toml_string(tile.color) : "",
                      format_count(tile.count, tile.is_object ? "object" : "cell"), tile.source);
    }
    return text + format_movement();
  }

 private:
  /// Tiles of one name are one tile. Those without a name are grouped by their layer, or in the base layer by
  /// colour.
  [[nodiscard]] DraftTile make_tile(const TileHint& hint) const {
    std::string layer = hint.layer;
    std::ranges::replace_if(layer, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
    DraftTile tile{hint.name,
                   {hint.symbol},
                   hint.roles,
                   hint.color,
                   hint.count,
                   "in the layer " + layer,
                   hint.origin == HintOrigin::object};
    if (hint.origin == HintOrigin::blank)
      return {.name = "empty",
              .symbols = {hint.symbol},
              .roles = role::kEmpty,
              .count = hint.count,
              .source = "without a tile"};
    const Roles layer_roles = is_decoration_name(hint.layer) ? 0 : guess_roles(hint.layer, view_);
    if (tile.roles == 0) tile.roles = guess_roles(hint.name, view_);
    const bool is_base = hint.origin == HintOrigin::base_layer;
    if (hint.is_value) {
      if (tile.roles == 0 ||
          (tile.roles == role::kEmpty && layer_roles == role::kSolid && hint.name != "floor"))
        tile.roles = layer_roles != 0 ? layer_roles : is_base ? role::kSolid : 0;
      if (tile.name.empty())
        tile.name = format_text("{} {}", hint.layer, hint.symbol.substr(hint.symbol.rfind(':') + 1));
    } else if (hint.name.empty() && is_base && (layer_roles & ~role::kEmpty) == 0 &&
               !is_decoration_name(hint.layer) && !has_collision_shapes_) {
      const bool is_water = hint.color_name == "blue" && view_ == View::top;
      tile.name = is_water ? "water" : hint.color_name.empty() ? "" : hint.layer + ' ' + hint.color_name;
      tile.roles = is_water ? role::kSolid : layer_roles;
    } else if (hint.name.empty() && hint.covers_water && view_ == View::top &&
               (hint.color_name == "brown" || hint.color_name == "yellow")) {
      std::tie(tile.name, tile.roles) = std::pair("bridge", role::kEmpty);
    } else if (hint.name.empty()) {
      tile = {hint.layer,
              {hint.layer + ":*"},
              has_collision_shapes_ && !tile.is_object ? 0 : layer_roles,
              "",
              hint.count,
              tile.source,
              tile.is_object};
    } else if (tile.roles == 0 && !tile.is_object) {
      tile.roles = layer_roles;
    }
    tile.is_decoration = tile.roles == 0 && !is_base;
    if (has_values_ && !hint.is_value && !tile.is_object && hint.name.empty() && tile.roles == role::kEmpty)
      std::tie(tile.roles, tile.is_decoration) = std::pair(0, true);
    return tile;
  }

  void add_hint(const TileHint& hint) {
    if (hint.origin == HintOrigin::hidden_layer) return void(hidden_layers_.insert(hint.layer));
    DraftTile tile = make_tile(hint);
    const Symbol symbol = tile.symbols[0];
    const bool is_new_symbol = symbols_.insert(symbol).second;
    const auto same = std::ranges::find_if(tiles_, [&](const DraftTile& other) {
      return is_new_symbol ? !tile.name.empty() && other.name == tile.name && other.roles == tile.roles
                           : std::ranges::contains(other.symbols, symbol);
    });
    if (same == tiles_.end()) return tiles_.push_back(std::move(tile));
    if (is_new_symbol) same->symbols.push_back(symbol);
    same->count += tile.count;
  }

  void make_names_unique() {
    std::set<std::string> names;
    for (std::size_t index = 0; index < tiles_.size(); ++index) {
      const std::string base = join(split_name(tiles_[index].name), "_");
      std::string name = base.empty() ? format_text("tile_{}", index + 1) : base;
      for (int number = 2; !names.insert(name).second; ++number)
        name = format_text("{}_{}", base.empty() ? "tile" : base, number);
      tiles_[index].name = name;
      std::ranges::sort(tiles_[index].symbols, {},
                        [](const Symbol& symbol) { return std::pair(symbol.size(), symbol); });
    }
  }

  [[nodiscard]] Texts list_names(Roles roles) const {
    Texts names;
    for (const DraftTile& tile : tiles_) {
      if ((tile.roles & roles) != 0) names.push_back(tile.name);
    }
    return names;
  }

  /// "KeyA" of "Door.lockedWith=KeyA"; empty without a field.
  static std::string get_field_value(const DraftTile& tile) {
    const std::size_t equals = tile.symbols[0].find('=', 1);
    return equals == std::string::npos ? "" : to_lower_case(tile.symbols[0].substr(equals + 1));
  }

  /// A door without a lock stands open, and a locked one that no tile opens is a wall in doubt.
  void resolve_doors() {
    const bool has_keys = !list_names(role::kKey).empty();
    const bool has_locks = std::ranges::any_of(tiles_, [](const DraftTile& tile) {
      return tile.roles == role::kDoor && !get_field_value(tile).empty();
    });
    for (DraftTile& tile : tiles_) {
      if (tile.roles != role::kDoor) continue;
      if (get_field_value(tile).empty() && (has_locks || !has_keys)) {
        tile.roles = 0;
      } else if (!has_keys) {
        std::tie(tile.roles, tile.is_uncertain) = std::pair(role::kSolid, true);
      }
    }
    for (DraftTile& tile : tiles_) tile.is_uncertain |= tile.name == "partly_passable";
  }

  /// Pairs each door with the key of the same field value. Empty unless all doors have one.
  [[nodiscard]] std::string format_locks() const {
    std::map<std::string, Texts> doors_by_key;
    for (const DraftTile& door : tiles_) {
      if (door.roles != role::kDoor) continue;
      const auto key = std::ranges::find_if(tiles_, [&](const DraftTile& tile) {
        return tile.roles == role::kKey && !get_field_value(door).empty() &&
               get_field_value(tile) == get_field_value(door);
      });
      if (key == tiles_.end()) return "";
      doors_by_key[key->name].push_back(door.name);
    }
    Texts locks;
    for (const auto& [key, doors] : doors_by_key)
      locks.push_back(format_text("{} = {}", key, format_toml_list(doors)));
    return locks.empty() ? "" : format_text("# locks = {{ {} }}\n", join(locks));
  }

  [[nodiscard]] std::string format_movement() const {
    std::string text =
        "\n# For verdicts, uncomment this table and set its values to the game's.\n# [movement]\n";
    text += view_ == View::top
                ? "# model = \"top-down\"\n"
                : "# model = \"platformer\"\n# jump_height = 3  # the highest wall that a jump climbs, in "
                  "cells\n# jump_length = 4  # the widest gap that it clears\n";
    if (list_names(role::kStart).empty()) text += "# start = \"left\"  # or give a tile the role start\n";
    if (const Texts rewards = list_names(role::kReward); list_names(role::kGoal).empty()) {
      text += rewards.empty() || list_names(role::kStart).empty()
                  ? "# goal = \"right\"  # or give a tile the role goal\n"
                  : format_text("# collect = {}  # no tile is a goal, so taking these wins\n",
                                format_toml_list(rewards));
    }
    text += format_locks();
    if (std::ranges::any_of(
            tiles_, [](const DraftTile& tile) { return tile.roles == role::kDoor && tile.is_object; }))
      text += "# keep_keys = true  # otherwise each cell of a door uses up a key\n";
    Texts uncertain;
    for (const DraftTile& tile : tiles_) {
      if (tile.is_uncertain) uncertain.push_back(tile.name);
    }
    if (!uncertain.empty())
      text +=
          format_text("# uncertain = {}  # the game may let the player pass\n", format_toml_list(uncertain));
    return text;
  }

  std::vector<DraftTile> tiles_;
  std::set<Symbol> symbols_;
  std::set<std::string> hidden_layers_;
  View view_ = View::top;
  bool has_collision_shapes_ = false;
  bool has_values_ = false;
};

}  // namespace
}  // namespace levelscope::io

namespace levelscope {

std::string draft_game(std::vector<LevelSource> sources, std::string_view name, ReadOptions options,
                       const Context& context) {
  if (options.games.empty()) options.games = {"generic"};
  const std::vector<io::TileLegend> legends = io::take_legends(sources);
  const io::LoadSettings settings{.first_reference = sources.size(), .collects_hints = true};
  io::CorpusLoader loader(std::move(sources), settings, options, context);
  std::vector<io::TileHint> hints;
  for (const io::CorpusLoader::Set& set : loader.get_sets())
    hints.append_range(loader.get_scan(set).tile_hints);
  std::map<Symbol, std::pair<std::size_t, std::size_t>> counts;  // Of cells and of levels.
  std::size_t level_count = 0;
  loader.stream_levels([&](const io::CorpusLoader::Set& set, Level&& level) {
    ++level_count;
    const std::vector<std::size_t> cell_counts =
        loader.get_scan(set).has_maps ? std::vector<std::size_t>() : count_symbols(level);
    for (std::size_t index = 0; index < cell_counts.size(); ++index) {
      if (cell_counts[index] == 0) continue;
      counts[level.symbols[index]].first += cell_counts[index];
      ++counts[level.symbols[index]].second;
    }
  });
  io::GameDrafter drafter;
  drafter.add_hints(hints);
  drafter.add_symbols(counts, legends);
  return drafter.format_game(name, level_count, hints.empty() ? Texts() : options.layers);
}

}  // namespace levelscope
