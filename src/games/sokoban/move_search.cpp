// A* for the fewest moves. An edge is a walk and one push, and a position has the player's exact square.

#include <algorithm>

#include "games/sokoban/matching.hpp"
#include "games/sokoban/position_table.hpp"
#include "games/sokoban/search.hpp"

namespace levelscope::sokoban {

PushPlan search_moves(const Board& board, std::int64_t max_nodes) {
  struct Node {
    PositionTable::Id parent = 0;
    int move_count = 0;
    int bound = 0;
    Push push;
  };
  const std::size_t box_count = board.boxes.size();
  Matching matching(board.goal_distances, box_count);
  PositionTable table(box_count);
  BucketQueue open;
  std::vector<Node> nodes;
  std::vector<Square> child = board.boxes;
  child.push_back(board.player);
  const auto add_child = [&](const Node& node) {
    std::uint32_t hash = PositionTable::hash_player(child.back());
    for (std::size_t box = 0; box < box_count; ++box) hash ^= PositionTable::hash_box(child[box]);
    const auto [id, is_new] = table.insert(child, hash);
    if (is_new) nodes.push_back(node);
    if (!is_new && nodes[id].move_count <= node.move_count) return;
    nodes[id] = node;
    open.push(node.move_count + node.bound, id);
  };
  add_child({.bound = matching.assign_boxes(board.boxes)});

  PushPlan plan;
  std::vector<Square> boxes;
  std::vector<std::uint8_t> has_box(board.get_square_count());
  std::vector<std::uint16_t> walks;
  while (open.size() > 0) {
    const int priority = open.get_min_priority();
    const PositionTable::Id id = open.pop();
    const Node node = nodes[id];
    if (node.move_count + node.bound < priority) continue;
    if (node.bound == 0) {
      for (PositionTable::Id step = id; step != 0; step = nodes[step].parent)
        plan.pushes.push_back(nodes[step].push);
      std::ranges::reverse(plan.pushes);
      return {PushPlan::Status::solved, plan.pushes, true, 1, plan.node_count};
    }
    if (plan.node_count == max_nodes) return plan;
    ++plan.node_count;

    boxes.assign_range(table.get_position(id).first(box_count));
    for (const Square box : boxes) has_box[box] = 1;
    board.compute_walks(has_box, table.get_position(id).back(), walks);
    matching.assign_boxes(boxes);
    for (std::size_t index = 0; index < box_count; ++index) {
      for (std::uint8_t direction = 0; direction < kDirectionCount; ++direction) {
        const Square from = boxes[index];
        const auto to = static_cast<Square>(from + board.get_offset(direction));
        const int walk = walks[from - board.get_offset(direction)];
        if (walk == DistanceTable::kUnreachable || board.is_live[to] == 0 || has_box[to] != 0) continue;
        std::swap(has_box[from], has_box[to]);
        const bool is_deadlock = board.is_freeze_deadlock(has_box, to);
        std::swap(has_box[from], has_box[to]);
        const int bound = is_deadlock ? Matching::kInfeasible : matching.compute_cost_after_move(index, to);
        if (bound >= Matching::kInfeasible) continue;
        copy_with_moved_box(boxes, index, to, child);
        child.back() = from;
        add_child({id, node.move_count + walk + 1, bound, {from, direction}});
      }
    }
    for (const Square box : boxes) has_box[box] = 0;
  }
  plan.status = PushPlan::Status::exhausted;
  return plan;
}

}  // namespace levelscope::sokoban
