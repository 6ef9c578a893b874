#pragma once

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/games/registry.hpp"

// The commands `play` and `replay`.
namespace levelscope {

/// Solves one level. Throws Error unless can_play(game, options). The caller validates the options.
/// A verdict that depends on the level's padded cells becomes `undecided`.
SolveResult play(const Level& level, const Game& game, const PlayOptions& options = {},
                 const SolveRequest& request = {});

/// The `play` command's table. A level's row does not depend on the other levels. If `corpus` is one batch of
/// a larger input, `games` are those of the whole input.
Table play(const Corpus& corpus, const PlayOptions& options = {}, const Context& context = {},
           const std::vector<GamePtr>& games = {});

/// The columns of `play` after `set` and `level`. They are the same for every game, so that tables
/// concatenate.
class ResultColumns {
 public:
  explicit ResultColumns(std::size_t row_count);
  /// Different rows may be set from different threads.
  void set_row(std::size_t row, const Level& level, const GameModel& model, const SolveResult& result);
  void move_into(Table& table) &&;

 private:
  std::vector<Column> columns_;
};

/// The `replay` command's table: a row for the start and for each action of `buttons`, until they or the game
/// end. Errors name `source`, and the step of an illegal action.
Table replay(const Level& level, const Game& game, std::string_view buttons,
             std::string_view source = "buttons", PlayOptions options = {}, const Context& context = {});

}  // namespace levelscope
