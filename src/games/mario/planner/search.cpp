#include "games/mario/planner/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "games/mario/simulator/physics.hpp"

namespace levelscope::mario {
namespace {

constexpr Buttons kRun = kRight | kSpeed;
constexpr Buttons kRunBack = kLeft | kSpeed;
constexpr Move kWait{.buttons = 0, .ticks = 20};

// Costs, in ticks.
constexpr float kBucketPenalty = 8;  // for each earlier state of the same bucket
constexpr float kJumpCost = 0.3F;    // so that the run has no jumps that gain nothing
constexpr float kSiblingDelay = 2;   // before other buttons are tried where carrying on went well

/// Whether the player would leave the ground in the next tick at this speed.
bool is_at_ledge(const World& world) {
  const Player& player = world.player();
  const float x = player.x + (player.vx / kHorizontalDrag);
  const auto carries = [&](float at) {
    return has(world.tile(to_cell(at), to_cell(player.y + 1)), kStopsDownward);
  };
  return !carries(x - kHalfWidth) && !carries(x + kHalfWidth);
}

/// Calls `pressed` with the buttons of each step.
template <class Pressed>
void make_move(World& world, Move move, Pressed pressed) {
  const Player& player = world.player();
  for (int tick = 0; tick < move.ticks && world.running(); ++tick) {
    const bool must_release = player.grounded && !player.jump_ready;
    const Buttons buttons = must_release ? move.buttons & ~kJump : move.buttons;
    do {
      world.step(buttons);
      pressed(buttons);
    } while (world.paused() && world.running());
    if (player.boost == kBounceBoost || (player.grounded && (!player.was_grounded || is_at_ledge(world))))
      break;
  }
}

/// Folds the rounded parts of a state into one number.
class StateKey {
 public:
  StateKey& add(int part) {
    value_ = (value_ * 0x9e3779b97f4a7c15U) + static_cast<std::uint32_t>(part);
    return *this;
  }
  StateKey& add(float part, float step) {
    constexpr float kAboveZero = 4096;  // so that truncating rounds down
    return add(static_cast<int>((part + kAboveZero) / step));
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 1;
};

int get_moment(const World& world, const SearchConfig& config) {
  return config.allow_waiting ? world.tick() % kCannonPeriod / kWait.ticks : 0;
}

/// Equal for states that are worth trying only once.
std::uint64_t compute_state_key(const World& world, const SearchConfig& config) {
  constexpr float kNearTopSpeed = 8;  // from here on, a little more decides the longest jumps
  constexpr float kNearBodies = 48;
  const Player& player = world.player();
  StateKey key;
  key.add(player.x, 2).add(player.y, 2).add(player.grounded ? 0 : player.vy, 2);
  key.add(player.vx, player.vx > kNearTopSpeed ? 0.2F : 1);
  key.add(player.boost).add(player.jump_ready).add(player.ducking).add(static_cast<int>(player.mode));
  key.add(world.bumps()).add(get_moment(world, config));
  for (const Body& body : world.bodies()) {
    if (std::abs(body.x - player.x) < kNearBodies) key.add(body.x, 8).add(body.y, 8).add(body.timer / 4);
  }
  return key.value();
}

/// On the ground, falling slowly, falling fast, or one of several stages of rising.
int get_phase(const Player& player) {
  if (player.grounded) return 0;
  if (player.boost > 0) return 3 + (player.boost / 2);
  return player.vy < 8 ? 1 : 2;
}

const Body* find_nearest_body(const World& world) {
  const Body* nearest = nullptr;
  float least = 64;
  for (const Body& body : world.bodies()) {
    const float distance =
        std::max(std::abs(body.x - world.player().x), std::abs(body.y - world.player().y) / 2);
    if (distance < least) {
      least = distance;
      nearest = &body;
    }
  }
  return nearest;
}

std::uint64_t compute_bucket_key(const World& world, const SearchConfig& config, unsigned revealed) {
  const Player& player = world.player();
  StateKey key;
  key.add(player.x, config.bucket_pixels).add(player.y, config.bucket_pixels);
  // Speed on the ground decides how far the next jump goes, so it is told apart more finely.
  key.add(player.vx, player.grounded ? config.bucket_speed / 2 : config.bucket_speed);
  key.add(get_phase(player)).add(static_cast<int>(player.mode)).add(get_moment(world, config));
  key.add(static_cast<int>(revealed));
  if (!config.buckets_by_enemy) return key.value();
  if (const Body* body = find_nearest_body(world))
    key.add(body->x, kCell).add(body->y, kCell).add(body->facing);
  return key.add(world.bumps() > 0).value();
}

}  // namespace

std::vector<Buttons> list_buttons(const TileMap& tile_map, Rules rules, std::span<const Move> moves) {
  std::vector<Buttons> buttons;
  World world(tile_map, rules);
  for (const Move move : moves) make_move(world, move, [&](Buttons held) { buttons.push_back(held); });
  return buttons;
}

Search::Search(const TileMap& tile_map, Rules rules, HeuristicCache& heuristics, const SearchConfig& config,
               std::int64_t max_nodes)
    : heuristics_(heuristics),
      config_(config),
      max_nodes_(max_nodes),
      world_(tile_map, rules),
      nodes_{{.move = {kRun}}},
      won_(world_.status() == Status::win) {
  open_.push({heuristics_.compute_ticks_to_go(world_, 0), snapshots_.save(world_)});
}

void Search::follow(std::span<const Move> moves) {
  Id parent = 0;
  for (const Move move : moves) {
    if (simulated_ == max_nodes_) return;
    simulate(parent, move);
    add_child(parent, move);
    parent = static_cast<Id>(nodes_.size() - 1);
  }
}

void Search::run(std::int64_t stall_limit) {
  while (!won_ && !open_.empty() && simulated_ < max_nodes_ && simulated_ - last_progress_ < stall_limit &&
         !snapshots_.full()) {
    const Entry entry = open_.top();
    open_.pop();
    expand(entry);
  }
}

void Search::expand(Entry entry) {
  const Player player = snapshots_.player(entry.id);
  const Buttons before = nodes_[entry.id].move.buttons;
  const Buttons same = player.boost > 0 ? before : before & ~kJump;
  const bool keeps_priority = config_.exempts_repeated_action && (same & kRight) != 0;
  const float worst = keeps_priority ? entry.priority : kDeadEnd;
  const auto holding = [&](Buttons buttons) { return Move{buttons, config_.move_ticks}; };
  // Most of a level takes nothing but carrying on, so the other buttons wait until that has failed.
  if (!std::exchange(nodes_[entry.id].has_repeated_action, true) &&
      try_move(entry.id, holding(same), worst) <= entry.priority) {
    open_.push({entry.priority + kSiblingDelay, entry.id});
    return;
  }
  if (config_.allow_waiting && player.grounded) try_move(entry.id, kWait);
  const bool can_jump = player.grounded || player.boost > 0;
  const bool can_duck = player.grounded && player.mode != Mode::small;
  for (const Buttons steering : {kRun, Buttons{0}, kRunBack, kDown}) {
    if (steering == kDown && !can_duck) continue;
    if (steering != same) try_move(entry.id, holding(steering));
    if (can_jump && (steering | kJump) != same) try_move(entry.id, holding(steering | kJump));
  }
}

/// Returns the child's priority.
float Search::try_move(Id parent, Move move, float worst_priority) {
  if (won_ || simulated_ == max_nodes_) return kDeadEnd;
  simulate(parent, move);
  won_ = world_.status() == Status::win;
  if (!won_ && (!world_.running() || is_repeat())) return kDeadEnd;
  return add_child(parent, move, worst_priority);
}

void Search::simulate(Id parent, Move move) {
  ++simulated_;
  snapshots_.load(parent, world_);
  make_move(world_, move, [](Buttons) {});
}

/// Whether nearly the same state was reached before, and no later on the clock.
bool Search::is_repeat() {
  std::uint32_t& first_tick = first_ticks_[compute_state_key(world_, config_)];
  const auto tick = static_cast<std::uint32_t>(world_.tick());
  if (first_tick != 0 && first_tick <= tick) return true;
  first_tick = tick;
  return false;
}

float Search::add_child(Id parent, Move move, float worst_priority) {
  const Player& player = world_.player();
  const bool jumped = (move.buttons & kJump) != 0 && snapshots_.player(parent).grounded;
  const Id id = snapshots_.save(world_, parent);
  nodes_.push_back({.parent = parent, .move = move, .jumps = nodes_[parent].jumps + (jumped ? 1 : 0)});
  if (won_ || player.x > furthest()) furthest_ = id;

  const float to_go = heuristics_.compute_ticks_to_go(world_, config_.momentum);
  if (to_go < least_to_go_) {
    least_to_go_ = to_go;
    last_progress_ = simulated_;
  }
  const float cost = to_go + (config_.path_cost_weight * static_cast<float>(world_.tick())) +
                     (kJumpCost * static_cast<float>(nodes_[id].jumps));
  const float priority =
      std::max(cost, std::min(cost + (kBucketPenalty * add_to_bucket(to_go)), worst_priority));
  open_.push({priority, id});
  return priority;
}

/// Adds the world to its bucket, and returns how many it must queue behind.
float Search::add_to_bucket(float to_go) {
  const std::uint64_t key = compute_bucket_key(world_, config_, heuristics_.revealed(world_));
  const auto earlier = static_cast<float>(bucket_sizes_[key]++);
  if (!config_.exempts_bucket_leader) return earlier;

  // A lead is in sixteenths of a tick, and a pixel of height, now or in a moment, is worth about one.
  constexpr float kMaxLag = 1 << 23;
  constexpr std::uint32_t kClearLead = 5;
  const Player& player = world_.player();
  const float lag = (16 * to_go) + player.y + (player.grounded ? 0 : 3 * player.vy);
  const auto lead = static_cast<std::uint32_t>(std::max(kMaxLag - lag, 0.0F));
  std::uint32_t& best_lead = bucket_leads_[key];
  if (lead < best_lead + kClearLead) return earlier;
  best_lead = lead;
  return 0;
}

std::vector<Move> Search::moves() const {
  std::vector<Move> moves;
  for (Id id = furthest_; id != 0; id = nodes_[id].parent) moves.push_back(nodes_[id].move);
  std::ranges::reverse(moves);
  return moves;
}

}  // namespace levelscope::mario
