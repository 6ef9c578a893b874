// What happens when things meet: bumped tiles, bodies touching the player, shells and fireballs striking.
//
// A player who died earlier in the tick gains and loses nothing more, but still affects what it touches.
#include <cmath>

#include "games/mario/simulator/collision.hpp"
#include "games/mario/simulator/physics.hpp"
#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {
namespace {

// Parameters of events, as the framework numbers them.
constexpr std::uint8_t kCoinCollected = 15;
constexpr std::uint8_t kBrickBumped = 22;
constexpr std::uint8_t kBlockBumped = 24;

constexpr int kCoinsPerLife = 100;
constexpr int kPauseSteps = 9;
constexpr int kShieldTicks = 32;
constexpr float kStrikeReach = 16;

/// Whether the feet at (x, y) of something `height` high are near enough to meet `body`.
bool meets(float x, float y, int height, const Body& body, float reach) {
  const float dy = y - body.y;
  return std::abs(x - body.x) < reach && dy > -static_cast<float>(get_height(body.kind)) &&
         dy < static_cast<float>(height) && !body.removed;
}

}  // namespace

void World::change_tile(int column, int row) {
  if (column < 0 || column >= tile_map_->width()) return;
  const std::uint32_t bit = tile_map_->change_bit(tile_map_->index(column, row));
  changed_[bit / 64] |= std::uint64_t{1} << (bit % 64);
}

void World::take_coin(int column, int row) {
  emit(EventType::collect, kCoinCollected);
  gain_coin();
  change_tile(column, row);
}

void World::gain_coin() {
  if (!state_.player.alive) return;
  ++state_.coins;
  if (state_.coins % kCoinsPerLife == 0) gain_life();
}

void World::gain_life() {
  if (state_.player.alive) ++state_.lives;
}

void World::bump(int column, int row, bool strongly) {
  const Tile bumped = tile(column, row);
  if (!is_bumpable(bumped)) return;
  shake(column, row - 1);
  if (bumped == Tile::brick && !strongly) return;

  emit(EventType::bump, bumped == Tile::brick ? kBrickBumped : kBlockBumped);
  change_tile(column, row);
  ++state_.bumps;
  const auto release = [&](Kind item) {
    create({.x = get_cell_center(column) + 1, .y = get_cell_center(row), .kind = item});
  };
  if (bumped == Tile::power_block) {
    release(state_.player.mode == Mode::small ? Kind::mushroom : Kind::fire_flower);
  } else if (bumped == Tile::life_block || bumped == Tile::hidden_life_block) {
    release(Kind::life_mushroom);
  } else if (bumped != Tile::brick) {
    gain_coin();
  }
}

/// Affects whatever is in the cell above a bumped one.
void World::shake(int column, int row) {
  if (tile(column, row) == Tile::coin) take_coin(column, row);
  for (Body& body : bodies_) {
    const float half_width = body.kind == Kind::plant ? kHalfWidth / 2 : kHalfWidth;
    const bool on_top = body.x + half_width > get_cell_edge(column) &&
                        body.x - half_width < get_cell_edge(column + 1) && to_cell(body.y - 1) == row;
    if (!on_top || body.removed) continue;
    if (is_walker(body.kind) || body.kind == Kind::plant) {
      remove(body);
    } else if (body.kind == Kind::shell || body.kind == Kind::mushroom || body.kind == Kind::life_mushroom) {
      body.vy = kHopSpeed;
      body.facing = static_cast<std::int8_t>(-state_.player.facing);
    }
  }
}

void World::touch_bodies() {
  const Player& player = state_.player;
  for (Body& body : bodies_) {
    if (!meets(player.x, player.y, player.height, body, reach_of(body.kind))) continue;
    touch(body, player.vy > 0 && player.y - body.y <= 0 && !(player.grounded && player.was_grounded));
  }
}

void World::touch(Body& body, bool from_above) {
  if (body.kind == Kind::fireball) return;
  if (body.kind == Kind::shell) {
    touch_shell(body, from_above);
  } else if (!is_enemy(body.kind)) {
    collect(body);
  } else if (from_above && !is_spiky(body.kind) && body.kind != Kind::plant) {
    stomp(body);
  } else {
    harm(body);
  }
}

void World::stomp(Body& body) {
  bounce(body);
  if (body.winged) {
    body.winged = false;
    body.vy = 0;
    return;
  }
  if (is_koopa(body.kind)) {
    create({.x = body.x,
            .y = body.y,
            .vy = kShellPopSpeed,
            .source = body.source,
            .kind = Kind::shell,
            .facing = 0});
  }
  if (body.kind != Kind::bullet) emit(EventType::stomp_kill, body.kind);
  remove(body);
}

void World::touch_shell(Body& shell, bool from_above) {
  Player& player = state_.player;
  if (from_above) bounce(shell);
  if (shell.facing == 0) {
    if (!from_above) {
      emit(EventType::kick, shell.kind);
      player.shield = 1;
    }
    shell.facing = player.facing;
  } else if (from_above) {
    shell.facing = 0;
    shell.sliding = 0;
  } else {
    harm(shell);
  }
}

void World::collect(Body& item) {
  Player& player = state_.player;
  emit(EventType::collect, item.kind);
  remove(item);
  const Mode granted = item.kind == Kind::fire_flower ? Mode::fire : Mode::large;
  if (item.kind == Kind::life_mushroom) {
    gain_life();
  } else if (player.mode >= granted) {
    gain_coin();
  } else if (player.alive) {
    player.mode = granted;
    state_.pause = kPauseSteps;
  }
}

void World::bounce(const Body& body) {
  Player& player = state_.player;
  if (!player.alive) return;
  auto box = get_box(player);
  sweep_vertically(box, (body.y - (static_cast<float>(get_height(body.kind)) / 2)) - player.y);
  player.boost = kBounceBoost;
  player.vy = kBounceBoost * kBoostSpeed;
  player.grounded = false;
  player.shield = 1;  // even over a longer one
}

void World::harm(const Body& body) {
  Player& player = state_.player;
  emit(EventType::hurt, body.kind);
  if (player.shield > 0 || !player.alive) return;
  if (player.mode == Mode::small) {
    die();
    return;
  }
  player.mode = player.mode == Mode::fire ? Mode::large : Mode::small;
  player.shield = kShieldTicks;
  state_.pause = kPauseSteps;
}

void World::die() {
  emit(EventType::lose);
  state_.player.alive = false;
  state_.status = Status::lose;
}

void World::strike_bodies() {
  any_striker_ = false;
  for (Body& body : bodies_) {
    if (body.armed) strike_with(body);
  }
  for (std::vector<Body>* list : {&bodies_, &created_}) {
    for (Body& body : *list) {
      if (body.kind == Kind::fireball) strike_with(body);
    }
  }
}

void World::strike_with(Body& striker) {
  for (Body& target : bodies_) {
    if (striker.removed) return;
    const bool shell = target.kind == Kind::shell;
    if (&target == &striker || !(shell || is_enemy(target.kind))) continue;
    if (!meets(striker.x, striker.y, get_height(striker.kind), target, kStrikeReach)) continue;

    if (striker.kind == Kind::shell) {
      emit(EventType::shell_kill, target.kind);
      remove(target);
      if (shell) remove(striker);
      continue;
    }
    remove(striker);
    if (shell) {
      if (target.facing == 0) remove(target);
    } else if (!is_spiky(target.kind) && target.kind != Kind::bullet) {
      emit(EventType::fire_kill, target.kind);
      remove(target);
    }
  }
}

}  // namespace levelscope::mario
