// Reads a game file's [defects], and supplies those that follow from roles.

#include <algorithm>
#include <climits>

#include "game/game_parts.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

/// In the order of Surrounding::Relation. Each also has a form that starts with "not_".
constexpr std::array<std::string_view, 6> kRelationKeys = {"left",  "right",  "above",
                                                           "below", "ground", "all_around"};

TileSet with_outside(TileSet tiles) {
  tiles.outside = true;
  return tiles;
}

/// Too few and too many of a start or goal. Touching tiles of `object` count once.
void add_count_defects(const std::string& noun, const Endpoint& endpoint, const TileSet& object,
                       DefectRules& defects) {
  if (endpoint.tiles.empty()) return;
  if (!endpoint.is_tile_optional()) {
    defects.types.push_back({.name = "missing_" + noun,
                             .meaning = format_text("1 if the level has no {}.", noun),
                             .rules = {{.tiles = endpoint.tiles, .min = 1}}});
  }
  defects.types.push_back({.name = format_text("extra_{}s", noun),
                           .meaning = format_text("The {}s beyond the first.", noun),
                           .rules = {{.tiles = endpoint.tiles, .max = 1}},
                           .object = object});
}

bool is_soft_lock_type(const DefectType& type) { return type.rules.empty() && type.name == kSoftLocks; }

/// The defects that the game's movement makes normal: [defects] must ask for them.
std::vector<std::string> list_opt_in_defects(const Game& game) {
  std::vector<std::string> names;
  if (!game.movement) return names;
  if (game.movement->goal_pick != GoalPick::any) names.emplace_back("extra_goals");
  if (game.movement->pickups.empty()) names.emplace_back(kSoftLocks);
  return names;
}

DefectRules make_defects_from_roles(const Game& game) {
  using enum Surrounding::Relation;
  DefectRules defects;
  const Movement* movement = game.movement.get();
  const Endpoint start =
      movement != nullptr ? movement->start : Endpoint{.tiles = list_tiles_with(game, role::kStart)};
  const Endpoint goal =
      movement != nullptr ? movement->goal : Endpoint{.tiles = list_tiles_with(game, role::kGoal)};
  // A goal may be a wide door or a tall pole. A start has several cells only if the player has.
  const bool is_player_tall = movement != nullptr && movement->player_height > 1;
  add_count_defects("start", start, is_player_tall ? start.tiles : TileSet{}, defects);
  add_count_defects("goal", goal, goal.tiles, defects);

  const auto add = [&](const char* name, const char* meaning, const TileSet& tiles, const Surrounding& rule) {
    if (!tiles.empty()) defects.types.push_back({name, meaning, {{.tiles = tiles, .surroundings = {rule}}}});
  };
  const TileSet enemies = list_tiles_with(game, role::kEnemy);
  add("enemies_in_walls", "Enemies with a solid tile or the level's edge on all four sides.", enemies,
      {all_around, with_outside(list_tiles_with(game, role::kSolid)), false});
  if (game.view == View::side) {
    TileSet support = list_tiles_with(
        game, role::kSolid | role::kBreakable | role::kPlatform | role::kLadder | role::kEnemy);
    TileSet deadly = list_tiles_with(game, role::kHazard);
    for (std::size_t kind = 0; movement != nullptr && kind < game.kinds.size(); ++kind) {
      if (movement->avoid.has(kind)) deadly.kinds[kind] = true;
      if (movement->moving_platforms.has(kind)) support.kinds[kind] = true;
    }
    support.outside = movement != nullptr && !movement->open_bottom;
    deadly.outside = !support.outside;
    add("floating_enemies", "Enemies with nothing to stand on.", enemies, {below, support, true});
    if (!deadly.empty()) {
      add("start_on_hazard", "Starts from which the player falls onto a hazard or out of the level.",
          start.tiles, {ground, deadly, false});
    }
  }
  return defects;
}

DefectRule read_defect_rule(const GameFileEntry& table, const Game& game, std::vector<std::string> keys) {
  keys.insert(keys.end(), {"tiles", "min", "max", "width"});
  for (const std::string_view relation : kRelationKeys) {
    keys.insert(keys.end(), {std::string(relation), format_text("not_{}", relation)});
  }
  table.allow_keys(keys);

  DefectRule rule{.tiles = read_tile_set(table.require("tiles", "\"enemy\""), game)};
  for (std::size_t relation = 0; relation < kRelationKeys.size(); ++relation) {
    for (const bool is_required : {true, false}) {
      if (const auto entry =
              table.find(format_text("{}{}", is_required ? "" : "not_", kRelationKeys[relation]))) {
        rule.surroundings.push_back(
            {static_cast<Surrounding::Relation>(relation), read_tile_set(*entry, game, true), is_required});
      }
    }
  }
  if (const auto width = table.find("width")) rule.width = static_cast<int>(width->integer(2, INT_MAX));
  if (const auto min = table.find("min")) rule.min = static_cast<int>(min->integer(0, INT_MAX));
  if (const auto max = table.find("max")) rule.max = static_cast<int>(max->integer(rule.min, INT_MAX));
  if (rule.surroundings.empty() && rule.width == 1 && rule.min == 0 && !rule.max) {
    table.reject(
        R"(the rule asks nothing of its tiles; add a condition, such as below = "solid" or max = 1)");
  }
  return rule;
}

/// Names become columns and are typed in rules, so they keep to what needs no quoting.
bool is_defect_name(std::string_view name) {
  return !name.empty() && name[0] >= 'a' && name[0] <= 'z' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

DefectType read_defect_type(const GameFileEntry& table, const Game& game) {
  if (!is_defect_name(table.key())) {
    table.reject("name a defect in lower-case letters, digits and _, such as floating_spikes");
  }
  if (table.key() == kDefectTotal) table.reject("that is the name of the sum of all defects; choose another");
  DefectType type{.name = table.key(), .meaning = "Breaches of the game file's rule of this name."};
  if (const auto meaning = table.find("meaning")) type.meaning = meaning->text();
  if (const auto object = table.find("object")) type.object = read_tile_set(*object, game);
  if (const auto rules = table.find("rules")) {
    table.allow_keys({"meaning", "object", "rules"});
    for (const GameFileEntry& rule : rules->items()) type.rules.push_back(read_defect_rule(rule, game, {}));
    if (type.rules.empty()) rules->reject("list at least one rule");
  } else {
    type.rules.push_back(read_defect_rule(table, game, {"meaning", "object", "rules"}));
  }
  return type;
}

}  // namespace

bool DefectRules::includes_soft_locks() const { return std::ranges::any_of(types, is_soft_lock_type); }

std::shared_ptr<const DefectRules> read_defects(const std::optional<GameFileEntry>& table, const Game& game) {
  DefectRules defects = game.defects ? *game.defects : make_defects_from_roles(game);
  std::vector<std::string> opt_in_names;
  if (!game.defects) opt_in_names = list_opt_in_defects(game);
  std::erase_if(defects.types, [](const DefectType& type) {
    return type.rules.empty() && type.name == kSoftLocksUndecided;
  });
  if (is_played_on_grid(game) && !std::ranges::contains(defects.types, kSoftLocks, &DefectType::name)) {
    defects.types.push_back({kSoftLocks, kSoftLocksMeaning});
    if (game.defects) opt_in_names.emplace_back(kSoftLocks);
  }
  for (const GameFileEntry& entry : table ? table->entries() : std::vector<GameFileEntry>()) {
    std::erase(opt_in_names, entry.key());
    const auto existing = std::ranges::find(defects.types, entry.key(), &DefectType::name);
    if (entry.is_table()) {
      DefectType type = read_defect_type(entry, game);
      (existing == defects.types.end() ? defects.types.emplace_back() : *existing) = std::move(type);
    } else if (existing == defects.types.end()) {
      entry.reject(R"(expected a rule, such as { tiles = "enemy", below = "solid" }; )"
                   "no defect of this name follows from the game's roles");
    } else if (!entry.boolean()) {
      defects.types.erase(existing);
    }
  }
  std::erase_if(defects.types,
                [&](const DefectType& type) { return std::ranges::contains(opt_in_names, type.name); });
  if (defects.includes_soft_locks())
    defects.types.push_back({kSoftLocksUndecided, "1 if the search for soft locks reached its limit."});
  return defects.types.empty() ? nullptr : std::make_shared<const DefectRules>(std::move(defects));
}

}  // namespace levelscope
