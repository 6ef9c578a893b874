#include "generate/training_set.hpp"

#include <algorithm>
#include <map>

#include "levelscope/core/error.hpp"

namespace levelscope {
namespace {

/// How many cells each symbol has, for those that have any.
std::map<Symbol, std::size_t> cells_by_symbol(const std::vector<Level>& levels) {
  std::map<Symbol, std::size_t> cells;
  for (const Level& level : levels) {
    const std::vector<std::size_t> counts = count_symbols(level);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] > 0) cells[level.symbols[i]] += counts[i];
    }
  }
  if (cells.size() > kMaxLevelSymbols) {
    fail("the training levels have {} different tiles; the limit is {}", cells.size(), kMaxLevelSymbols);
  }
  return cells;
}

}  // namespace

Generator::Shape compute_median_shape(const Corpus& corpus) {
  std::vector<LevelRef> levels = corpus.levels();
  if (levels.empty()) fail("there is no level to train on");
  const auto median = [&](int Level::* side) {
    const auto middle = levels.begin() + std::ssize(levels) / 2;
    std::ranges::nth_element(levels, middle, {}, [&](const LevelRef& ref) { return ref.level->*side; });
    return middle->level->*side;
  };
  return {median(&Level::width), median(&Level::height)};
}

bool TrainingSet::is_marker(std::uint16_t tile) const {
  const GameModel* model = find_game_model(*game);
  return model != nullptr && model->get_info().has_optional_markers &&
         (game->get_roles(symbols[tile]) & (role::kStart | role::kGoal)) != 0;
}

TrainingSet make_training_set(const Corpus& corpus) {
  TrainingSet set{.median = compute_median_shape(corpus)};
  set.game = corpus.sets.front().game;
  for (const LevelRef& ref : corpus.levels()) {
    if (ref.game().family != set.game->family) {
      fail("the training levels are of two games, {} and {}; train on one", set.game->name, ref.game().name);
    }
    set.levels.push_back(translate(*ref.level, ref.game(), *set.game));
    set.levels.back().name = ref.full_name();
  }
  std::vector<std::pair<bool, std::size_t>> merits;
  for (const auto& [symbol, cells] : cells_by_symbol(set.levels)) {
    set.symbols.push_back(symbol);
    merits.emplace_back(set.game->get_roles(symbol) == role::kEmpty, cells);
  }
  set.background = std::ranges::max_element(merits) - merits.begin();
  for (Level& level : set.levels) {
    std::vector<std::uint16_t> tiles;
    tiles.reserve(level.symbols.size());
    for (const Symbol& symbol : level.symbols) {
      tiles.push_back(std::ranges::lower_bound(set.symbols, symbol) - set.symbols.begin());
    }
    for (std::uint16_t& cell : level.cells) cell = tiles[cell];
    level.symbols.clear();
  }
  return set;
}

}  // namespace levelscope
