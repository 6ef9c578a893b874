// Grid movement and defects of one level, without reading or writing.
#include <benchmark/benchmark.h>

#include "levelscope/game/defects.hpp"
#include "levelscope/games/grid/connectivity.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope {
namespace {

template <typename Work>
void on_example_levels(benchmark::State& state, const Work& work) {
  const Corpus corpus = read_levels({"examples/levels"});
  const Game& game = *corpus.sets.front().game;
  std::vector<KindGrid> grids;
  for (const LevelRef& ref : corpus.levels()) grids.push_back(make_kind_grid(*ref.level, game));
  std::size_t next = 0;
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(work(grids[next++ % grids.size()], game));
}

void mario_reach(benchmark::State& state) { on_example_levels(state, compute_reachable_share); }

void mario_defects(benchmark::State& state) {
  on_example_levels(state,
                    [](const KindGrid& grid, const Game& game) { return find_rule_defects(grid, game); });
}

BENCHMARK(mario_reach);
BENCHMARK(mario_defects);

}  // namespace
}  // namespace levelscope
