#pragma once

#include "levelscope/metrics/registry.hpp"
#include "levelscope/play/players.hpp"

// The command `difficulty`, and the results of simulated players that metrics and the report share.

namespace levelscope {

/// The values are missing unless `result` wins, and if a user's simulator fails.
PlayerStats compute_player_stats(const Level& level, const Game& game, const PlayOptions& options,
                                 const SolveResult& result, std::uint64_t seed);

/// The level's simulated runs, played on first use. All is missing unless the level is won and its model has
/// states.
const PlayerStats& get_player_stats(MetricContext& metric_context);

struct CellValue {
  Cell cell;
  double value = 0;
};
/// The cells in which players fail, with their shares of the failures, largest first. A failure outside the
/// level counts at its edge.
std::vector<CellValue> list_failure_cells(const PlayerStats& stats, const Level& level);

struct DifficultyTables {
  Table levels;    ///< `set, level, verdict`, and the metrics of the suite `players`.
  Table failures;  ///< `set, level, column, row, share`.
  Table jumps;     ///< `set, level, column, row, margin`.
};
DifficultyTables estimate_difficulty(const Corpus& corpus, const PlayOptions& options = {},
                                     const Context& context = {});

}  // namespace levelscope
