#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "levelscope/sweep/sweep.hpp"

namespace levelscope {

/// One combination of a grid's values, with one seed.
struct SweepRun {
  std::string name;  ///< "run-07", which also names its set and its directory.
  Texts values;      ///< By parameter.
  std::uint64_t seed = 0;

  std::string status = "ok";
  std::string message;
  LevelSet set;

  [[nodiscard]] bool is_ok() const { return status == "ok"; }
};

/// Checks the grid and its directory, and lists its runs; the last parameter and then the seed change
/// fastest.
std::vector<SweepRun> plan_runs(const SweepGrid& grid, const Context& context);

/// Marks a run and notes it at once, since a sweep can take hours.
void fail_run(SweepRun& run, const SweepGrid& grid, std::string status, std::string message,
              const Context& context);

/// `settings` has a row for each run.
Table make_runs_table(const std::vector<SweepRun>& runs, const Table& settings);

/// Gathers the runs' levels and analyses them.
Sweep finish_sweep(std::vector<SweepRun> runs, const SweepGrid& grid, const SweepOptions& options,
                   const Context& context);

}  // namespace levelscope
