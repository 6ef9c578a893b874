#include "games/grid/flood.hpp"

#include <algorithm>

namespace levelscope::grid_model {
namespace {

// In steps. On random worlds of 512 x 512 cells these cut the nodes to a third; longer delays gain little
// more, and widen the search for a near target.
constexpr int kAbilityDelay = 31;
constexpr int kSteeringDelay = 2;
constexpr int kDelayCount = kAbilityDelay + 1;

int get_delay(Node source, const Move& move) {
  if (move.target.is_resting() || move.ability == ability::kWallJump) return 0;
  if (move.ability != 0) return kAbilityDelay;
  return move.target.reach < source.reach ? kSteeringDelay : 0;
}

}  // namespace

Flood::Flood(const MoveRules& rules, NodeCounter& nodes, FloodOrder order)
    : rules_(rules),
      nodes_(nodes),
      class_count_(rules.class_count()),
      delayed_(order == FloodOrder::by_cost && rules.terrain().movement().get_abilities() != 0 ? kDelayCount
                                                                                               : 0) {}

std::span<Move> Flood::delay_moves(std::span<Move> moves, int index, int time) {
  const Node source = entries_[index].node;
  std::size_t kept_count = 0;
  for (const Move& move : moves) {
    if (!is_new(move.target)) continue;
    if (const int delay = get_delay(source, move); delay > 0) {
      delayed_[(time + delay) % kDelayCount].emplace_back(move.target, index);
      ++delayed_count_;
    } else {
      moves[kept_count++].target = move.target;
    }
  }
  return moves.first(kept_count);
}

void Flood::clear() {
  // Clearing the marks of one entry takes about as long as filling this many bytes at once.
  constexpr std::size_t kBytesPerEntry = 256;
  if (entries_.size() * kBytesPerEntry >= marks_.size()) {
    marks_.assign(static_cast<std::size_t>(rules_.terrain().cell_count()) * class_count_, 0);
  } else {
    for (const Entry& entry : entries_) std::fill_n(&marks_[get_first_mark(entry.node)], class_count_, 0);
  }
  entries_.clear();
  for (std::vector<Entry>& entries : delayed_) entries.clear();
  delayed_count_ = 0;
}

std::vector<Node> Flood::get_path_to(int entry_index) const {
  std::vector<Node> path = {entries_[entry_index].node};
  while (entries_[entry_index].parent != entry_index) {
    entry_index = entries_[entry_index].parent;
    path.push_back(entries_[entry_index].node);
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace levelscope::grid_model
