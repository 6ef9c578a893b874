// Pairs of 16 x 200 Mario levels on one core, and the map. Run by similarity.py, which times the peers.

#include <benchmark/benchmark.h>

#include "levelscope/analysis/similarity_map.hpp"
#include "levelscope/io/read_levels.hpp"

namespace levelscope {
namespace {

const Corpus& mario_corpus() {
  static const Corpus kCorpus = read_levels({"../shared/data/mario-ai-framework"});
  return kCorpus;
}

/// Every 17th level of that size, so that all generators take part.
std::vector<LevelRef> benchmark_levels() {
  std::vector<LevelRef> levels;
  std::size_t seen = 0;
  for (const LevelRef& level : mario_corpus().levels()) {
    if (level.level->width == 200 && level.level->height == 16 && seen++ % 17 == 0) levels.push_back(level);
  }
  levels.resize(512);
  return levels;
}

/// The even levels against the odd ones, so that symmetry saves nothing.
void pairs(benchmark::State& state, const char* metric) {
  const auto scorer = make_scorer({.metric = metric});
  LevelIds rows;
  LevelIds columns;
  for (const std::uint32_t id : scorer->add(benchmark_levels())) (id % 2 == 0 ? rows : columns).push_back(id);
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(score_matrix(*scorer, rows, columns, {.threads = 1}));
  }
  state.counters["pairs"] = static_cast<double>(rows.size() * columns.size());
}

void features(benchmark::State& state, const char* metric) {
  const std::vector<LevelRef> levels = benchmark_levels();
  for ([[maybe_unused]] auto turn : state) make_scorer({.metric = metric})->add(levels, {.threads = 1});
  state.counters["levels"] = static_cast<double>(levels.size());
}

void map(benchmark::State& state) {
  const Corpus& corpus = mario_corpus();
  const MapOptions options{.max_levels = static_cast<std::size_t>(state.range(0))};
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(map_levels(corpus, options));
}

const bool kRegistered = [] {
  for (const char* metric :
       {"hamming", "tile_frequencies", "tile_patterns_2x2", "tile_patterns_3x3", "ncd", "gameplay"}) {
    benchmark::RegisterBenchmark((std::string("pairs/") + metric).c_str(), pairs, metric);
    benchmark::RegisterBenchmark((std::string("features/") + metric).c_str(), features, metric);
  }
  benchmark::RegisterBenchmark("map", map)->Arg(200)->Arg(9016)->MeasureProcessCPUTime();
  return true;
}();

}  // namespace
}  // namespace levelscope
