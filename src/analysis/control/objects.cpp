#include "analysis/control/objects.hpp"

#include <algorithm>
#include <map>

#include "analysis/control/bands.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"

namespace levelscope {
namespace {

/// Tiles that are counted in the same way.
struct ObjectTiles {
  TileSet tiles;
  /// If above 0, an object is a stack of any height and of this width, as a pipe or a cannon is.
  int stack_width = 0;
};

/// A game file's defects say which tiles join into one object, and how wide that is.
std::vector<ObjectTiles> list_object_tiles(const Game& game, const std::string& name) {
  const auto is_named = [&](const std::string& word) { return make_singular(to_lower_case(word)) == name; };
  TileSet single{std::vector<bool>(game.kinds.size())};
  for (std::size_t kind = 0; kind < game.kinds.size(); ++kind)
    single.kinds[kind] = std::ranges::any_of(get_role_names(game.kinds[kind].roles), is_named);
  const bool is_role = !single.empty();
  for (std::size_t kind = 0; kind < game.kinds.size() && !is_role; ++kind)
    single.kinds[kind] = is_named(game.kinds[kind].name);

  std::vector<ObjectTiles> groups;
  for (const DefectType& type : game.defects ? game.defects->types : std::vector<DefectType>()) {
    ObjectTiles stack{type.object, 1};
    bool is_counted = false;
    for (std::size_t kind = 0; kind < game.kinds.size(); ++kind) {
      is_counted = is_counted || (type.object.has(kind) && single.kinds[kind]);
      if (type.object.has(kind)) single.kinds[kind] = false;
    }
    for (const DefectRule& rule : type.rules) stack.stack_width = std::max(stack.stack_width, rule.width);
    if (is_counted) groups.push_back(std::move(stack));
  }
  if (!single.empty()) groups.push_back({std::move(single)});
  return groups;
}

double count_objects(const KindGrid& grid, const ObjectTiles& group) {
  const auto has_tile = [&](int column, int row) {
    return row >= 0 && group.tiles.has(grid.cells[static_cast<std::size_t>(row) * grid.width + column]);
  };
  double count = 0;
  for (int row = 0; row < grid.height; ++row) {
    // Stacks are counted by their top edges, so that two that touch are two.
    for (int column = 0, run_length = 0; column < grid.width; ++column) {
      const bool is_counted = has_tile(column, row) && (group.stack_width == 0 || !has_tile(column, row - 1));
      if (is_counted && run_length % std::max(group.stack_width, 1) == 0) ++count;
      run_length = is_counted ? run_length + 1 : 0;
    }
  }
  return count;
}

}  // namespace

std::optional<Metric> make_object_metric(const std::string& name, const std::vector<GamePtr>& games) {
  std::map<const Game*, std::vector<ObjectTiles>> groups_by_game;
  for (const GamePtr& game : games) {
    std::vector<ObjectTiles> groups = list_object_tiles(*game, make_singular(to_lower_case(name)));
    if (!groups.empty()) groups_by_game[game.get()] = std::move(groups);
  }
  if (groups_by_game.empty()) return std::nullopt;
  return Metric{.name = name, .unit = "objects", .compute = [groups_by_game](MetricContext& metric_context) {
                  const auto groups = groups_by_game.find(&metric_context.game());
                  if (groups == groups_by_game.end()) return kMissing;
                  double count = 0;
                  for (const ObjectTiles& group : groups->second)
                    count += count_objects(metric_context.grid(), group);
                  return count;
                }};
}

}  // namespace levelscope
