#pragma once

#include <limits>
#include <optional>

#include "games/sokoban/square_set.hpp"

namespace levelscope::sokoban {

/// A corral is an area that boxes close off from the player. If it still needs work, and the player can now
/// make every first push of its boxes, all of which go inward, then some optimal solution starts with one of
/// those pushes (a PI-corral). Without any such push the position is a deadlock.
template <typename Set>
class CorralFinder {
 public:
  explicit CorralFinder(const Board& board)
      : board_(board), floor_(board.is_floor), live_(board.is_live), goals_(board.is_goal) {}

  /// The boxes whose pushes suffice: those of the PI-corral with the fewest pushes, or else all.
  [[nodiscard]] Set select_boxes(const Set& boxes, const Set& reachable) const {
    const int stride = board_.get_stride();
    const Set closed = floor_ - reachable - boxes;
    Set selected = boxes;
    int min_push_count = std::numeric_limits<int>::max();
    for (Set unvisited = closed; !unvisited.empty() && min_push_count > 0;) {
      Set corral = closed.flood_from(unvisited.find_first(), stride);
      unvisited = unvisited - corral;
      // A corral that fails may qualify once it is merged with those behind its boxes.
      for (Set merged = corral;; corral = merged) {
        const Set fence = corral.dilate(stride) & boxes;
        if (const std::optional<int> push_count = count_inward_pushes(corral, fence, reachable)) {
          if (*push_count < min_push_count) {
            min_push_count = *push_count;
            selected = fence;
          }
          break;
        }
        for (Set beyond = (fence.dilate(stride) & closed) - merged; !beyond.empty(); beyond = beyond - merged)
          merged = merged | closed.flood_from(beyond.find_first(), stride);
        if ((merged - corral).empty()) break;
      }
    }
    return selected;
  }

 private:
  /// Empty unless it is a PI-corral.
  [[nodiscard]] std::optional<int> count_inward_pushes(const Set& corral, const Set& fence,
                                                       const Set& reachable) const {
    if (((fence - goals_) | (corral & goals_)).empty()) return std::nullopt;
    const Set outside = floor_ - corral - fence;
    int push_count = 0;
    for (int direction = 0; direction < kDirectionCount; ++direction) {
      const int offset = board_.get_offset(direction);
      const Set pushable = fence & outside.shift(offset) & (live_ - fence).shift(-offset);
      if (!(pushable - (corral.shift(-offset) & reachable.shift(offset))).empty()) return std::nullopt;
      push_count += pushable.count();
    }
    return push_count;
  }

  const Board& board_;
  Set floor_;
  Set live_;
  Set goals_;
};

}  // namespace levelscope::sokoban
