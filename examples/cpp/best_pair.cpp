// Measures the levels in some directories, and prints the two metrics that show their range best.
#include <iostream>
#include <levelscope/analysis/pairs.hpp>
#include <levelscope/core/error.hpp>
#include <levelscope/io/read_levels.hpp>
#include <levelscope/metrics/measure.hpp>

int main(int argc, char** argv) {
  try {
    const levelscope::Corpus corpus = levelscope::read_levels(levelscope::Paths(argv + 1, argv + argc));
    const levelscope::Table table = levelscope::measure(corpus, {.metrics = {"structure", "playability"}});
    const levelscope::PairRanking ranking = levelscope::rank_pairs(table);
    if (ranking.pairs.empty()) levelscope::fail("fewer than two metrics vary; give more levels");
    std::cout << ranking.pairs.front().x << ' ' << ranking.pairs.front().y << '\n';
  } catch (const levelscope::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
