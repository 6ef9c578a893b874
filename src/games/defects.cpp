#include "levelscope/games/defects.hpp"

#include "levelscope/core/parallel.hpp"
#include "levelscope/game/game_rules.hpp"

namespace levelscope {

std::vector<DefectInfo> list_defect_types(const Game& game) {
  std::vector<DefectInfo> types;
  if (game.defects) {
    for (const DefectType& type : game.defects->types) types.push_back({type.name, type.meaning});
  }
  if (const GameModel* model = find_game_model(game)) types.append_range(model->get_info().defects);
  return types;
}

std::vector<Defect> find_defects(const Level& level, const KindGrid& grid, const Game& game) {
  std::vector<Defect> defects = find_rule_defects(grid, game);
  if (const GameModel* model = find_game_model(game)) defects.append_range(model->find_defects(level, game));
  return defects;
}

std::vector<Defect> find_defects(const Level& level, const Game& game) {
  return find_defects(level, make_kind_grid(level, game), game);
}

Table make_defects_table(const Corpus& corpus, const Context& context) {
  const std::vector<LevelRef> levels = corpus.levels();
  std::vector<std::vector<Defect>> found(levels.size());
  parallel_for(context, levels.size(),
               [&](std::size_t row) { found[row] = find_defects(*levels[row].level, levels[row].game()); });

  std::vector<std::size_t> owners;
  Texts names;
  Numbers columns;
  Numbers rows;
  for (std::size_t owner = 0; owner < found.size(); ++owner) {
    for (const Defect& defect : found[owner]) {
      owners.push_back(owner);
      names.push_back(defect.name);
      columns.push_back(defect.cell ? defect.cell->column : kMissing);
      rows.push_back(defect.cell ? defect.cell->row : kMissing);
    }
  }
  Table table = make_level_table(corpus).select_rows(owners);
  table.add("defect", std::move(names));
  table.add("column", std::move(columns));
  table.add("row", std::move(rows));
  return table;
}

}  // namespace levelscope
