#include "levelscope/study/embed.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/matrix_column.hpp"
#include "levelscope/stats/ranks.hpp"
#include "study/tste.hpp"

namespace levelscope {
namespace {

void check_embedding_size(int dimensions, int starts) {
  if (dimensions < 1 || dimensions > kMaxEmbeddingDimensions) {
    fail("an embedding has 1 to {} dimensions, not {}", kMaxEmbeddingDimensions, dimensions);
  }
  if (starts < 1) fail("an embedding needs at least one start, not {}", starts);
}

/// Levels that no chain of judgements links would lie any distance apart.
void require_linked_levels(const Condition& condition) {
  std::vector<std::uint32_t> parents(condition.levels.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::uint32_t level) {
    while (parents[level] != level) level = parents[level] = parents[parents[level]];
    return level;
  };
  for (const Judgement& judgement : condition.judgements) {
    for (const std::uint32_t option : {judgement.chosen, judgement.other}) {
      const std::uint32_t group = root(judgement.reference);
      parents[root(option)] = group;
    }
  }
  for (std::uint32_t level = 1; level < parents.size(); ++level) {
    if (root(level) != root(0)) {
      fail(
          "no judgements link {} with {}, so they have no common space; collect more, or keep separate "
          "studies apart by a `condition` column",
          condition.levels[0], condition.levels[level]);
    }
  }
}

Table make_points_table(Texts levels, const Matrix& points) {
  Table table;
  table.add("level", std::move(levels));
  for (std::size_t axis = 0; axis < points.columns; ++axis) {
    table.add(format_text("d{}", axis + 1), copy_matrix_column(points, axis));
  }
  return table;
}

Numbers compute_compared_distances(const Tste& problem, const TsteFit& fit) {
  Numbers distances = problem.squared_distances(fit.points);
  for (double& distance : distances) distance = std::sqrt(distance);
  return distances;
}

Table make_stability_table(const Tste& problem, const std::vector<TsteFit>& fits, double judgements) {
  const Numbers best =
      compute_compared_distances(problem, *std::ranges::min_element(fits, {}, &TsteFit::loss));
  Numbers starts(fits.size());
  std::iota(starts.begin(), starts.end(), 1);
  Table table;
  table.add("start", std::move(starts));
  table.add("loss", fits, &TsteFit::loss);
  table.add("iterations", fits, &TsteFit::iterations);
  table.add("violated", fits,
            [&](const TsteFit& fit) { return problem.violations(fit.points) / judgements; });
  table.add("correlation", fits,
            [&](const TsteFit& fit) { return pearson(compute_compared_distances(problem, fit), best); });
  const std::vector<std::uint32_t> order = sort_rows(table.column("loss").numbers());
  return table.select_rows({order.begin(), order.end()});
}

Texts list_stimulus_names(const Condition& condition, const Corpus& corpus) {
  if (corpus.sets.empty()) return condition.levels;
  Texts names;
  for (const LevelRef& level : get_levels(condition, corpus)) {
    names.push_back(corpus.sets.size() > 1 ? level.full_name() : level.level->name);
  }
  return condition.has_indices ? names : condition.levels;
}

struct Fold {
  Tste training;
  Tste held_out;
};

std::vector<Fold> make_folds(const Condition& condition, std::size_t count, const Context& context) {
  std::vector<Judgement> shuffled = condition.judgements;
  Random(context.seed).shuffle(shuffled);
  std::vector<Fold> folds;
  for (std::size_t fold = 0; fold < count; ++fold) {
    const std::size_t size = (shuffled.size() + fold) / count;
    const std::span<const Judgement> all = shuffled;
    folds.push_back(
        {Tste(all.subspan(size), condition.levels.size()), Tste(all.first(size), condition.levels.size())});
    std::ranges::rotate(shuffled, shuffled.begin() + size);
  }
  return folds;
}

Table find_elbow(const Condition& condition, const ElbowOptions& options, const Context& context) {
  const std::vector<Fold> folds = make_folds(condition, options.folds, context);
  std::vector<TsteFit> fits(options.max_dimensions * folds.size() * options.starts);
  const auto fit_one = [&](std::size_t index) {
    const std::size_t group = index / options.starts;
    fits[index] =
        folds[group % folds.size()].training.fit(group / folds.size() + 1, Random(context.seed, index + 1));
  };
  parallel_for(context, fits.size(), fit_one, "Cross-validating");

  const double held_out = condition.judgements.size();
  const double trained_on = held_out * (options.folds - 1);
  Numbers dimensions(options.max_dimensions);
  auto [loss, violated, held_out_loss, held_out_violated] =
      std::array{dimensions, dimensions, dimensions, dimensions};
  auto starts = fits.begin();
  for (int row = 0; row < options.max_dimensions; ++row) {
    dimensions[row] = row + 1;
    for (const Fold& fold : folds) {
      const TsteFit& best = *std::ranges::min_element(starts, starts + options.starts, {}, &TsteFit::loss);
      starts += options.starts;
      loss[row] += best.loss / trained_on;
      violated[row] += fold.training.violations(best.points) / trained_on;
      held_out_loss[row] += fold.held_out.loss(best.points) / held_out;
      held_out_violated[row] += fold.held_out.violations(best.points) / held_out;
    }
  }
  Table table;
  table.add("dimensions", std::move(dimensions));
  table.add("loss", std::move(loss));
  table.add("violated", std::move(violated));
  table.add("held_out_loss", std::move(held_out_loss));
  table.add("held_out_violated", std::move(held_out_violated));
  return table;
}

}  // namespace

Embedding embed(const Judgements& judgements, const Corpus& corpus, const EmbedOptions& options,
                const Context& context) {
  check_embedding_size(options.dimensions, options.starts);
  Embedding result;
  for (const Condition& condition : judgements.conditions) {
    require_linked_levels(condition);
    Texts names = list_stimulus_names(condition, corpus);
    const Tste problem(condition.judgements, condition.levels.size());
    std::vector<TsteFit> fits(options.starts);
    parallel_for(
        context, fits.size(),
        [&](std::size_t start) {
          fits[start] = problem.fit(options.dimensions, Random(context.seed, start));
        },
        "Embedding");
    const TsteFit& best = *std::ranges::min_element(fits, {}, &TsteFit::loss);
    context.log_message(format_text("{}: a loss of {:.2f} on {} of {}", condition.name, best.loss,
                                    format_count(condition.judgements.size(), "judgement"),
                                    format_count(names.size(), "level")));
    append_condition(result.points, make_points_table(std::move(names), on_principal_axes(best.points)),
                     condition, judgements);
    append_condition(result.stability, make_stability_table(problem, fits, condition.judgements.size()),
                     condition, judgements);
  }
  return result;
}

Table compute_elbow_curve(const Judgements& judgements, const ElbowOptions& options, const Context& context) {
  check_embedding_size(options.max_dimensions, options.starts);
  Table result;
  for (const Condition& condition : judgements.conditions) {
    if (options.folds < 2 || options.folds > condition.judgements.size()) {
      fail("{} cannot be split into {}; the elbow curve needs at least 2, and a judgement for each",
           format_count(condition.judgements.size(), "judgement"), format_count(options.folds, "fold"));
    }
    append_condition(result, find_elbow(condition, options, context), condition, judgements);
  }
  return result;
}

}  // namespace levelscope
