#pragma once

#include "levelscope/core/context.hpp"
#include "levelscope/games/registry.hpp"

namespace levelscope {

/// Those of the game file, then those of its model.
std::vector<DefectInfo> list_defect_types(const Game& game);

std::vector<Defect> find_defects(const Level& level, const Game& game);
std::vector<Defect> find_defects(const Level& level, const KindGrid& grid, const Game& game);

/// A row per defect: `set, level, defect, column, row`, counted from 0 at the top left.
Table make_defects_table(const Corpus& corpus, const Context& context = {});

}  // namespace levelscope
