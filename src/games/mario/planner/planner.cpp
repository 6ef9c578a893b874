// The planner: one quick search, which wins nearly every level that can be won; then the proofs; then more
// searches with other configurations, until the node limit is reached. The time that a search needs on a hard
// level varies by orders of magnitude with its configuration, so several short ones win more than one long
// one (Gomes, Selman and Kautz 1998, "Boosting combinatorial search through randomization").
#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "games/mario/planner/agents.hpp"
#include "games/mario/planner/search.hpp"
#include "games/mario/proof/entity_reachability.hpp"

namespace levelscope::mario {
namespace {

constexpr std::int64_t kBaseNodeLimit = 60'000;
constexpr std::int64_t kNodeLimitPerColumn = 300;
constexpr std::int64_t kMinNodeLimit = 50'000;

constexpr SearchConfig kOpening{.path_cost_weight = 0.4F,
                                .momentum = 6,
                                .exempts_repeated_action = false,
                                .air_jumps = {.elsewhere = 30}};
/// Nodes without progress after which a search gives way to the next.
constexpr std::int64_t kOpeningStallLimit = 1000;
constexpr std::int64_t kFirstStallLimit = 5000;  // it doubles with each round of the configurations
/// A later search takes over the best way so far, but for its last moves, which may be what led into a dead
/// end.
constexpr std::size_t kMovesRedone = 40;

constexpr std::array<SearchConfig, 7> kSearchConfigs{{
    {},
    {.move_ticks = 3,
     .momentum = 8,
     .bucket_pixels = 32,
     .bucket_speed = 4,
     .exempts_bucket_leader = true,
     .air_jumps = {20, 200}},
    {.move_ticks = 6,
     .path_cost_weight = 0,
     .bucket_pixels = 32,
     .buckets_by_enemy = true,
     .allow_waiting = true,
     .air_jumps = {6, 200}},
    {.bucket_pixels = 32, .buckets_by_enemy = true, .exempts_bucket_leader = true},
    {.move_ticks = 5,
     .path_cost_weight = 0.1F,
     .momentum = 5,
     .buckets_by_enemy = true,
     .air_jumps = {6, 200}},
    {.move_ticks = 3,
     .path_cost_weight = 0.15F,
     .momentum = 5,
     .bucket_pixels = 32,
     .buckets_by_enemy = true,
     .air_jumps = {20, 30}},
    {.move_ticks = 2,
     .path_cost_weight = 0.15F,
     .momentum = 8,
     .bucket_pixels = 24,
     .exempts_bucket_leader = true,
     .air_jumps = {10, 10}},
}};

/// For tight spots, in which the other configurations run out of states.
constexpr SearchConfig kTickByTick{.move_ticks = 1, .buckets_by_enemy = true};

/// The best that the searches have found so far.
struct Attempt {
  std::vector<Move> moves;
  float x = -1;
  bool won = false;
};

std::vector<Cell> list_hidden_blocks(const TileMap& tile_map) {
  std::vector<Cell> blocks;
  for (int column = 0; column < tile_map.width(); ++column) {
    for (int row = 0; row < tile_map.height(); ++row) {
      if (is_hidden(tile_map.tile(column, row))) blocks.push_back({column, row});
    }
  }
  return blocks;
}

class Planner {
 public:
  Planner(const TileMap& tile_map, Rules rules, std::optional<std::int64_t> max_nodes)
      : tile_map_(tile_map),
        rules_(rules),
        goal_(tile_map.finish_column()),
        has_explicit_limit_(max_nodes.has_value()),
        max_nodes_(max_nodes.value_or(kBaseNodeLimit + (kNodeLimitPerColumn * tile_map.width()))) {}

  Plan find_plan() {
    bool is_exhausted = run_search(kOpening, kOpeningStallLimit, {});
    std::optional<Proof> proof;
    if (!best_.won) proof = prove_unwinnable(tile_map_, rules_);
    if (!best_.won && !proof && is_exhausted) proof = prove_by_exhaustion(tile_map_, rules_);
    if (proof) {
      approach_obstacle(*proof);
    } else if (!is_done()) {
      is_exhausted = try_configs();
    }
    return {.buttons = list_buttons(tile_map_, rules_, best_.moves),
            .nodes = nodes_,
            .proof = proof,
            .obstacle = best_.won || proof ? Obstacle::node_limit : find_obstacle(),
            .is_exhausted = is_exhausted};
  }

 private:
  /// One more search, if need be, so that the run ends at the obstacle and not before.
  void approach_obstacle(const Proof& proof) {
    goal_ = proof.obstacle == Obstacle::wall ? proof.last_column : proof.last_standable_cell.column;
    if (best_.x < get_cell_edge(goal_) && !is_done())
      run_search(kSearchConfigs.front(), kOpeningStallLimit, best_.moves);
  }

  /// Returns whether every search ran out of states.
  bool try_configs() {
    // Revealing a block takes time, so hidden blocks are heeded only if they give hope.
    const std::vector<Cell> hidden = list_hidden_blocks(tile_map_);
    const int without_blocks = get_node_limit_divisor({});
    const int with_blocks = hidden.empty() ? without_blocks : get_node_limit_divisor(hidden);
    if (with_blocks < without_blocks) hidden_ = hidden;
    if (!has_explicit_limit_)
      max_nodes_ = std::max(max_nodes_ / std::min(with_blocks, without_blocks), kMinNodeLimit);
    for (std::int64_t stall_limit = kFirstStallLimit;; stall_limit *= 2) {
      bool is_exhausted = true;
      std::array configs = kSearchConfigs;
      if (is_cannon_nearby()) std::ranges::stable_partition(configs, &SearchConfig::allow_waiting);
      for (SearchConfig config : configs) {
        if (is_done()) return false;
        std::size_t kept = best_.moves.size() - std::min(best_.moves.size(), kMovesRedone);
        if (is_short_of_time()) {
          // The way so far is too slow, so start afresh and mind the clock.
          config.path_cost_weight += 0.6F;
          config.momentum = 9;
          kept = 0;
        }
        is_exhausted &= run_search(config, stall_limit, std::span(best_.moves).first(kept));
      }
      if (is_exhausted) return is_done() || run_search(kTickByTick, max_nodes_, {});
      if (stall_limit > max_nodes_ / 2) return false;
    }
  }

  /// Near the end of the best attempt, or the start of its last jump.
  [[nodiscard]] bool is_cannon_nearby() const {
    return std::ranges::any_of(tile_map_.sources(), [&](const Source& source) {
      return source.kind == Kind::bullet &&
             std::abs(get_cell_center(source.cell.column) - best_.x) < 2 * kView;
    });
  }

  /// What the default node limit is divided by. Where plain jumps cannot do it, wins are rare and come early
  /// if at all.
  [[nodiscard]] int get_node_limit_divisor(std::span<const Cell> hidden) {
    if (DistanceHeuristic::has_path(tile_map_, nullptr, hidden)) return 1;
    return DistanceHeuristic::has_path(tile_map_, &get_reachability(), hidden) ? 3 : 4;
  }

  const EntityReachability& get_reachability() {
    if (!reachability_) {
      reachability_.emplace(tile_map_).fire_cannons_up_to(tile_map_.width());
      reachability_->respawn_walkers_up_to(tile_map_.width());
    }
    return *reachability_;
  }

  [[nodiscard]] bool is_done() const { return best_.won || nodes_ >= max_nodes_; }

  /// Returns whether the search ran out of states.
  bool run_search(const SearchConfig& config, std::int64_t stall_limit, std::span<const Move> known_path) {
    // The blocks that matter most are those near where the best attempt is stuck.
    std::ranges::stable_sort(hidden_, {},
                             [&](Cell block) { return std::abs(get_cell_center(block.column) - best_.x); });
    HeuristicCache heuristics(tile_map_, goal_, config.air_jumps,
                              config.air_jumps.near_enemies > 0 ? &get_reachability() : nullptr, hidden_);
    Search search(tile_map_, rules_, heuristics, config, max_nodes_ - nodes_);
    search.follow(known_path);
    search.run(stall_limit);
    nodes_ += search.nodes();
    if (search.won() || search.furthest() > best_.x) {
      best_ = {search.moves(), search.furthest(), search.won()};
    }
    return search.exhausted();
  }

  [[nodiscard]] World replay_best_attempt() const {
    World world(tile_map_, rules_);
    for (const Buttons buttons : list_buttons(tile_map_, rules_, best_.moves)) world.step(buttons);
    return world;
  }

  /// Whether the best attempt could not finish in time even if the rest of the level were flat.
  [[nodiscard]] bool is_short_of_time() const {
    constexpr int kSpareTicks = 10;
    const float ticks_needed = (get_cell_edge(tile_map_.finish_column()) - best_.x) / kTopSpeed;
    return static_cast<float>(get_last_tick(rules_.seconds) - replay_best_attempt().tick() - kSpareTicks) <
           ticks_needed;
  }

  /// What the best attempt ends at. It only words the reason.
  [[nodiscard]] Obstacle find_obstacle() const {
    if (max_nodes_ < kOpeningStallLimit) return Obstacle::node_limit;
    if (is_short_of_time()) return Obstacle::time_limit;
    const World world = replay_best_attempt();
    const Player& player = world.player();
    const Cell at{to_cell(player.x), to_cell(player.y)};
    const auto ground_below = [&](int row) { return has(world.tile(at.column, row), kStopsDownward); };
    if (std::ranges::none_of(std::views::iota(std::min(at.row, tile_map_.height()), tile_map_.height()),
                             ground_below)) {
      return Obstacle::gap;
    }
    const auto wall_ahead = [&](float y) { return has(world.tile(at.column + 1, to_cell(y)), kStopsPlain); };
    if (wall_ahead(player.y) || wall_ahead(player.y - static_cast<float>(player.height)))
      return Obstacle::wall;
    const auto near = [&](const Body& body) { return std::abs(body.x - player.x) < 3 * kCell; };
    return std::ranges::any_of(world.bodies(), near) ? Obstacle::enemy : Obstacle::node_limit;
  }

  const TileMap& tile_map_;
  Rules rules_;
  int goal_;  // the column that searches head for
  bool has_explicit_limit_;
  std::int64_t max_nodes_;
  std::int64_t nodes_ = 0;
  std::optional<EntityReachability> reachability_;
  std::vector<Cell> hidden_;  // the hidden blocks that searches heed
  Attempt best_;
};

}  // namespace

Plan plan(const TileMap& tile_map, Rules rules, std::optional<std::int64_t> max_nodes) {
  return Planner(tile_map, rules, max_nodes).find_plan();
}

}  // namespace levelscope::mario
