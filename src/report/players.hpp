#pragma once

#include <map>
#include <optional>

#include "levelscope/analysis/evaluation.hpp"
#include "levelscope/metrics/difficulty.hpp"

// The simulated players of a report, which replay the evaluation's solutions.
namespace levelscope {

inline constexpr const char* kDifficultyMetric = "difficulty";

struct PlayerSample {
  struct Result {
    double difficulty = kMissing;
    double failure_rate = kMissing;
    std::vector<CellValue> failure_cells;
  };
  std::map<std::size_t, Result> results;  ///< By row.
  std::size_t won_count = 0;              ///< The size of the population: won levels with states.
};

/// Plays a seeded sample of the won levels, balanced over the sets. Without `max_count` its size is such that
/// the estimated work equals that of the rest of the report.
PlayerSample simulate_players(const Evaluation& evaluation, std::optional<int> max_count);

/// Appends the metric `difficulty`, unless the evaluation has it or the sample is empty. Returns whether it
/// did.
bool append_difficulty_metric(Evaluation& evaluation, const PlayerSample& sample);

}  // namespace levelscope
