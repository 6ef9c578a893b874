// The batches of bindings.py without Python, on one core.
#include <benchmark/benchmark.h>

#include "levelscope/io/read_levels.hpp"
#include "levelscope/metrics/measure.hpp"

namespace levelscope {
namespace {

Corpus repeated_examples(int times) {
  Corpus corpus = read_levels({"examples/levels"});
  for (LevelSet& set : corpus.sets) {
    const std::vector<Level> once = set.levels;
    for (int time = 1; time < times; ++time) set.levels.insert(set.levels.end(), once.begin(), once.end());
  }
  return corpus;
}

void measure_batch(benchmark::State& state) {
  const Corpus corpus = repeated_examples(100);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(measure(corpus, {.metrics = {"structure"}}, {.threads = 1}));
  }
}

void play_batch(benchmark::State& state) {
  const Corpus corpus = repeated_examples(5);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(play(corpus, {}, {.threads = 1}));
  }
}

BENCHMARK(measure_batch)->Iterations(1);
BENCHMARK(play_batch)->Iterations(1);

}  // namespace
}  // namespace levelscope
