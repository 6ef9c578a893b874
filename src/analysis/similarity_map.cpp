#include "levelscope/analysis/similarity_map.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "analysis/sampling.hpp"
#include "levelscope/analysis/duplicates.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

/// How typical a level is comes from its similarity to this many of its set.
constexpr std::size_t kTypicalPanel = 250;

Rows list_rows_to_map(const Corpus& corpus, const MapOptions& options, const Context& context) {
  if (!options.rows.empty()) {
    if (std::ranges::adjacent_find(options.rows, std::greater_equal()) != options.rows.end() ||
        options.rows.back() >= corpus.size()) {
      fail("the rows to map must ascend, and lie below {}", corpus.size());
    }
    return options.rows;
  }
  Rows sizes;
  for (const LevelSet& set : corpus.sets) sizes.push_back(set.levels.size());
  Rows rows = draw_balanced_sample(sizes, options.max_levels, context.seed);
  if (rows.size() < corpus.size()) {
    context.log_message(format_text("the map shows a sample of {}", format_count(rows.size(), "level")));
  }
  return rows;
}

/// `ids` are one set's mapped levels, and `rows` their positions in the corpus.
SetExamples list_examples(const Scorer& scorer, LevelIdSpan ids, std::span<const std::size_t> rows,
                          std::size_t count, const Context& context) {
  const LevelIds panel = select_items(ids, sample_rows(0, ids.size(), kTypicalPanel, context.seed));
  const Matrix similarities = score_matrix(scorer, ids, panel, context);
  Numbers typicality(ids.size());
  for (std::size_t at = 0; at < ids.size(); ++at) typicality[at] = mean(similarities.row(at));
  Rows order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t at) { return typicality[at]; });

  SetExamples examples;
  for (std::size_t rank = 0; rank < count && 2 * rank < order.size(); ++rank) {
    examples.typical.push_back(rows[order[rank]]);
    if (2 * rank + 1 < order.size()) examples.extreme.push_back(rows[order[order.size() - 1 - rank]]);
  }
  return examples;
}

}  // namespace

std::vector<std::size_t> draw_balanced_sample(std::span<const std::size_t> set_sizes, std::size_t count,
                                              std::uint64_t seed) {
  Rows smallest_first(set_sizes.size());
  std::iota(smallest_first.begin(), smallest_first.end(), 0);
  std::ranges::stable_sort(smallest_first, {}, [&](std::size_t set) { return set_sizes[set]; });
  Rows quotas(set_sizes.size());
  std::size_t sets_left = set_sizes.size();
  for (const std::size_t set : smallest_first) {
    quotas[set] = std::min(set_sizes[set], count / sets_left--);
    count -= quotas[set];
  }

  Rows rows;
  std::size_t first = 0;
  for (std::size_t set = 0; set < set_sizes.size(); first += set_sizes[set++]) {
    std::ranges::copy(sample_rows(first, set_sizes[set], quotas[set], seed), std::back_inserter(rows));
  }
  return rows;
}

SimilarityMap map_levels(const Corpus& corpus, const MapOptions& options, const Context& context) {
  MapOptions selected = options;
  selected.rows = list_rows_to_map(corpus, options, context);
  Rows set_sizes;
  auto first = selected.rows.begin();
  for (std::size_t end_row = 0; const LevelSet& set : corpus.sets) {
    const auto end = std::ranges::lower_bound(selected.rows, end_row += set.levels.size());
    set_sizes.push_back(end - std::exchange(first, end));
  }
  return map_levels(select_items(corpus.levels(), selected.rows), set_sizes, selected, context);
}

SimilarityMap map_levels(std::span<const LevelRef> levels, std::span<const std::size_t> set_sizes,
                         const MapOptions& options, const Context& context) {
  require_distance(options.similarity);
  SimilarityMap map{.rows = options.rows};
  const std::unique_ptr<Scorer> scorer = make_scorer(options.similarity);
  const LevelIds ids = scorer->add(levels, context);

  // Identical levels share one point of the layout.
  const Rows first_identical =
      scorer->reads_tiles_only() ? find_first_identical(levels, context) : list_row_range(0, levels.size());
  std::vector<Rows> members;
  Rows point_of_level(levels.size());
  LevelIds distinct_ids;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const bool is_first = first_identical[level] == level;
    point_of_level[level] = is_first ? members.size() : point_of_level[first_identical[level]];
    if (is_first) distinct_ids.push_back(ids[level]);
    (is_first ? members.emplace_back() : members[point_of_level[level]]).push_back(level);
  }
  const auto nearest = find_nearest_neighbours(
      *scorer, distinct_ids, distinct_ids, std::max(options.neighbours, options.tsne.neighbours()), context);
  std::vector<std::vector<TsneNeighbour>> graph(nearest.size());
  for (std::size_t point = 0; point < nearest.size(); ++point) {
    for (const Neighbour& other : nearest[point]) graph[point].push_back({other.index, 1 - other.similarity});
  }
  map.points = select_items(tsne(graph, options.tsne, context), point_of_level);

  for (std::size_t level = 0; level < levels.size(); ++level) {
    std::vector<Neighbour>& neighbours = map.neighbours.emplace_back();
    const auto add_members = [&](std::size_t point, double similarity) {
      for (const std::size_t member : members[point]) {
        if (neighbours.size() == options.neighbours) return;
        if (member != level) neighbours.emplace_back(map.rows[member], similarity);
      }
    };
    add_members(point_of_level[level], 1);
    for (const Neighbour& other : nearest[point_of_level[level]]) add_members(other.index, other.similarity);
  }
  for (std::size_t first = 0; const std::size_t count : set_sizes) {
    map.examples.push_back(list_examples(*scorer, std::span(ids).subspan(first, count),
                                         std::span(map.rows).subspan(first, count), options.examples,
                                         context));
    first += count;
  }
  return map;
}

}  // namespace levelscope
