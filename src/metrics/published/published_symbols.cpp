#include "metrics/published/published_symbols.hpp"

#include <algorithm>

namespace levelscope {
namespace {

bool is_one_of(const Symbol& symbol, std::string_view letters) {
  return symbol.size() == 1 && letters.contains(symbol.front());
}

}  // namespace

Requirements require_mario_alphabet() {
  return {.test = [](const Game& game) { return game.family == "mario"; }, .description = "a Mario alphabet"};
}

PublishedSymbols::PublishedSymbols(const MetricContext& metric_context, std::string_view alphabet)
    : level_(translate(metric_context.level(), metric_context.game(), *get_builtin_game(alphabet))),
      counts_(count_symbols(level_)) {}

double PublishedSymbols::count(std::string_view symbols) const {
  std::size_t total = 0;
  for (std::size_t i = 0; i < counts_.size(); ++i)
    total += is_one_of(level_.symbols[i], symbols) ? counts_[i] : 0;
  return static_cast<double>(total);
}

CellClasses PublishedSymbols::classes(std::string_view blocks, std::string_view open,
                                      std::string_view enemies) const {
  std::vector<std::uint8_t> classes(level_.symbols.size());
  std::ranges::transform(level_.symbols, classes.begin(), [&](const Symbol& symbol) {
    return (is_one_of(symbol, blocks) ? CellClasses::kBlock : 0) |
           (is_one_of(symbol, open) ? CellClasses::kOpen : 0) |
           (is_one_of(symbol, enemies) ? CellClasses::kEnemy : 0);
  });
  return {level_, classes};
}

}  // namespace levelscope
