// Reads the path in LEVELS. formats.py makes the files and times the peers on them.

#include <benchmark/benchmark.h>

#include <cstdint>
#include <cstdlib>
#include <vector>

#include "levelscope/io/array.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope {
namespace {

void read_path(benchmark::State& state, int threads) {
  const char* path = std::getenv("LEVELS");
  if (!path) return state.SkipWithError("set LEVELS to a file or a directory");
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(read_levels({path}, {.games = {"generic"}}, {.threads = threads}));
  }
}
BENCHMARK_CAPTURE(read_path, one_thread, 1)->MinTime(0.3);
BENCHMARK_CAPTURE(read_path, all_threads, 0)->MinTime(0.3);

void level_from_array(benchmark::State& state) {
  std::vector<std::int64_t> ids(16 * 200);
  for (std::size_t cell = 0; cell < ids.size(); ++cell) ids[cell] = cell % 13;
  const ArrayView array{ids.data(), {.kind = 'i', .size = 8}, {16, 200}};
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(make_levels_from_array(array, "level"));
}
BENCHMARK(level_from_array)->MinTime(0.1);

}  // namespace
}  // namespace levelscope
