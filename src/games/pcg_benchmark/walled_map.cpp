#include "games/pcg_benchmark/walled_map.hpp"

namespace levelscope::pcg_benchmark {

WalledMap::WalledMap(const Level& level, const Game& game)
    : stride_(level.width + 2), roles_(static_cast<std::size_t>(stride_) * (level.height + 2), role::kSolid) {
  const KindGrid grid = make_kind_grid(level, game);
  for (int row = 0; row < level.height; ++row) {
    for (int column = 0; column < level.width; ++column)
      roles_[((row + 1) * stride_) + column + 1] = grid.roles[grid.cells[level.index(column, row)]];
  }
}

std::vector<int> WalledMap::list_indices(Roles roles) const {
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(roles_); ++index) {
    if (has_role(index, roles)) indices.push_back(index);
  }
  return indices;
}

std::vector<float> WalledMap::compute_distances(Roles target, Roles blocked,
                                                std::span<const int> step_offsets) const {
  std::vector<float> distances(size(), kUnreachable);
  std::vector<int> queue = list_indices(target);
  queue.reserve(size());
  for (const int index : queue) distances[index] = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    for (const int offset : step_offsets) {
      const int next = queue[head] + offset;
      if (has_role(next, blocked | role::kSolid) || distances[next] != kUnreachable) continue;
      distances[next] = distances[queue[head]] + 1;
      queue.push_back(next);
    }
  }
  return distances;
}

}  // namespace levelscope::pcg_benchmark
