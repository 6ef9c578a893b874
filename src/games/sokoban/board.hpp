#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "levelscope/game/game.hpp"

namespace levelscope::sokoban {

/// An index into a Board's arrays.
using Square = std::uint16_t;

/// Directions are left, up, right and down, so that `direction ^ 2` is the opposite one.
inline constexpr int kDirectionCount = 4;

struct Push {
  Square box = 0;  ///< Before the push.
  std::uint8_t direction = 0;
};

/// The [simulator] table of a Sokoban game.
struct SokobanRules {
  explicit SokobanRules(const Game& game);

  std::vector<bool> is_box;  ///< By tile kind.
  bool has_outer_wall = false;
  bool minimizes_moves = false;
};

/// What a level holds, before it is known to be playable.
struct Layout {
  Layout(const Level& level, const Game& game, const SokobanRules& rules);

  int width = 0;
  int height = 0;
  std::vector<Cell> players;
  std::vector<Cell> boxes;
  std::vector<Cell> goals;
  /// The cells that the first player could walk on if there were no boxes.
  std::vector<Cell> interior;
  /// Boxes without a goal and goals without a box that lie outside the interior.
  std::vector<Cell> enclosed_cells;
};

/// Push distances between each of some target squares and every square, for one box on an empty board.
class DistanceTable {
 public:
  static constexpr std::uint16_t kUnreachable = 0xffff;

  DistanceTable() = default;
  DistanceTable(std::size_t square_count, std::size_t target_count)
      : target_count_(target_count), distances_(square_count * target_count, kUnreachable) {}

  [[nodiscard]] std::span<const std::uint16_t> get_row(Square square) const {
    return {distances_.data() + (square * target_count_), target_count_};
  }
  std::uint16_t& operator[](Square square, std::size_t target) {
    return distances_[(square * target_count_) + target];
  }
  [[nodiscard]] bool reaches_any(Square square) const;

 private:
  std::size_t target_count_ = 0;
  std::vector<std::uint16_t> distances_;
};

/// The interior of a level, with a wall around it.
class Board {
 public:
  static constexpr std::size_t kMaxSquareCount = 4096;

  /// The number of squares that the layout's board would have. The layout must have a player.
  static std::size_t count_squares(const Layout& layout);
  /// The layout must have a player, and at most kMaxSquareCount squares.
  explicit Board(const Layout& layout);

  [[nodiscard]] std::size_t get_square_count() const { return is_floor.size(); }
  [[nodiscard]] int get_stride() const { return stride_; }
  [[nodiscard]] int get_offset(int direction) const { return offsets_[direction]; }
  [[nodiscard]] Cell get_cell(Square square) const {
    return {origin_.column + (square % stride_), origin_.row + (square / stride_)};
  }

  /// From each square to each goal if `is_forward`, else from each initial box to each square.
  [[nodiscard]] DistanceTable compute_distances(bool is_forward) const;
  /// Whether the box at `square` can never move again and that leaves a box off the goals.
  /// `has_box` is by square; it is restored before the call returns.
  [[nodiscard]] bool is_freeze_deadlock(std::span<std::uint8_t> has_box, Square square) const;
  /// The fewest steps from `from` to each square around the boxes; DistanceTable::kUnreachable if there is no
  /// way.
  void compute_walks(std::span<const std::uint8_t> has_box, Square from,
                     std::vector<std::uint16_t>& steps) const;

  std::vector<std::uint8_t> is_floor;
  std::vector<std::uint8_t> is_goal;
  /// A box on any other square is a dead box: no pushes bring it to a goal.
  std::vector<std::uint8_t> is_live;
  std::vector<Square> boxes;  ///< Ascending, as are the goals.
  std::vector<Square> goals;
  Square player = 0;
  DistanceTable goal_distances;

 private:
  bool is_frozen(std::span<std::uint8_t> has_box, Square square, bool& is_off_goal) const;

  Cell origin_;
  int stride_ = 0;
  std::array<int, kDirectionCount> offsets_{};
};

}  // namespace levelscope::sokoban
