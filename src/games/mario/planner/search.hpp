#pragma once

#include <cstdint>
#include <limits>
#include <queue>
#include <span>
#include <vector>

#include "games/mario/planner/heuristic_cache.hpp"
#include "games/mario/planner/key_table.hpp"
#include "games/mario/simulator/snapshots.hpp"
#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {

/// Buttons held for a few ticks. A landing, a ledge or a bounce ends it early, as the next decision cannot
/// wait.
struct Move {
  Buttons buttons = 0;
  std::uint8_t ticks = 1;
};

/// The buttons of each step that these moves make.
std::vector<Buttons> list_buttons(const TileMap& tile_map, Rules rules, std::span<const Move> moves);

/// The parameters of one search. Costs are in ticks.
struct SearchConfig {
  std::uint8_t move_ticks = 4;
  /// The weight of the elapsed ticks relative to the estimate: 0 is greedy, and 1 minimises the run's time.
  float path_cost_weight = 0.3F;
  /// See DistanceHeuristic::compute_ticks_to_go.
  float momentum = 2;
  /// States that agree to this many pixels, and pixels per tick, share a bucket.
  float bucket_pixels = 16;
  float bucket_speed = 8;
  /// If true, the nearest enemy's position is part of the bucket key, which favours waiting.
  bool buckets_by_enemy = false;
  /// If true, a state that leads its bucket is exempt from the bucket penalty, which favours the longest
  /// jumps.
  bool exempts_bucket_leader = false;
  /// If true, so is a state that repeats its parent's action, which favours new run-ups to an obstacle.
  bool exempts_repeated_action = true;
  /// If true, waiting is an action and the phase of the cannons' cycle is part of the state key, so the
  /// search can wait for a distant enemy or the next bullet.
  bool allow_waiting = false;
  DistanceHeuristic::AirJumps air_jumps{.near_enemies = 6, .elsewhere = 30};
};

/// Best-first search for a win, on the real simulator.
///
/// A state's priority is the heuristic's estimate, plus some of the time spent, plus a cost for each similar
/// state that was found before it. So at an obstacle the search tries what is new first, and then backs up
/// further and further. It merges states that are nearly equal, so running out of them proves nothing.
class Search {
 public:
  /// It never simulates more than `max_nodes` moves.
  Search(const TileMap& tile_map, Rules rules, HeuristicCache& heuristics, const SearchConfig& config,
         std::int64_t max_nodes);

  /// Queues every state on a way that an earlier search found.
  void follow(std::span<const Move> moves);

  /// Searches until it wins, runs out of states, has simulated `max_nodes`, or has simulated `stall_limit`
  /// since it last got nearer to the finish.
  void run(std::int64_t stall_limit);

  [[nodiscard]] bool won() const { return won_; }
  [[nodiscard]] bool exhausted() const { return open_.empty() && simulated_ < max_nodes_; }
  [[nodiscard]] std::int64_t nodes() const { return simulated_; }
  /// The furthest x that the player reached alive.
  [[nodiscard]] float furthest() const { return snapshots_.player(furthest_).x; }
  /// The moves that win, or else those that get furthest.
  [[nodiscard]] std::vector<Move> moves() const;

 private:
  using Id = Snapshots::Id;
  static constexpr float kDeadEnd = std::numeric_limits<float>::infinity();

  struct Node {
    Id parent = 0;
    Move move;
    bool has_repeated_action = false;  ///< whether the child that keeps the same buttons has been tried
    std::uint32_t jumps = 0;
  };
  struct Entry {
    float priority;
    Id id;
    bool operator<(const Entry& other) const {
      return priority != other.priority ? priority > other.priority : id > other.id;
    }
  };

  void expand(Entry entry);
  float try_move(Id parent, Move move, float worst_priority = kDeadEnd);
  void simulate(Id parent, Move move);
  [[nodiscard]] bool is_repeat();
  float add_child(Id parent, Move move, float worst_priority = kDeadEnd);
  [[nodiscard]] float add_to_bucket(float to_go);

  HeuristicCache& heuristics_;
  SearchConfig config_;
  std::int64_t max_nodes_;
  World world_;  // the one being simulated
  Snapshots snapshots_;
  std::vector<Node> nodes_;  // by the id of their snapshot
  std::priority_queue<Entry> open_;
  KeyTable first_ticks_;
  KeyTable bucket_sizes_;
  KeyTable bucket_leads_;
  std::int64_t simulated_ = 0;
  std::int64_t last_progress_ = 0;
  float least_to_go_ = kDeadEnd;
  Id furthest_ = 0;
  bool won_ = false;
};

}  // namespace levelscope::mario
