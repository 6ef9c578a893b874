// Search for the fewest pushes, from both ends: pushes from the start, and pulls from the solved board. A
// position has the first square of the player's region. Either side alone is complete, so exhausting one is a
// proof.

#include <algorithm>
#include <map>

#include "games/sokoban/corral.hpp"
#include "games/sokoban/matching.hpp"
#include "games/sokoban/position_table.hpp"
#include "games/sokoban/search.hpp"

namespace levelscope::sokoban {
namespace {

constexpr int kForward = 0;
constexpr int kBackward = 1;

template <typename Set>
class PushSearch {
 public:
  PushSearch(const Board& board, std::int64_t max_nodes)
      : board_(board),
        max_nodes_(max_nodes),
        floor_(board.is_floor),
        start_distances_(board.compute_distances(false)),
        corrals_(board),
        sides_{Side{Matching(board.goal_distances, board.boxes.size())},
               Side{Matching(start_distances_, board.boxes.size())}},
        table_(board.boxes.size()),
        child_(board.boxes.size() + 1),
        has_box_(board.get_square_count()) {
    for (std::size_t square = 0; square < board.get_square_count(); ++square) {
      if (board.is_live[square] != 0 && start_distances_.reaches_any(square)) usable_.toggle(square);
    }
    sides_[kForward].targets = make_set(board.goals);
    sides_[kBackward].targets = make_set(board.boxes);
  }

  PushPlan run() {
    add_roots();
    const bool is_complete = search_optimally();
    const bool is_exhausted = meeting_ == kNoPosition && (is_complete || search_greedily());
    if (meeting_ != kNoPosition)
      return {PushPlan::Status::solved, list_pushes(meeting_), is_complete, 1, node_count_};
    const double progress = 1 - (1.0 * nodes_[nearest_][kForward].bound / nodes_[0][kForward].bound);
    return {is_exhausted ? PushPlan::Status::exhausted : PushPlan::Status::limit_reached,
            list_pushes(nearest_), false, progress, node_count_};
  }

 private:
  using Id = PositionTable::Id;
  static constexpr Id kNoPosition = ~Id{0};
  static constexpr int kUnvisited = std::numeric_limits<int>::max() / 2;

  /// What one side knows of a position.
  struct Visit {
    Id parent = kNoPosition;
    int depth = kUnvisited;
    std::uint16_t bound = 0;
    Square box : 12 = 0;  ///< With `direction`, the push between it and its parent.
    Square direction : 2 = 0;
    Square is_expanded : 1 = 0;
  };
  struct Side {
    Matching matching;
    Set targets;
    BucketQueue open;
    /// In the greedy phase, a queue for each number of boxes on targets and of regions.
    std::map<std::pair<int, int>, BucketQueue> feature_queues;
    std::pair<int, int> latest_features;
  };

  static Set make_set(std::span<const Square> squares) {
    Set set;
    for (const Square square : squares) set.toggle(square);
    return set;
  }
  static std::uint32_t hash_boxes(std::span<const Square> boxes) {
    std::uint32_t hash = 0;
    for (const Square box : boxes) hash ^= PositionTable::hash_box(box);
    return hash;
  }

  void add_root(int side, const std::vector<Square>& boxes, const Set& region) {
    std::ranges::copy(boxes, child_.begin());
    child_.back() = region.find_first();
    add_position(side, hash_boxes(boxes), {.depth = 0},
                 [&] { return sides_[side].matching.assign_boxes(boxes); });
  }

  void add_roots() {
    add_root(kForward, board_.boxes,
             (floor_ - make_set(board_.boxes)).flood_from(board_.player, board_.get_stride()));
    for (Set free = floor_ - make_set(board_.goals); !free.empty();) {
      const Set region = free.flood_from(free.find_first(), board_.get_stride());
      add_root(kBackward, board_.goals, region);
      free = free - region;
    }
  }

  /// Visits `child_`. The bound is computed only for a position that is new to the side.
  template <typename ComputeBound>
  void add_position(int side, std::uint32_t box_hash, Visit visit, const ComputeBound& compute_bound) {
    const auto [id, is_new] = table_.insert(child_, box_hash ^ PositionTable::hash_player(child_.back()));
    if (is_new) nodes_.emplace_back();
    Visit& known = nodes_[id][side];
    if (known.depth <= visit.depth || (is_greedy_ && known.depth != kUnvisited)) return;
    const int bound = known.depth == kUnvisited ? compute_bound() : known.bound;
    if (bound >= Matching::kInfeasible) return;
    visit.bound = static_cast<std::uint16_t>(std::min(bound, 0xffff));
    known = visit;
    if (const int length = visit.depth + nodes_[id][1 - side].depth; length < shortest_length_) {
      shortest_length_ = length;
      meeting_ = id;
    }
    if (side == kForward && visit.bound < nodes_[nearest_][kForward].bound) nearest_ = id;
    is_greedy_ ? enqueue_by_features(side, id) : sides_[side].open.push(visit.depth + visit.bound, id);
  }

  void expand(int side, Id id) {
    if (nodes_[id][side].is_expanded) return;
    nodes_[id][side].is_expanded = 1;
    ++node_count_;
    const int stride = board_.get_stride();
    const int depth = nodes_[id][side].depth + 1;
    boxes_.assign_range(table_.get_position(id).first(board_.boxes.size()));
    const Set boxes = make_set(boxes_);
    const Set free = floor_ - boxes;
    const Set reachable = free.flood_from(table_.get_position(id).back(), stride);
    const Set movable = side == kForward ? corrals_.select_boxes(boxes, reachable) : boxes;
    const std::uint32_t box_hash = hash_boxes(boxes_);
    Matching& matching = sides_[side].matching;
    bool is_matched = false;
    for (const Square box : boxes_) has_box_[box] = 1;

    for (Square direction = 0; direction < kDirectionCount; ++direction) {
      const int offset = board_.get_offset(direction);
      Set sources = movable & (usable_ & free).shift(-offset) &
                    (side == kForward ? reachable.shift(offset)
                                      : (reachable & reachable.shift(-offset)).shift(-offset));
      while (!sources.empty()) {
        const Square from = sources.find_first();
        const auto to = static_cast<Square>(from + offset);
        sources.toggle(from);
        if (side == kForward && is_frozen_after_push(from, to)) continue;
        Set free_after = free;
        free_after.toggle(from);
        free_after.toggle(to);
        std::size_t index = 0;
        while (boxes_[index] != from) ++index;
        copy_with_moved_box(boxes_, index, to, child_);
        child_.back() = free_after.flood_from(side == kForward ? from : to + offset, stride).find_first();
        const Visit visit = side == kForward
                                ? Visit{.parent = id, .depth = depth, .box = from, .direction = direction}
                                : Visit{.parent = id,
                                        .depth = depth,
                                        .box = to,
                                        .direction = static_cast<Square>(direction ^ 2)};
        add_position(side, box_hash ^ PositionTable::hash_box(from) ^ PositionTable::hash_box(to), visit,
                     [&] {
                       if (!std::exchange(is_matched, true)) matching.assign_boxes(boxes_);
                       return matching.compute_cost_after_move(index, to);
                     });
      }
    }
    for (const Square box : boxes_) has_box_[box] = 0;
  }

  bool is_frozen_after_push(Square from, Square to) {
    std::swap(has_box_[from], has_box_[to]);
    const bool is_deadlock = board_.is_freeze_deadlock(has_box_, to);
    std::swap(has_box_[from], has_box_[to]);
    return is_deadlock;
  }

  /// A* on whichever side has the shorter queue. Returns whether the result is proved, a solution or none.
  bool search_optimally() {
    BucketQueue& forward = sides_[kForward].open;
    BucketQueue& backward = sides_[kBackward].open;
    while (forward.size() > 0 && backward.size() > 0 &&
           shortest_length_ > std::max(forward.get_min_priority(), backward.get_min_priority())) {
      if (node_count_ >= (meeting_ == kNoPosition ? (max_nodes_ + 1) / 2 : max_nodes_)) return false;
      const int side = forward.size() <= backward.size() ? kForward : kBackward;
      expand(side, sides_[side].open.pop());
    }
    return true;
  }

  void enqueue_by_features(int side, Id id) {
    const Set boxes = make_set(table_.get_position(id).first(board_.boxes.size()));
    int region_count = 0;
    for (Set free = floor_ - boxes; !free.empty(); ++region_count)
      free = free - free.flood_from(free.find_first(), board_.get_stride());
    sides_[side].feature_queues[{(boxes & sides_[side].targets).count(), region_count}].push(
        nodes_[id][side].bound, id);
  }

  /// Takes the lowest bound from each feature queue in turn, after Shoham and Schaeffer (2020), so that no
  /// dead end absorbs the whole search. Returns whether a side ran out of positions.
  bool search_greedily() {
    is_greedy_ = true;
    for (const int side : {kForward, kBackward}) {
      while (sides_[side].open.size() > 0) enqueue_by_features(side, sides_[side].open.pop());
    }
    for (int side = kForward; meeting_ == kNoPosition && node_count_ < max_nodes_; side = 1 - side) {
      auto& queues = sides_[side].feature_queues;
      if (queues.empty()) return true;
      auto next = queues.upper_bound(sides_[side].latest_features);
      if (next == queues.end()) next = queues.begin();
      sides_[side].latest_features = next->first;
      const Id id = next->second.pop();
      if (next->second.size() == 0) queues.erase(next);
      expand(side, id);
    }
    return false;
  }

  /// From the start to `position`, and on to the solved board if the backward side has visited it.
  [[nodiscard]] std::vector<Push> list_pushes(Id position) const {
    std::vector<Push> pushes;
    for (const int side : {kForward, kBackward}) {
      for (Id id = position; nodes_[id][side].parent != kNoPosition; id = nodes_[id][side].parent)
        pushes.push_back({nodes_[id][side].box, static_cast<std::uint8_t>(nodes_[id][side].direction)});
      if (side == kForward) std::ranges::reverse(pushes);
    }
    return pushes;
  }

  const Board& board_;
  std::int64_t max_nodes_;
  Set floor_;
  Set usable_;  ///< The squares that lie between some initial box and some goal.
  DistanceTable start_distances_;
  CorralFinder<Set> corrals_;
  std::array<Side, 2> sides_;
  PositionTable table_;
  std::vector<std::array<Visit, 2>> nodes_;  ///< By position, then by side.
  std::int64_t node_count_ = 0;
  bool is_greedy_ = false;
  Id meeting_ = kNoPosition;
  int shortest_length_ = kUnvisited;
  Id nearest_ = 0;

  std::vector<Square> boxes_;
  std::vector<Square> child_;
  std::vector<std::uint8_t> has_box_;
};

}  // namespace

PushPlan search_pushes(const Board& board, std::int64_t max_nodes) {
  return dispatch_on_size(board, [&]<typename Set> { return PushSearch<Set>(board, max_nodes).run(); });
}

}  // namespace levelscope::sokoban
