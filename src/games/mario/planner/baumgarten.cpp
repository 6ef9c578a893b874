// Robin Baumgarten's A* agent (Togelius, Karakovskiy and Baumgarten 2010, "The 2009 Mario AI Competition"),
// as the Mario AI Framework has it. Its habits are kept, even where they lose levels, because papers' numbers
// rest on them. The one change is a node limit in place of 40 ms on the wall clock.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>

#include "games/mario/planner/agents.hpp"
#include "games/mario/planner/key_table.hpp"
#include "games/mario/simulator/physics.hpp"
#include "games/mario/simulator/snapshots.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/random.hpp"

namespace levelscope::mario {
namespace {

/// In the order in which they are queued. Ties go to the first, which decides how much the agent jumps.
constexpr std::array<Buttons, 10> kButtonSets{
    kJump,          kSpeed | kJump, kRight | kSpeed, kRight | kSpeed | kJump, kRight,
    kRight | kJump, kLeft,          kLeft | kJump,   kLeft | kSpeed,          kLeft | kSpeed | kJump};

constexpr int kStepsPerMove = 2;
constexpr float kElapsedWeight = 0.9F;
constexpr float kSurpriseTolerance = 0.1F;
constexpr float kRevisitPenalty = 1500;
constexpr int kRevisitSteps = 4;
constexpr float kHorizon = 176;
constexpr float kFurthestMargin = 20;
constexpr double kNodeLimitSpread = 0.5;

/// Ticks to a goal far on the right, at top speed, counting the distance that momentum is worth.
float compute_ticks_to_far_goal(float x, float vx) {
  constexpr float kFarGoal = 100'000;
  return (kFarGoal - (x + (vx / (1 - kHorizontalDrag)))) / kTopSpeed;
}

/// The same after a move, if nothing is in the way.
float compute_ticks_after_free_move(const Player& player, Buttons buttons) {
  const float acceleration = (buttons & kSpeed) != 0 ? kRunAcceleration : kWalkAcceleration;
  const auto direction = static_cast<float>(((buttons & kRight) != 0) - ((buttons & kLeft) != 0));
  float distance = 0;
  float vx = player.vx;
  for (int step = 0; step < kStepsPerMove; ++step) {
    vx += direction * acceleration;
    distance += vx;
    vx *= kHorizontalDrag;
  }
  return compute_ticks_to_far_goal(player.x + distance, vx);
}

/// One search, from where the agent expects to be when its current move ends.
class Lookahead {
 public:
  explicit Lookahead(const World& world) : world_(world) { restart(world); }

  void restart(const World& world) {
    snapshots_.clear();
    visits_.clear();
    queue_.clear();
    queued_.clear();
    const Player& player = world.player();
    nodes_.assign(1, {.ticks = compute_ticks_to_far_goal(player.x, player.vx),
                      .snapshot = snapshots_.save(world),
                      .simulated = true,
                      .running = world.running()});
    best_ = furthest_ = 0;
    queue_children(0);
  }

  /// Searches on until the horizon or the budget is reached. Returns the nodes simulated.
  std::int64_t search(std::int64_t node_limit) {
    std::int64_t simulated = 0;
    std::uint32_t current = best_;
    bool expanded = false;
    for (; node_limit > 0 && !queue_.empty() && !(expanded && past_horizon(best_)) && !snapshots_.full();
         --node_limit) {
      std::ranges::pop_heap(queue_, std::greater{});
      current = queued_[static_cast<std::uint32_t>(queue_.back())];
      queue_.pop_back();
      if (!nodes_[current].simulated) {
        simulate(nodes_[current]);
        ++simulated;
      }
      expanded = consider(current);
    }
    if (!past_horizon(current) && get_x(furthest_) > get_x(best_) + kFurthestMargin) best_ = furthest_;
    return simulated;
  }

  /// The buttons on the way to the best node, step by step.
  [[nodiscard]] std::deque<Buttons> best_buttons() const {
    std::deque<Buttons> buttons;
    for (std::uint32_t at = best_; at != 0; at = nodes_[at].parent) {
      buttons.insert(buttons.begin(), kStepsPerMove, nodes_[at].buttons);
    }
    return buttons;
  }

 private:
  struct Node {
    std::uint32_t parent = 0;
    int steps = 0;       ///< since the search's start
    float expected = 0;  ///< the ticks to go by which it was queued
    float ticks = 0;     ///< the ticks to go as simulated, with penalties
    Snapshots::Id snapshot = 0;
    Buttons buttons = 0;
    bool simulated = false;
    bool running = false;
    bool revisit = false;
  };

  [[nodiscard]] const Player& get_player(std::uint32_t node) const {
    return snapshots_.player(nodes_[node].snapshot);
  }
  [[nodiscard]] float get_x(std::uint32_t node) const { return get_player(node).x; }
  [[nodiscard]] bool past_horizon(std::uint32_t node) const { return get_x(node) - get_x(0) >= kHorizon; }

  void enqueue(std::uint32_t node, float ticks) {
    // Priorities are positive, and positive floats are ordered as their bits are.
    const float priority = std::max(ticks + (kElapsedWeight * static_cast<float>(nodes_[node].steps)), 0.0F);
    queue_.push_back((std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << 32U) | queued_.size());
    queued_.push_back(node);
    std::ranges::push_heap(queue_, std::greater{});
  }

  void queue_children(std::uint32_t parent) {
    if (!nodes_[parent].running) return;
    const auto may_jump = [&](std::uint32_t node) {
      return get_player(node).jump_ready || get_player(node).boost > 0;
    };
    const bool jumps = may_jump(parent) || may_jump(nodes_[parent].parent);
    for (const Buttons buttons : kButtonSets) {
      if ((buttons & kJump) != 0 && !jumps) continue;
      const float expected = compute_ticks_after_free_move(get_player(parent), buttons);
      nodes_.push_back({.parent = parent,
                        .steps = nodes_[parent].steps + kStepsPerMove,
                        .expected = expected,
                        .buttons = buttons});
      enqueue(static_cast<std::uint32_t>(nodes_.size() - 1), expected);
    }
  }

  void simulate(Node& node) {
    const Snapshots::Id before = nodes_[node.parent].snapshot;
    snapshots_.load(before, world_);
    for (int step = 0; step < kStepsPerMove; ++step) world_.step(node.buttons);
    const Player& player = world_.player();
    int damage = player.mode < snapshots_.player(before).mode ? 1 : 0;
    if (world_.status() == Status::lose)
      damage += player.y > get_cell_edge(world_.tile_map().height()) ? 5 : 2;
    node.ticks = compute_ticks_to_far_goal(player.x, player.vx) +
                 static_cast<float>(damage * (1'000'000 - (100 * node.steps)));
    node.snapshot = snapshots_.save(world_, before);
    node.simulated = true;
    node.running = world_.running();
  }

  /// Expands a node, unless it is worse than it was queued for and so goes back. True if it was expanded.
  bool consider(std::uint32_t index) {
    Node& node = nodes_[index];
    if (!node.revisit && visited_nearby(index)) {
      node.revisit = true;
      node.expected = node.ticks + kRevisitPenalty;
    } else if (node.ticks - node.expected > kSurpriseTolerance) {
      node.expected = node.ticks;
    } else {
      visits_[visit_key(index, 0, 0)] |= step_bit(node.steps);
      if (node.ticks < nodes_[best_].ticks) best_ = index;
      if (get_x(index) > get_x(furthest_)) furthest_ = index;
      queue_children(index);
      return true;
    }
    enqueue(index, node.expected);
    return false;
  }

  [[nodiscard]] std::uint64_t visit_key(std::uint32_t node, int right, int down) const {
    const auto x = static_cast<std::uint32_t>(static_cast<int>(get_player(node).x) + right);
    const auto y = static_cast<std::uint32_t>(static_cast<int>(get_player(node).y) + down);
    return (std::uint64_t{x} << 32U) | y;
  }

  /// Each pixel has a bit for each depth at which it was expanded. Depths repeat after 32 moves.
  static std::uint32_t step_bit(int steps) { return std::rotl(1U, steps / kStepsPerMove); }

  [[nodiscard]] bool visited_nearby(std::uint32_t node) const {
    std::uint32_t recently = 0;
    for (int ago = 0; ago <= kRevisitSteps; ago += kStepsPerMove)
      recently |= step_bit(nodes_[node].steps - ago);
    for (const int right : {0, -1, 1}) {
      for (const int down : {0, -1, 1}) {
        if ((visits_.at(visit_key(node, right, down)) & recently) != 0) return true;
      }
    }
    return false;
  }

  World world_;
  Snapshots snapshots_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> queue_;   // a heap of priorities, each followed by its index in queued_
  std::vector<std::uint32_t> queued_;  // nodes, in the order of queueing
  KeyTable visits_;
  std::uint32_t best_ = 0;
  std::uint32_t furthest_ = 0;
};

}  // namespace

BaumgartenRun play_baumgarten(const TileMap& tile_map, Rules rules, std::int64_t nodes_per_step,
                              std::uint64_t seed) {
  if (rules.seconds == 0) fail("Baumgarten's agent never gives up, so it needs a time limit above 0");
  Random random(seed);
  World world(tile_map, rules);
  World predicted = world;
  Lookahead lookahead(world);
  std::deque<Buttons> intended(kStepsPerMove, kRight | kSpeed);
  BaumgartenRun run;
  for (int steps_to_replan = 0; world.running(); --steps_to_replan) {
    if (steps_to_replan <= 0 || intended.empty()) {
      if (!run.buttons.empty()) intended = lookahead.best_buttons();
      steps_to_replan = std::min(kStepsPerMove, static_cast<int>(intended.size()));
      predicted = world;
      for (int step = 0; step < steps_to_replan; ++step) predicted.step(intended[step]);
      lookahead.restart(predicted.status() == Status::lose ? world : predicted);
    }
    const double share = 1 + (kNodeLimitSpread * (random.uniform() - 0.5));
    run.nodes += lookahead.search(std::llround(share * static_cast<double>(nodes_per_step)));

    run.buttons.push_back(intended.empty() ? Buttons{0} : intended.front());
    if (!intended.empty()) intended.pop_front();
    world.step(run.buttons.back());
  }
  return run;
}

}  // namespace levelscope::mario
