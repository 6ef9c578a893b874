#include "levelscope/generate/ga.hpp"

#include <algorithm>

#include "generate/ga/evolution.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/parameter.hpp"

namespace levelscope {
namespace {

constexpr Generator::Shape kPaperShape{100, 15};
constexpr int kBlockKinds = 4;
constexpr int kEnemyKinds = 3;
constexpr int kCoinHeights = 6;
constexpr int kBlockHeight = 4;  ///< Above the ground's top tile.
/// Columns of bare ground at each end, to start and finish on.
constexpr int kSafeColumns = 4;
constexpr int kSafeGround = 2;
constexpr std::size_t kMaxPopulationGenes = 100'000'000;

/// Indices into GaGenerator::parts_.
enum Piece : std::uint16_t {
  kAir,
  kGround,
  kCoin,
  kStartMark,
  kGoalMark,
  kFirstBlock,
  kFirstEnemy = kFirstBlock + kBlockKinds,
};

std::vector<Symbol> mario_parts(const Game& game) {
  const GamePtr mario = get_builtin_game("mario");
  const Level sampler = translate(make_level_from_rows({"-Xo--SQC?Eky"}), *mario, game);
  std::vector<Symbol> parts;
  parts.reserve(sampler.width);
  for (int column = 0; column < sampler.width; ++column) parts.push_back(sampler.at(column, 0));
  return parts;
}

/// Picks tiles by their roles, and leaves out the parts that the game has no tile for.
std::vector<Symbol> parts_by_role(const Game& game) {
  const auto tiles = [&](Roles all, Roles any, Roles none) {
    std::vector<Symbol> symbols;
    for (const TileKind& kind : game.kinds) {
      const bool fits = (kind.roles & all) == all && (kind.roles & any) != 0 && (kind.roles & none) == 0;
      if (fits && !kind.symbols.empty()) symbols.push_back(kind.symbols.front());
    }
    return symbols;
  };
  const std::vector<Symbol> air = tiles(0, role::kEmpty, ~role::kEmpty);
  std::vector<Symbol> ground = tiles(0, role::kSolid, ~role::kSolid);
  if (ground.empty()) ground = tiles(0, role::kSolid, 0);
  if (game.view != View::side || air.empty() || ground.empty()) {
    fail(
        "the GA builds levels that are seen from the side, of empty and solid tiles, which {} does not have; "
        "use `generate markov` or `generate gan`",
        game.name);
  }
  std::vector<Symbol> parts{air.front(), ground.front()};
  const auto add = [&](const std::vector<Symbol>& symbols, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i)
      parts.push_back(symbols.empty() ? air.front() : symbols[i % symbols.size()]);
  };
  add(tiles(0, role::kReward, role::kSolid | role::kHidden), 1);
  add(tiles(0, role::kStart, 0), 1);
  add(tiles(0, role::kGoal, 0), 1);
  add(tiles(role::kSolid, role::kBreakable | role::kReward, 0), kBlockKinds);
  add(tiles(0, role::kEnemy, role::kSolid), kEnemyKinds);
  return parts;
}

void check_ga_options(const GaOptions& options, Generator::Shape shape) {
  require_within("the width", shape.width, 2 * kSafeColumns + 1, kMaxGeneratedSide);
  require_within("the height", shape.height, 2, kMaxGeneratedSide);
  require_within("the entropy", options.entropy, 0.0, 1.0);
  require_within("the block sparseness", options.block_sparseness, 0.0, 1.0);
  require_within("the enemy sparseness", options.enemy_sparseness, 0.0, 1.0);
  require_within("the coin sparseness", options.coin_sparseness, 0.0, 1.0);
  require_within("the population", options.population, 2,
                 static_cast<int>(kMaxPopulationGenes / shape.width));
  require_within("the number of generations", options.generations, 0, 1'000'000);
  require_within("the chance of mutation", options.mutation, 0.0, 1.0);
  require_within("the chance of crossover", options.crossover, 0.0, 1.0);
  require_within("the elite", options.elite, 0, options.population);
  require_within("the tournament", options.tournament, 1, options.population);
  require_within("the highest ground", options.max_ground, 1, kMaxGene);
  require_within("the ground stretch", options.ground_stretch, 2, kMaxStretch);
  require_within("the block stretch", options.block_stretch, 2, kMaxStretch);
  require_within("the enemy stretch", options.enemy_stretch, 2, kMaxStretch);
  require_within("the coin stretch", options.coin_stretch, 2, kMaxStretch);
}

/// A level whose cells are pieces.
Level evolve_level(const GaOptions& options, Generator::Shape shape, Random random) {
  using enum Trait::Measure;
  const int max_ground = std::min(options.max_ground, shape.height - 1);
  const auto best = [&](const Trait& trait) {
    return evolve(trait, shape.width - 2 * kSafeColumns, options, random);
  };
  // The founders' densities are chosen, with the stretches, so that the levels resemble Schaa and Barriga's.
  const Genome ground = best({entropy, options.entropy, options.ground_stretch, max_ground, 1});
  const Genome blocks = best({sparseness, options.block_sparseness, options.block_stretch, kBlockKinds, 0.5});
  const Genome enemies =
      best({sparseness, options.enemy_sparseness, options.enemy_stretch, kEnemyKinds, 0.26});
  const Genome coins = best({sparseness, options.coin_sparseness, options.coin_stretch, kCoinHeights, 1});

  Level level{.width = shape.width, .height = shape.height};
  level.cells.assign(static_cast<std::size_t>(level.width) * level.height, kAir);
  const auto place = [&](int column, int above_bottom, int piece) {
    if (above_bottom < level.height)
      level.cells[level.index(column, level.height - 1 - above_bottom)] = piece;
  };
  const int safe_height = std::min(kSafeGround, max_ground);
  for (int column = 0; column < level.width; ++column) {
    const int gene = column - kSafeColumns;
    const bool is_evolved = gene >= 0 && gene < ground.size();
    const int height = is_evolved ? ground[gene] : safe_height;
    for (int row = 0; row < height; ++row) place(column, row, kGround);
    if (!is_evolved) continue;
    if (coins[gene] > 0) place(column, height + coins[gene], kCoin);
    if (blocks[gene] > 0) place(column, height - 1 + kBlockHeight, kFirstBlock + blocks[gene] - 1);
    if (enemies[gene] > 0 && height > 0) place(column, height, kFirstEnemy + enemies[gene] - 1);
  }
  place(0, safe_height, kStartMark);
  place(level.width - 1, safe_height, kGoalMark);
  return level;
}

}  // namespace

GaGenerator::GaGenerator(GamePtr game, const GaOptions& options)
    : game_(std::move(game)),
      options_(options),
      shape_{options.width.value_or(kPaperShape.width), options.height.value_or(kPaperShape.height)},
      parts_(game_->family == "mario" ? mario_parts(*game_) : parts_by_role(*game_)) {
  check_ga_options(options, shape_);
}

std::vector<Level> GaGenerator::make(std::size_t first, std::size_t count, const Context& context) const {
  std::vector<Level> levels(count);
  const auto make_one = [&](std::size_t i) {
    Level level = evolve_level(options_, shape_, Random(context.seed, first + i));
    level.symbols.resize(parts_.size());
    levels[i] = replace_symbols(std::move(level), parts_);
  };
  parallel_for(context, count, make_one, "evolving");
  return levels;
}

GamePtr get_default_ga_game() { return get_builtin_game("mario"); }

}  // namespace levelscope
