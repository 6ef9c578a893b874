#pragma once

#include <optional>
#include <string>
#include <vector>

#include "levelscope/game/game.hpp"

namespace levelscope {

/// One breach of a rule of the game file or of its model.
struct Defect {
  std::string name;          ///< The metric that counts it, such as "broken_pipes".
  std::optional<Cell> cell;  ///< None for something that is missing from the level.
};

/// The breaches of the game file's rules, in the order of the rules, each rule's in reading order.
std::vector<Defect> find_rule_defects(const KindGrid& grid, const Game& game);

}  // namespace levelscope
