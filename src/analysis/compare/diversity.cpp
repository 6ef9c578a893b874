#include "analysis/compare/diversity.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "levelscope/game/game_rules.hpp"
#include "levelscope/stats/vendi.hpp"

namespace levelscope {
namespace {

/// The Vendi score costs the cube of its size.
constexpr std::size_t kMaxVendiJackknifeSize = 200;

/// The mean over pairs is a U-statistic, so its jackknife pseudo-values have it as their mean.
Estimate estimate_mean_distance(const Matrix& similarities, const Rows& items,
                                const IntervalOptions& options) {
  if (items.size() < 2) return {};
  const auto count = static_cast<double>(items.size());
  Numbers sums;
  for (const std::size_t item : items) {
    double& sum = sums.emplace_back(0);
    for (const std::size_t other : items) sum += other == item ? 0 : 1 - similarities.at(item, other);
  }
  const double value = mean(sums) / (count - 1);
  if (count * options.independent_share < 4) return {value};
  for (double& sum : sums) sum = (2 * sum - count * value) / (count - 2);
  Estimate estimate = estimate_skewed_mean(sums, options);
  estimate.value = value;
  return estimate;
}

double compute_mean_nearest_distance(const Matrix& similarities, std::span<const std::size_t> sample) {
  if (sample.size() < 2) return kMissing;
  double sum = 0;
  for (const std::size_t level : sample) {
    double nearest = -HUGE_VAL;
    for (const std::size_t other : sample) {
      if (other != level) nearest = std::max(nearest, similarities.at(level, other));
    }
    sum += 1 - nearest;
  }
  return sum / static_cast<double>(sample.size());
}

/// The score of a sample is the number of different labels in it. Items labelled `label_count` do not count.
SampleScore make_label_counter(const Rows& labels, std::size_t label_count) {
  return [&labels, label_count](std::span<const std::size_t> sample) {
    std::vector<char> is_present(label_count + 1);
    for (const std::size_t item : sample) is_present[labels[item]] = 1;
    return static_cast<double>(std::count(is_present.begin(), is_present.end() - 1, 1));
  };
}

Estimate divide_estimate(const Estimate& estimate, double divisor) {
  return {estimate.value / divisor, estimate.low / divisor, estimate.high / divisor,
          estimate.standard_error / divisor, estimate.degrees_of_freedom};
}

std::vector<DuplicateGroup> list_duplicate_groups(const Duplicates& duplicates, std::size_t first_row) {
  std::map<std::size_t, DuplicateGroup> by_first;
  for (std::size_t index = 0; index < duplicates.near.size(); ++index) {
    const std::size_t first = duplicates.near[index];
    if (first == index) continue;
    DuplicateGroup& group =
        by_first.try_emplace(first, DuplicateGroup{{first_row + first}, true}).first->second;
    group.rows.push_back(first_row + index);
    group.is_exact = group.is_exact && duplicates.exact[index] == first;
  }
  std::vector groups(std::from_range, by_first | std::views::values | std::views::as_rvalue);
  std::ranges::stable_sort(groups, std::greater(),
                           [](const DuplicateGroup& group) { return group.rows.size(); });
  return groups;
}

}  // namespace

Estimate ScoredSet::estimate_score(const SampleScore& score, Subsampling plan) const {
  plan.items = sample.size();
  plan.size = sample_size;
  plan.interval.independent_share = sample.get_independent_share();
  const Context& context = evaluation.get_context();
  return has_intervals ? estimate_by_subsampling(score, plan, context)
                       : Estimate{average_subsamples(score, plan, context)};
}

void estimate_shares(const ScoredSet& scored, SetComparison& result) {
  const auto& [evaluation, set, sample, ids, sample_size, has_intervals] = scored;
  const IntervalOptions options{.independent_share =
                                    evaluation.compute_independent_share(sample.source_rows)};
  const auto estimate = [&](std::size_t count, std::size_t total) {
    const double share = static_cast<double>(count) / static_cast<double>(total);
    return has_intervals ? estimate_share(share, total, options) : Estimate{share};
  };
  result.well_formed_share = estimate(set.size(), set.count_samples());
  if (evaluation.is_solved(set))
    result.won_share = estimate(evaluation.count_verdicts(set, Verdict::won), set.count_samples());
  if (const Column* defects = evaluation.table.find(kDefectTotal)) {
    const auto counts = set.get_part(defects->numbers());
    result.defect_share = estimate(std::ranges::count_if(counts, [](double count) { return count > 0; }),
                                   set.size() - std::ranges::count_if(counts, is_missing));
  }
}

void estimate_distances(const ScoredSet& scored, const Scorer& scorer, SetComparison& result) {
  const Matrix similarities = score_matrix(scorer, scored.ids, scored.ids, scored.evaluation.get_context());
  if (scored.has_intervals) {
    result.vendi =
        scored.estimate_score([&](auto sample) { return compute_vendi_score(similarities.among(sample)); },
                              {.interval = {.min = 1, .max = 1.0 * scored.sample_size},
                               .max_jackknife_size = kMaxVendiJackknifeSize});
  }
  // Only a cosine can be negative, and so give a distance above 1.
  const IntervalOptions options{.min = 0,
                                .max = std::ranges::min(similarities.values) >= 0 ? 1.0 : 2.0,
                                .independent_share = scored.sample.get_independent_share()};
  Rows items = list_row_range(0, scored.ids.size());
  result.mean_distance = estimate_mean_distance(similarities, items, options);
  std::erase_if(items, [&](std::size_t item) {
    return scored.evaluation.verdicts[scored.sample.rows[item]] != Verdict::won;
  });
  result.won_mean_distance = estimate_mean_distance(similarities, items, options);
  result.nearest_distance =
      scored.estimate_score([&](auto sample) { return compute_mean_nearest_distance(similarities, sample); },
                            {.interval = options});
}

void count_duplicates(const ScoredSet& scored, const Duplicates& duplicates, SetComparison& result) {
  const std::size_t level_count = scored.set.size();
  for (std::size_t index = 0; index < level_count; ++index) {
    if (duplicates.exact[index] != index) ++result.duplicates;
    if (duplicates.near[index] != index) ++result.near_duplicates;
  }
  result.groups = list_duplicate_groups(duplicates, scored.set.first_row);

  const auto estimate_count = [&](std::size_t size) {
    const SampleScore score = make_label_counter(duplicates.variants, level_count);
    const Subsampling plan{
        .items = level_count, .size = size, .interval = {.min = 1, .max = 1.0 * size}, .resolution = 1};
    const Context& context = scored.evaluation.get_context();
    return scored.has_intervals ? estimate_by_subsampling(score, plan, context)
                                : Estimate{average_subsamples(score, plan, context)};
  };
  result.effective_level_count = estimate_count(level_count);
  result.distinct_share = divide_estimate(estimate_count(scored.sample_size), scored.sample_size);
}

Estimate estimate_range_coverage(const ScoredSet& scored, const GridAxes& axes) {
  if (axes.x.empty() || scored.sample.size() < scored.sample_size) return {};
  const std::size_t cell_count = 1UZ * axes.x_axis.bins * axes.y_axis.bins;
  const auto list_cells = [&](const GridAxes& grid) {
    const Numbers& x = scored.evaluation.table.column(grid.x).numbers();
    const Numbers& y = scored.evaluation.table.column(grid.y).numbers();
    Rows cells;
    for (const std::size_t row : scored.sample.rows) {
      cells.push_back(is_missing(x[row]) || is_missing(y[row])
                          ? cell_count
                          : grid.y_axis.get_bin(y[row]) * grid.x_axis.bins + grid.x_axis.get_bin(x[row]));
    }
    return cells;
  };
  const Rows cells = list_cells(axes);
  const SampleScore score = make_label_counter(cells, cell_count);
  Subsampling plan{.interval = {.min = 0, .max = 1.0 * std::min(cell_count, scored.sample_size)},
                   .resolution = 1};
  if (scored.has_intervals) {
    // Fresh levels may also select other axes.
    const std::vector<GridAxes>& others = scored.evaluation.get_resampled_axes();
    const Rows items = sample_rows(0, cells.size(), scored.sample_size, scored.evaluation.get_context().seed);
    for (const GridAxes& other : others) {
      const double difference = make_label_counter(list_cells(other), cell_count)(items) - score(items);
      plan.interval.added_variance += difference * difference / static_cast<double>(others.size());
    }
  }
  return divide_estimate(scored.estimate_score(score, plan), cell_count);
}

}  // namespace levelscope
