// The simulator on recorded runs, and the planner level by level. Run from the root of the checkout, by
// play.py.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>

#include "games/mario/planner/agents.hpp"
#include "games/traces.hpp"

namespace levelscope::mario {
namespace {

const std::filesystem::path kCorpus = "../shared/data/mario-ai-framework";

void simulator(benchmark::State& state) {
  std::vector<std::pair<test::Trace, TileMap>> runs;
  for (const std::filesystem::path& file : test::files_in("../shared/mario/traces/play")) {
    const test::Trace trace = test::read_trace(file);
    runs.emplace_back(trace, test::read_stage(kCorpus / trace.level));
  }
  double ticks = 0;
  for ([[maybe_unused]] auto pass : state) {
    ticks = 0;
    for (const auto& [trace, tile_map] : runs) {
      World world(tile_map, trace.rules);
      for (const Buttons buttons : trace.buttons) world.step(buttons);
      ticks += world.tick();
    }
  }
  state.counters["ticks"] = ticks;
}
BENCHMARK(simulator);

/// The first hundred levels of each set, as the Java agents played them. Reading the tiles is timed too.
void planner(benchmark::State& state) {
  std::vector<std::vector<std::string>> levels;
  for (const std::filesystem::path& set : test::files_in(kCorpus)) {
    for (int number = 1; number <= 100; ++number) {
      std::vector<std::string> rows =
          test::lines_of(std::ifstream(set / ("lvl-" + std::to_string(number) + ".txt")));
      if (!rows.empty()) levels.push_back(std::move(rows));
    }
  }
  std::vector<double> seconds;
  double nodes = 0;
  for ([[maybe_unused]] auto pass : state) {
    nodes = 0;
    for (const std::vector<std::string>& rows : levels) {
      const auto start = std::chrono::steady_clock::now();
      nodes += static_cast<double>(plan(TileMap(rows), {.seconds = 20}).nodes);
      seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  }
  std::ranges::sort(seconds);
  state.counters["median_seconds"] = seconds[seconds.size() / 2];
  state.counters["nodes"] = nodes;
}
BENCHMARK(planner);

}  // namespace
}  // namespace levelscope::mario
