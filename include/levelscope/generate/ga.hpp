#pragma once

#include <optional>
#include <string>
#include <vector>

#include "levelscope/generate/generator.hpp"

// The four-population genetic algorithm of Ferreira, Pereira and Toledo (2014).
namespace levelscope {

/// The targets and the search's settings default to those of Schaa and Barriga (2024). Their paper leaves the
/// stretches and the highest ground open; ours are chosen so that the levels resemble theirs.
struct GaOptions {
  std::optional<int> width;   ///< By default 100.
  std::optional<int> height;  ///< By default 15.

  /// Targets from 0 to 1. At entropy 0 each stretch of ground is level. At sparseness 1 each stretch has an
  /// item at both ends, and at 0 it has one item or none.
  double entropy = 0;
  double block_sparseness = 1;
  double enemy_sparseness = 0.5;
  double coin_sparseness = 0.5;

  int population = 250;
  int generations = 50;
  double mutation = 0.3;   ///< The chance that one gene of a child is drawn anew.
  double crossover = 0.9;  ///< The chance that two parents swap their tails.
  int elite = 1;
  int tournament = 2;

  int max_ground = 3;
  /// The lengths, in columns, over which entropy and sparseness are taken.
  int ground_stretch = 4;
  int block_stretch = 10;
  int enemy_stretch = 10;
  int coin_stretch = 7;
};

class GaGenerator : public Generator {
 public:
  /// The game must be seen from the side and have an empty and a solid tile.
  explicit GaGenerator(GamePtr game, const GaOptions& options = {});

  [[nodiscard]] std::string name() const override { return "ga"; }
  [[nodiscard]] GamePtr game() const override { return game_; }
  [[nodiscard]] Shape shape() const override { return shape_; }
  [[nodiscard]] std::vector<Level> make(std::size_t first, std::size_t count,
                                        const Context& context) const override;

 private:
  GamePtr game_;
  GaOptions options_;
  Shape shape_;
  std::vector<Symbol> parts_;  ///< What each part of a level is written as; several may be the same.
};

/// The game that the GA writes unless it is given one.
GamePtr get_default_ga_game();

}  // namespace levelscope
