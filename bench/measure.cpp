// The structural metrics of one level, without reading or writing.
#include "levelscope/metrics/measure.hpp"

#include <benchmark/benchmark.h>

#include "levelscope/io/read_levels.hpp"

namespace levelscope {
namespace {

/// The example levels, repeated or cut to the given width.
std::vector<Level> example_levels_of_width(int width) {
  std::vector<Level> levels;
  const Corpus corpus = read_levels({"examples/levels"});
  for (const auto& [set, example] : corpus.levels()) {
    Level level{.width = width, .height = example->height, .symbols = example->symbols};
    for (int row = 0; row < level.height; ++row) {
      for (int column = 0; column < width; ++column)
        level.cells.push_back(example->cells[example->index(column % example->width, row)]);
    }
    levels.push_back(std::move(level));
  }
  return levels;
}

void structural_metrics(benchmark::State& state) {
  const GamePtr game = get_builtin_game("mario");
  const std::vector<Metric> metrics = select_metrics({"structure"}, {game});
  const std::vector<Level> levels = example_levels_of_width(static_cast<int>(state.range()));
  const PlayOptions options;
  std::size_t next = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    MetricContext facts(levels[next++ % levels.size()], *game, options);
    benchmark::DoNotOptimize(measure(facts, metrics));
  }
}

BENCHMARK(structural_metrics)->Arg(200)->Arg(20'000);

}  // namespace
}  // namespace levelscope
