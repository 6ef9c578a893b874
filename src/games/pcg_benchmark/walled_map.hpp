#pragma once

#include <span>

#include "levelscope/game/game.hpp"
#include "levelscope/play/solver.hpp"

namespace levelscope::pcg_benchmark {

/// The roles of a level's cells, with a solid cell beyond each edge. An index counts those too.
class WalledMap {
 public:
  static constexpr float kUnreachable = std::numeric_limits<float>::infinity();

  WalledMap(const Level& level, const Game& game);

  [[nodiscard]] int get_stride() const { return stride_; }
  [[nodiscard]] std::size_t size() const { return roles_.size(); }
  [[nodiscard]] bool has_role(int index, Roles roles) const { return (roles_[index] & roles) != 0; }
  [[nodiscard]] Cell get_cell(int index) const { return {(index % stride_) - 1, (index / stride_) - 1}; }
  [[nodiscard]] std::vector<int> list_indices(Roles roles) const;
  /// The fewest steps from each index to one with the role `target` that enter none with a role of `blocked`.
  [[nodiscard]] std::vector<float> compute_distances(Roles target, Roles blocked,
                                                     std::span<const int> step_offsets) const;

 private:
  int stride_;
  std::vector<Roles> roles_;
};

}  // namespace levelscope::pcg_benchmark
