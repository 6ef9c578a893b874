// How the player and each kind of body move in one tick.
#include <cmath>

#include "games/mario/simulator/collision.hpp"
#include "games/mario/simulator/physics.hpp"
#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {
namespace {

constexpr int kMaxFireballs = 2;
constexpr float kFireballSpeed = 8;
constexpr float kBulletSpeed = 4;
constexpr int kMushroomRiseTicks = 9;
constexpr int kFlowerRiseTicks = 8;
constexpr float kPlantRise = 20;
constexpr int kPlantWaitTicks = 40;
constexpr int kPlantShyness = 24;  // it stays in its pipe while the player is this near

void turn_round(Body& body) { body.facing = static_cast<std::int8_t>(-body.facing); }

float towards_facing(const Body& body, float speed) { return static_cast<float>(body.facing) * speed; }

/// An item first rises out of its block, a pixel a tick. True while it does.
bool rise_from_block(Body& item, int ticks) {
  if (item.timer >= ticks) return false;
  ++item.timer;
  item.y -= 1;
  return true;
}

}  // namespace

void World::move_player(Buttons buttons, int fireballs) {
  Player& player = state_.player;
  const bool speed = (buttons & kSpeed) != 0;
  const bool jump_held = (buttons & kJump) != 0;
  const bool big = player.mode != Mode::small;

  // 1. Posture. Nothing checks for headroom, so a player can grow into a ceiling.
  if (player.shield > 0) --player.shield;
  player.was_grounded = player.grounded;
  if (player.grounded) player.ducking = big && (buttons & kDown) != 0;
  player.height = big && !player.ducking ? kBigHeight : kSmallHeight;
  if (std::abs(player.vx) > 2) player.facing = player.vx > 0 ? 1 : -1;

  // 2. Buttons.
  jump(jump_held);
  if (!player.ducking) steer(buttons);
  if (speed && player.fire_ready && player.mode == Mode::fire && fireballs < kMaxFireballs) {
    create({.x = player.x + (6 * static_cast<float>(player.facing)),
            .y = player.y - 20,
            .vy = 4,
            .kind = Kind::fireball,
            .facing = player.facing});
  }
  player.fire_ready = !speed;
  player.jump_ready = player.grounded && !jump_held;

  // 3. Travel.
  if (std::abs(player.vx) < 0.5F) player.vx = 0;
  player.grounded = false;
  auto box = get_box(player);
  if (sweep_horizontally(box, player.vx)) player.vx = 0;
  sweep_vertically(box, player.vy);
  if (player.grounded && !player.was_grounded && player.jump_open) {
    emit(EventType::land);
    player.jump_open = false;
  }
  keep_player_in_level();

  // 4. Drag and gravity.
  player.vx *= kHorizontalDrag;
  player.vy = compute_next_fall_speed(player.vy, kPlayerGravity, player.grounded);
}

void World::jump(bool held) {
  Player& player = state_.player;
  if (!held) {
    player.boost = 0;
  } else if (player.grounded && player.jump_ready) {
    player.boost = kJumpBoost;
    player.vy = kJumpBoost * kBoostSpeed;
    player.grounded = false;
    // Without headroom the player takes off all the same, but it does not count as a jump.
    if (!probe_overhead(get_box(player), player.y - 4)) {
      emit(EventType::jump);
      player.jump_open = true;
    }
  } else if (player.boost > 0) {
    player.vy = static_cast<float>(player.boost) * kBoostSpeed;
    --player.boost;
  }
}

void World::steer(Buttons buttons) {
  Player& player = state_.player;
  const float acceleration = (buttons & kSpeed) != 0 ? kRunAcceleration : kWalkAcceleration;
  if ((buttons & kLeft) != 0) {
    player.vx -= acceleration;
    player.facing = -1;
  }
  if ((buttons & kRight) != 0) {
    player.vx += acceleration;
    player.facing = 1;
  }
}

void World::keep_player_in_level() {
  Player& player = state_.player;
  if (player.x < 0) {
    player.x = 0;
    player.vx = 0;
  }
  if (const float finish = get_cell_edge(tile_map_->finish_column()); player.x > finish) {
    player.x = finish;
    player.vx = 0;
    emit(EventType::win);
    state_.status = Status::win;
  }
}

void World::move_bodies() {
  for (Body& body : bodies_) {
    if (body.removed) continue;
    if (is_walker(body.kind)) {
      move_walker(body);
    } else {
      move_body(body);
    }
  }
}

void World::move_body(Body& body) {
  switch (body.kind) {
    case Kind::bullet:
      body.x += towards_facing(body, kBulletSpeed);
      break;
    case Kind::plant:
      move_plant(body);
      break;
    case Kind::mushroom:
    case Kind::life_mushroom:
      move_mushroom(body);
      break;
    case Kind::fire_flower:
      rise_from_block(body, kFlowerRiseTicks);
      break;
    case Kind::shell:
      move_shell(body);
      break;
    case Kind::fireball:
      move_fireball(body);
      break;
    default:
      move_walker(body);
      break;
  }
}

void World::move_walker(Body& body) {
  const bool red = body.kind == Kind::red_koopa || body.kind == Kind::winged_red_koopa;
  Box<Sweeper::plain, Body> box{body, static_cast<float>(get_height(body.kind)), red && body.grounded};
  if (move_across(box, towards_facing(body, kWalkerSpeed))) turn_round(body);
  body.grounded = false;
  sweep_vertically(box, body.vy);
  if (!body.winged) {
    body.vy = compute_next_fall_speed(body.vy, kBodyGravity, body.grounded);
  } else {
    body.vy = body.grounded ? kHopSpeed : compute_next_fall_speed(body.vy, kWingedGravity, false);
  }
}

void World::move_mushroom(Body& body) {
  if (!rise_from_block(body, kMushroomRiseTicks)) move_walker(body);
}

void World::move_shell(Body& body) {
  if (body.sliding != 0) body.facing = body.sliding;
  body.armed = body.facing != 0;
  any_striker_ = any_striker_ || body.armed;
  body.sliding = body.facing;
  Box<Sweeper::shell, Body> box{body, kSmallHeight};
  if (sweep_horizontally(box, towards_facing(body, kShellSpeed))) {
    body.sliding = 0;
    turn_round(body);
  }
  body.grounded = false;
  sweep_vertically(box, body.vy);
  body.vy = compute_next_fall_speed(body.vy, kBodyGravity, body.grounded);
}

void World::move_fireball(Body& body) {
  any_striker_ = true;
  Box<Sweeper::plain, Body> box{body, get_height(Kind::fireball)};
  if (sweep_horizontally(box, towards_facing(body, kFireballSpeed))) {
    remove(body);
    return;
  }
  body.grounded = false;
  sweep_vertically(box, body.vy);
  body.vy = compute_next_fall_speed(body.grounded ? kHopSpeed : body.vy, kFireballGravity, body.grounded);
}

void World::move_plant(Body& body) const {
  const float home = get_plant_home(tile_map_->sources()[static_cast<std::size_t>(body.source)].cell.row);
  const bool out = body.vy < 0 && home - body.y > kPlantRise;
  const bool in = body.vy > 0 && body.y >= home;
  if (out || in) {
    body.y = out ? home - kPlantRise : home;
    if (body.timer <= kPlantWaitTicks) ++body.timer;
    const bool shy = in && static_cast<int>(std::abs(state_.player.x - body.x)) <= kPlantShyness;
    if (body.timer > kPlantWaitTicks && !shy) {
      body.vy = -body.vy;
      body.timer = 0;
    }
  }
  body.y += body.vy;
}

}  // namespace levelscope::mario
