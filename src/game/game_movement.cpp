// Reads a game file's [movement].

#include <algorithm>

#include "game/game_parts.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

constexpr int kMaxPassageLength = 64;
constexpr auto kMaxCoordinate = static_cast<std::int64_t>(kMaxLevelCells);

void read_flag(const GameFileEntry& table, std::string_view key, bool& flag) {
  if (const auto entry = table.find(key)) flag = entry->boolean();
}

void read_tiles_if_given(const GameFileEntry& table, std::string_view key, const Game& game, TileSet& tiles) {
  if (const auto entry = table.find(key)) tiles = read_tile_set(*entry, game);
}

void read_integer(const GameFileEntry& table, std::string_view key, int min, int max, int& value) {
  if (const auto entry = table.find(key)) value = static_cast<int>(entry->integer(min, max));
}

Cell read_cell(const GameFileEntry& table) {
  table.allow_keys({"column", "row"});
  const auto read_coordinate = [&](std::string_view key) {
    return static_cast<int>(table.require(key, "0").integer(-kMaxCoordinate, kMaxCoordinate));
  };
  return {read_coordinate("column"), read_coordinate("row")};
}

/// Reads `start` or `goal`: a cell, a side for levels that lack the tile, or tiles in place of those with
/// `role`.
Endpoint read_endpoint(const GameFileEntry& table, std::string_view key, Roles role, const Game& game) {
  Endpoint endpoint{.tiles = list_tiles_with(game, role)};
  const auto entry = table.find(key);
  if (!entry) return endpoint;
  if (entry->is_table()) return {.cell = read_cell(*entry)};
  if (std::ranges::any_of(entry->items(), &GameFileEntry::is_integer))
    entry->reject("expected a side, tiles, or a cell such as { column = 12, row = 3 }");
  if (!entry->is_list()) {
    std::vector<std::string> choices = {"left", "right", "top", "bottom"};
    const std::size_t side_count = choices.size();
    choices.append_range(get_tile_names(game));
    choices.append_range(get_role_names(game.roles()));
    const std::size_t farthest_index = choices.size();
    if (role == role::kGoal) choices.emplace_back("farthest");
    const std::size_t index = entry->choice("side, tile or role", choices);
    if (index < side_count) endpoint.side = static_cast<Side>(index);
    endpoint.is_farthest = index == farthest_index;
    if (endpoint.is_tile_optional()) return endpoint;
  }
  return {.tiles = read_tile_set(*entry, game)};
}

void read_goal_pick(const GameFileEntry& table, Movement& movement) {
  const auto entry = table.find("goal_pick");
  if (!entry) return;
  movement.goal_pick = static_cast<GoalPick>(
      entry->choice("goal_pick", {"any", "all", "topmost", "bottommost", "leftmost", "rightmost"}));
  if (movement.goal.tiles.empty())
    entry->reject(R"(there are no goal tiles to pick from; give a tile the role goal, or add goal = "door")");
}

void read_wrap(const GameFileEntry& table, Movement& movement) {
  const auto entry = table.find("wrap");
  movement.wraps_horizontally = entry && entry->choice("wrap", {"none", "horizontal"}) == 1;
  if (movement.wraps_horizontally && (movement.goal.side == Side::left || movement.goal.side == Side::right))
    entry->reject("the left and right sides are joined, so neither can be the goal; choose another goal");
}

TileSet get_single_tile(const Game& game, const std::string& name) {
  TileSet tiles = list_tiles_with(game, 0);
  tiles.kinds[*game.find_kind_by_name(name)] = true;
  return tiles;
}

std::vector<Lock> read_locks(const GameFileEntry& movement, const Game& game) {
  const TileSet doors = list_tiles_with(game, role::kDoor);
  const auto table = movement.find("locks");
  if (!table) {
    if (doors.empty()) return {};
    if ((game.roles() & role::kKey) == 0) {
      movement.reject(
          "no key opens the doors; give a tile the role key, or add locks = false if they stand open");
    }
    return {{.doors = doors, .keys = list_tiles_with(game, role::kKey)}};
  }
  if (!table->is_table()) {
    if (!table->boolean()) return {};
    table->reject(R"(expected keys with their doors, such as { red_key = "red_door" }, or false)");
  }
  table->allow_keys(get_tile_names(game));
  std::vector<Lock> locks;
  for (const GameFileEntry& entry : table->entries()) {
    locks.push_back({.doors = read_tile_set(entry, game), .keys = get_single_tile(game, entry.key())});
  }
  for (std::size_t kind = 0; kind < game.kinds.size(); ++kind) {
    const auto keys = std::ranges::count_if(locks, [&](const Lock& lock) { return lock.doors.has(kind); });
    if (keys > 1 || (keys == 0 && doors.has(kind))) {
      table->reject(format_text("list the door {} under exactly one key", game.kinds[kind].name));
    }
  }
  return locks;
}

/// `keep_keys` is true, false, or a list of the keys that are kept.
void read_kept_keys(const GameFileEntry& table, const Game& game, std::vector<Lock>& locks) {
  const auto entry = table.find("keep_keys");
  if (!entry) return;
  if (!entry->is_list()) {
    const bool keeps_all = entry->boolean();
    for (Lock& lock : locks) lock.keeps_key = keeps_all;
    return;
  }
  const TileSet kept = read_tile_set(*entry, game);
  for (std::size_t kind = 0; kind < game.kinds.size(); ++kind) {
    if (!kept.has(kind)) continue;
    const auto lock = std::ranges::find_if(locks, [&](const Lock& each) { return each.keys.has(kind); });
    if (lock == locks.end() || std::ranges::count(lock->keys.kinds, true) > 1)
      entry->reject(
          format_text("{0} has no doors of its own; add locks = {{ {0} = ... }}", game.kinds[kind].name));
    lock->keeps_key = true;
  }
}

std::vector<Passage> read_passages(const GameFileEntry& list, const Game& game) {
  std::vector<Passage> passages;
  for (const GameFileEntry& item : list.items()) {
    item.allow_keys({"tiles", "across", "through", "uncertain"});
    Passage passage{.tiles = read_tile_set(item.require("tiles", "\"door\""), game),
                    .through = list_tiles_with(game, role::kSolid),
                    .across = static_cast<int>(item.require("across", "2").integer(1, kMaxPassageLength))};
    read_tiles_if_given(item, "through", game, passage.through);
    read_flag(item, "uncertain", passage.uncertain);
    passages.push_back(std::move(passage));
  }
  return passages;
}

void read_top_down(const GameFileEntry& table, Movement& movement) {
  if (const auto entry = table.find("neighbours")) {
    movement.neighbours = entry->is_integer() ? static_cast<int>(entry->integer(INT32_MIN, INT32_MAX)) : 0;
    if (movement.neighbours != 4 && movement.neighbours != 8) entry->reject("expected 4, or 8 for diagonals");
  }
  read_flag(table, "cut_corners", movement.cut_corners);
}

void read_pickups(const GameFileEntry& table, const Game& game, Movement& movement) {
  constexpr std::array kExamples = {"air_jumps = 1", "dash_length = 3", "wall_jump = true"};
  const std::vector<std::string> names(ability::kNames.begin(), ability::kNames.end());
  if (!table.is_table()) table.reject(R"(expected tiles with their abilities, such as { boots = "dash" })");
  table.allow_keys(get_tile_names(game));
  for (const GameFileEntry& entry : table.entries()) {
    Pickup& pickup = movement.pickups.emplace_back(get_single_tile(game, entry.key()));
    for (const GameFileEntry& item : entry.items()) {
      const std::size_t bit = item.choice("ability", names);
      if ((movement.get_abilities() >> bit & 1U) == 0)
        item.reject(format_text("the game lacks the ability {}; add {}", names[bit], kExamples[bit]));
      pickup.abilities |= 1U << bit;
    }
  }
}

void read_abilities(const GameFileEntry& table, const Game& game, Movement& movement) {
  using enum Movement::WallJump;
  read_integer(table, "air_jumps", 0, Movement::kMaxAirJumps, movement.air_jumps);
  read_integer(table, "dash_length", 0, Movement::kMaxJump, movement.dash_length);
  if (const auto entry = table.find("wall_jump"); entry && entry->boolean()) movement.wall_jump = any;
  if (const auto entry = table.find("alternate_walls"); entry && entry->boolean()) {
    if (movement.wall_jump == none) entry->reject("this restricts wall jumps; add wall_jump = true");
    movement.wall_jump = alternating;
  }
  if (movement.jump_height == 0 && (movement.air_jumps > 0 || movement.wall_jump != none)) {
    table.find(movement.air_jumps > 0 ? "air_jumps" : "wall_jump")
        ->reject("this repeats the jump, but jump_height is 0; raise jump_height");
  }
  if (const auto pickups = table.find("pickups")) read_pickups(*pickups, game, movement);
}

void read_digging(const GameFileEntry& table, const Game& game, Movement& movement) {
  read_flag(table, "dig", movement.dig);
  if (movement.dig && (game.roles() & role::kBreakable) == 0)
    table.find("dig")->reject("there is nothing to dig; give a tile the role breakable");
  if (movement.dig && movement.player_height > 1)
    table.find("dig")->reject(format_text("digging needs player_height = 1, got {}", movement.player_height));
  read_integer(table, "hole_steps", 1, Movement::kMaxHoleSteps, movement.hole_steps);
  if (movement.hole_steps > 0 && (!movement.dig || movement.jump_height > 0))
    table.find("hole_steps")->reject("this needs dig = true and jump_height = 0");
}

void read_platformer(const GameFileEntry& table, const Game& game, Movement& movement) {
  const auto read_jump = [&](std::string_view key) {
    return static_cast<int>(table.require(key, "3").integer(0, Movement::kMaxJump));
  };
  movement.jump_height = read_jump("jump_height");
  if (movement.jump_height > 0 || table.find("jump_length")) movement.jump_length = read_jump("jump_length");
  if (movement.jump_height == 0 && movement.jump_length > 0) {
    table.find("jump_length")->reject("a player who cannot jump clears no gap; raise jump_height");
  }
  read_abilities(table, game, movement);
  read_integer(table, "player_height", 1, Movement::kMaxPlayerHeight, movement.player_height);
  read_tiles_if_given(table, "moving_platforms", game, movement.moving_platforms);
  read_flag(table, "open_top", movement.open_top);
  read_flag(table, "open_bottom", movement.open_bottom);
  read_flag(table, "enemies_help", movement.enemies_help);
  read_digging(table, game, movement);
}

void allow_movement_keys(const GameFileEntry& table, Movement::Model model) {
  const std::vector<std::string> top_down = {"neighbours", "cut_corners"};
  const std::vector<std::string> platformer = {
      "jump_height",     "jump_length", "air_jumps",     "dash_length",      "wall_jump",
      "alternate_walls", "pickups",     "player_height", "moving_platforms", "open_top",
      "open_bottom",     "dig",         "hole_steps",    "enemies_help"};
  const bool is_top_down = model == Movement::Model::top_down;
  for (const std::string& key : is_top_down ? platformer : top_down) {
    if (const auto entry = table.find(key)) {
      entry->reject(format_text("only model = \"{}\" has this key", is_top_down ? "platformer" : "top-down"));
    }
  }
  std::vector<std::string> keys = {
      "model",          "start",   "goal",     "goal_pick", "collect",   "avoid", "uncertain",
      "enclosed_floor", "portals", "passages", "locks",     "keep_keys", "wrap"};
  std::ranges::copy(is_top_down ? top_down : platformer, std::back_inserter(keys));
  table.allow_keys(keys);
}

}  // namespace

Abilities Movement::get_abilities() const {
  return (air_jumps > 0 ? ability::kAirJumps : 0) | (dash_length > 0 ? ability::kDash : 0) |
         (wall_jump != WallJump::none ? ability::kWallJump : 0);
}

Abilities Movement::get_initial_abilities() const {
  Abilities abilities = get_abilities();
  for (const Pickup& pickup : pickups) abilities &= ~pickup.abilities;
  return abilities;
}

Movement Movement::copy_without(Abilities removed) const {
  Movement copy = *this;
  if ((removed & ability::kAirJumps) != 0) copy.air_jumps = 0;
  if ((removed & ability::kDash) != 0) copy.dash_length = 0;
  if ((removed & ability::kWallJump) != 0) copy.wall_jump = WallJump::none;
  for (Pickup& pickup : copy.pickups) pickup.abilities &= ~removed;
  std::erase_if(copy.pickups, [](const Pickup& pickup) { return pickup.abilities == 0; });
  return copy;
}

bool is_played_on_grid(const Game& game) {
  return game.simulator_type == "grid" && game.movement && game.movement->start.is_declared();
}

Movement read_movement(const GameFileEntry& table, const Game& game) {
  Movement movement{.known_kinds = game.kinds.size()};
  const GameFileEntry model = table.require("model", R"("top-down" or "platformer")");
  movement.model = static_cast<Movement::Model>(model.choice("model", {"top-down", "platformer"}));
  allow_movement_keys(table, movement.model);
  if (game.kinds.empty()) table.reject("movement needs [tiles] that say what is solid");

  movement.start = read_endpoint(table, "start", role::kStart, game);
  movement.goal = read_endpoint(table, "goal", role::kGoal, game);
  read_goal_pick(table, movement);
  read_wrap(table, movement);
  read_tiles_if_given(table, "collect", game, movement.collect);
  read_tiles_if_given(table, "avoid", game, movement.avoid);
  read_tiles_if_given(table, "uncertain", game, movement.uncertain);
  read_tiles_if_given(table, "enclosed_floor", game, movement.enclosed_floor);
  read_tiles_if_given(table, "portals", game, movement.portals);
  if (const auto passages = table.find("passages")) movement.passages = read_passages(*passages, game);
  movement.locks = read_locks(table, game);
  read_kept_keys(table, game, movement.locks);
  if (movement.model == Movement::Model::top_down) {
    read_top_down(table, movement);
  } else {
    read_platformer(table, game, movement);
  }

  // A game with neither start nor goal is one of maps, which are measured but not played.
  const bool has_objective = movement.goal.is_declared() || !movement.collect.empty();
  if (has_objective && !movement.start.is_declared()) {
    table.reject(R"(the player has no start; give a tile the role start, or add start = "left")");
  }
  if (!has_objective && movement.start.is_declared()) {
    table.reject(R"(nothing wins; give a tile the role goal, or add goal = "right" or collect = ["coin"])");
  }
  return movement;
}

}  // namespace levelscope
