// Reading a perceptual space back, and saying which metrics its dimensions follow.

#include <algorithm>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/level_names.hpp"
#include "levelscope/metrics/measure.hpp"
#include "levelscope/stats/matrix_column.hpp"
#include "levelscope/stats/ranks.hpp"
#include "levelscope/study/embed.hpp"
#include "study/triplet_counts.hpp"

namespace levelscope {
namespace {

/// A set for each level, so that they keep their order.
Corpus corpus_in_order(const std::vector<LevelRef>& levels) {
  Corpus corpus;
  for (const LevelRef& level : levels)
    corpus.sets.push_back({level.set->name, level.set->game, {*level.level}});
  return corpus;
}

/// An embedding that was made without the levels has the judgements' indices for names. All rows are read
/// one way, since the level called 2 need not be the one at index 2.
RowsOfLevels embedding_rows(const Texts& names, const Condition& condition,
                            const std::vector<LevelRef>& levels) {
  if (condition.has_indices) {
    RowsOfLevels rows;
    for (const std::string& index : condition.levels) {
      if (std::ranges::count(names, index) == 1)
        rows.emplace_back(std::ranges::find(names, index) - names.begin());
    }
    if (rows.size() == levels.size()) return rows;
  }
  return find_own_rows_of_levels(names, levels);
}

Table find_best_explanations(const std::string& dimension, const Numbers& positions, const Table& measures,
                             std::size_t count) {
  struct Explanation {
    std::string metric;
    double correlation = 0;
  };
  std::vector<Explanation> ranked;
  for (const Column& column : measures.columns()) {
    // A metric that few of the levels have would correlate by chance.
    if (!column.is_numeric() || std::ranges::count_if(column.numbers(), is_missing) > measures.rows() / 4)
      continue;
    const double correlation = spearman(positions, column.numbers());
    if (!is_missing(correlation)) ranked.push_back({column.name, correlation});
  }
  std::ranges::stable_sort(ranked, {}, [](const Explanation& entry) { return -std::abs(entry.correlation); });
  ranked.resize(std::min(count, ranked.size()));
  Table table;
  table.add("dimension", Texts(ranked.size(), dimension));
  table.add("metric", ranked, &Explanation::metric);
  table.add("correlation", ranked, &Explanation::correlation);
  return table;
}

}  // namespace

Texts list_dimension_names(const Table& embedding) {
  Texts names = embedding.names();
  std::erase_if(names, [](const std::string& name) {
    return to_lower_case(name) == "level" || to_lower_case(name) == "set" ||
           to_lower_case(name) == "condition";
  });
  if (names.empty() || embedding.find("level") == nullptr) {
    fail("an embedding has the columns level, d1, d2...; `study embed` makes one");
  }
  return names;
}

Matrix get_points(const Table& embedding, const Condition& condition, const std::vector<LevelRef>& levels) {
  const Table table = find_rows_of_condition(embedding, condition.name);
  const Texts dimensions = list_dimension_names(table);
  const RowsOfLevels rows = embedding_rows(list_level_names(table), condition, levels);
  Matrix points{.rows = levels.size(), .columns = dimensions.size()};
  for (std::size_t index = 0; index < levels.size(); ++index) {
    if (!rows[index]) {
      fail(
          "the embedding has no row for {} in condition {}; make it from these judgements with `study embed`",
          levels[index].level->name, condition.name);
    }
    for (const std::string& dimension : dimensions) {
      points.values.push_back(table.column(dimension).numbers()[*rows[index]]);
      if (!std::isfinite(points.values.back())) {
        fail("the embedding has no number in '{}' for {}; fill it in", dimension, levels[index].level->name);
      }
    }
  }
  return points;
}

Table explain_dimensions(const Judgements& judgements, const Table& embedding, const Corpus& corpus,
                         std::size_t count, const Context& context) {
  const Texts dimensions = list_dimension_names(embedding);
  Table result;
  for (const Condition& condition : judgements.conditions) {
    const std::vector<LevelRef> levels = get_levels(condition, corpus);
    const Matrix points = get_points(embedding, condition, levels);
    const Table measures = measure(corpus_in_order(levels), {}, context);
    for (std::size_t axis = 0; axis < points.columns; ++axis) {
      append_condition(
          result, find_best_explanations(dimensions[axis], copy_matrix_column(points, axis), measures, count),
          condition, judgements);
    }
  }
  return result;
}

}  // namespace levelscope
