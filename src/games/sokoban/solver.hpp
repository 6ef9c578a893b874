#pragma once

#include "games/sokoban/board.hpp"
#include "levelscope/play/game_model.hpp"

namespace levelscope::sokoban {

/// The SolveResult::details of a Sokoban level.
struct SolutionStats {
  double push_count = kMissing;  ///< Like the next two, missing unless the level is won.
  double move_count = kMissing;
  double box_change_count = kMissing;
  double dead_square_share = kMissing;
};

std::unique_ptr<Solver> create_sokoban_solver(const Game& game, const PlayOptions& options);

/// Whether the layout has one player, equally many boxes and goals, and none of them enclosed.
bool is_balanced(const Layout& layout);
/// Null if the layout has no player or is too large.
std::shared_ptr<const Board> make_board(const Layout& layout);

struct DeadBox {
  Cell cell;
  bool is_frozen = false;  ///< If false, it is on a dead square.
};
std::vector<DeadBox> list_dead_boxes(const Board& board);

}  // namespace levelscope::sokoban
