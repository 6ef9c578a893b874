// The course of a step: the clock, the camera, and the coming and going of bodies.
#include "levelscope/games/mario/world.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "games/mario/simulator/physics.hpp"
#include "levelscope/core/error.hpp"

namespace levelscope::mario {
namespace {

constexpr std::string_view kButtonLetters = "LRDSJ";
constexpr float kFallKillDepth = 288;  // whatever the level's height, as in the framework

/// The camera's left or top edge.
float get_camera_edge(float player, int cells) {
  float edge = player - (kView / 2);
  if (edge + kView > get_cell_edge(cells)) edge = get_cell_edge(cells) - kView;
  return std::max(edge, 0.0F);
}

/// Which way an enemy in this column must go to reach the player; 0 if it is next to the player already.
std::int8_t get_direction_to_player(int column, float player_x) {
  if (get_cell_center(column) > player_x + kCell) return -1;
  return get_cell_center(column) < player_x - kCell ? 1 : 0;
}

Body make_enemy_from(const Source& source, std::int32_t number, std::int8_t direction) {
  const auto [column, row] = source.cell;
  if (source.kind == Kind::plant) {
    return {.x = get_cell_edge(column + 1) + 1,
            .y = get_plant_home(row),
            .vy = -1,
            .source = number,
            .kind = Kind::plant};
  }
  return {.x = get_cell_center(column),
          .y = get_standing_y(row),
          .source = number,
          .kind = source.kind,
          .facing = direction == 0 ? std::int8_t{1} : direction,
          .winged = starts_winged(source.kind)};
}

Body make_bullet_from(int column, int row, std::int8_t direction) {
  const float muzzle = get_cell_edge(direction > 0 ? column + 1 : column);
  return {.x = muzzle, .y = get_standing_y(row), .kind = Kind::bullet, .facing = direction};
}

}  // namespace

std::string to_token(Buttons buttons) {
  std::string token(kButtonLetters);
  for (std::size_t i = 0; i < token.size(); ++i) {
    if ((buttons & (1U << i)) == 0) token[i] = '.';
  }
  return token;
}

std::optional<Buttons> parse_token(std::string_view token) {
  if (token.size() != kButtonLetters.size()) return std::nullopt;
  unsigned buttons = 0;
  for (std::size_t i = 0; i < token.size(); ++i) {
    if (token[i] == '.') continue;
    if (std::toupper(static_cast<unsigned char>(token[i])) != kButtonLetters[i]) return std::nullopt;
    buttons |= 1U << i;
  }
  return static_cast<Buttons>(buttons);
}

std::string_view get_name(Mode mode) {
  constexpr std::array<std::string_view, 3> kNames{"small", "large", "fire"};
  return kNames.at(static_cast<std::size_t>(mode));
}

std::string_view get_name(Status status) {
  constexpr std::array<std::string_view, 4> kNames{"running", "win", "lose", "timeout"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string_view get_name(EventType type) {
  constexpr std::array<std::string_view, 12> kNames{"jump",       "land",      "win",        "lose",
                                                    "bump",       "collect",   "stomp_kill", "fire_kill",
                                                    "shell_kill", "fall_kill", "hurt",       "kick"};
  return kNames.at(static_cast<std::size_t>(type));
}

World::World(const TileMap& tile_map, Rules rules)
    : tile_map_(&tile_map),
      has_framework_clips_(rules.has_framework_clips),
      changed_((tile_map.changeable_count() + 63) / 64) {
  if (rules.seconds < 0 || rules.seconds > kMaxSeconds) {
    fail("the time limit must be from 0 (none) to {} seconds, not {}", kMaxSeconds, rules.seconds);
  }
  state_.player.x = get_cell_center(tile_map.start().column);
  state_.player.y = get_standing_y(tile_map.start().row);
  state_.player.mode = rules.mode;
  state_.remaining_time_ms = 1000 * rules.seconds;
  step(0);
}

void World::step(Buttons buttons) {
  if (!running()) return;
  if (paused()) {
    --state_.pause;
    return;
  }
  if (state_.remaining_time_ms > 0) {
    state_.remaining_time_ms = std::max(state_.remaining_time_ms - kTickMs, 0);
    if (state_.remaining_time_ms == 0) {
      state_.status = Status::timeout;
      return;
    }
  }
  run_tick(buttons);
}

/// Every phase runs, even if an earlier one ended the run.
void World::run_tick(Buttons buttons) {
  ++state_.tick;
  events_.clear();

  // 1. Place the camera.
  const float left = get_camera_edge(state_.player.x, tile_map_->width());
  const float top = get_camera_edge(state_.player.y, tile_map_->height());
  // 2. Remove what is out of its range.
  const int fireballs = cull(left);
  // 3. Spawn enemies and fire cannons.
  spawn({to_cell(left) - 1, to_cell(left + kView) + 1, to_cell(top) - 1, to_cell(top + kView) + 1});
  // 4. Move everything, the player last.
  move_bodies();
  if (state_.player.alive) move_player(buttons, fireballs);
  // 5. Let bodies touch the player.
  touch_bodies();
  // 6. Let shells and fireballs strike.
  if (any_striker_) strike_bodies();
  // 7. New bodies join the list, and removed ones leave it.
  if (any_removed_ || !created_.empty()) settle_bodies();
}

/// Returns the number of fireballs that are left.
int World::cull(float camera_x) {
  const float left = camera_x - kCullMargin;
  const float right = (camera_x + kView) + kCullMargin;
  const float bottom = get_cell_edge(tile_map_->height()) + kFallMargin;
  int fireballs = 0;
  for (Body& body : bodies_) {
    if (body.x < left || body.x > right || body.y > bottom) {
      remove(body);
      if (is_enemy(body.kind) && body.y > kFallKillDepth) emit(EventType::fall_kill, body.kind);
    } else if (body.kind == Kind::fireball) {
      ++fireballs;
    }
  }
  if (state_.player.y > bottom) die();
  return fireballs;
}

void World::spawn(const Window& window) {
  const Window& before = state_.window;
  const bool cannons_fire = state_.tick % kCannonPeriod == 0;
  int first = window.left;
  int last = window.right;
  if (!cannons_fire && window.top == before.top && window.bottom == before.bottom) {
    // Only columns that have just come into the window can spawn anything.
    if (first >= before.left) first = std::max(first, before.right + 1);
    if (last <= before.right) last = std::min(last, before.left - 1);
  }
  for (int column = first; column <= last; ++column) spawn_column(column, window, cannons_fire);
  state_.window = window;
}

void World::spawn_column(int column, const Window& window, bool cannons_fire) {
  const auto covers = [column](const Window& cells, int row) {
    return column >= cells.left && column <= cells.right && row >= cells.top && row <= cells.bottom;
  };
  // Cannons in the first and last column repeat outside the grid; spawn points do not.
  for (const Source& source : tile_map_->get_sources(std::clamp(column, 0, tile_map_->width() - 1))) {
    const int row = source.cell.row;
    if (!covers(window, row)) continue;
    const std::int8_t direction = get_direction_to_player(column, state_.player.x);
    if (source.kind == Kind::bullet) {
      if (cannons_fire && direction != 0) create(make_bullet_from(column, row, direction));
    } else if (source.cell.column == column && !covers(state_.window, row)) {
      const auto number = static_cast<std::int32_t>(&source - tile_map_->sources().data());
      const bool occupied = std::ranges::find(bodies_, number, &Body::source) != bodies_.end();
      if (!occupied) create(make_enemy_from(source, number, direction));
    }
  }
}

/// A new body moves once, at once, and then waits outside the list until the tick ends.
void World::create(Body body) {
  move_body(body);
  if (!body.removed) created_.push_back(body);
}

void World::remove(Body& body) {
  body.removed = true;
  any_removed_ = true;
}

void World::settle_bodies() {
  bodies_.insert(bodies_.begin(), created_.begin(), created_.end());
  created_.clear();
  if (any_removed_) std::erase_if(bodies_, [](const Body& body) { return body.removed; });
  any_removed_ = false;
}

}  // namespace levelscope::mario
