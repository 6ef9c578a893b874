// Pair ranking on random tables, half of whose columns are counts with many ties.
#include "levelscope/analysis/pairs.hpp"

#include <benchmark/benchmark.h>

#include "levelscope/core/random.hpp"

namespace levelscope {
namespace {

void rank_random_table(benchmark::State& state, int metrics, std::size_t rows, int threads,
                       double share_missing) {
  Random random(1);
  Table table;
  for (int column = 0; column <= metrics; ++column) {
    Numbers values(rows);
    for (double& value : values) {
      value = column % 2 == 0 ? random.uniform() : std::round(30 * random.normal());
      if (random.chance(share_missing)) value = kMissing;
    }
    table.add(column == 0 ? "playability" : std::to_string(column), std::move(values));
  }
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(rank_pairs(table, {}, {.threads = threads}));
}

BENCHMARK_CAPTURE(rank_random_table, small, 18, 9016, 1, 0);
BENCHMARK_CAPTURE(rank_random_table, large, 50, 1'000'000, 0, 0);
BENCHMARK_CAPTURE(rank_random_table, large_with_holes, 50, 1'000'000, 0, 0.01);

}  // namespace
}  // namespace levelscope
