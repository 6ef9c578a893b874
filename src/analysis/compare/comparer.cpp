#include "analysis/compare/comparer.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/run_similarity.hpp"

namespace levelscope {
namespace {

/// The search for nearest reference levels samples the reference beyond this many pairs.
constexpr std::size_t kMaxReferencePairs = 400'000'000;
/// A scorer cannot forget, so it is replaced once it holds this many levels besides the reference.
constexpr std::size_t kMaxScoredLevels = 50'000;

}  // namespace

EnergyScales compute_energy_scales(const Evaluation& evaluation, const SamplingPlan& plan,
                                   std::span<const LevelSample* const> samples) {
  const bool uses_reference_only = evaluation.get_options().compare.bounds == BoundsSource::reference;
  EnergyScales result{.scales = std::vector<MetricScale>()};
  for (const ComparedMetric& metric : plan.metrics) {
    if (!metric.is_in_energy_distance) continue;
    Numbers values;
    for (const LevelSample* sample : samples) {
      values.append_range(sample->windows ? sample->values.column(metric.name).numbers()
                                          : select_items(evaluation.table.column(metric.name).numbers(),
                                                         sample->source_rows));
    }
    if (std::ranges::any_of(values, is_missing)) {
      result.incomplete_metrics.push_back(metric.name);
    } else if (const auto [min, max] = std::ranges::minmax(values); min < max) {
      result.scales->push_back({metric.name, compute_standard_deviation(values), mean(values)});
    } else if (uses_reference_only) {
      // The sets may still vary where the reference does not, as in their defects.
      result.scales->push_back({metric.name, 1, min});
    }
  }
  // Where complete metrics exist but none varies, the distance is rightly 0.
  if (result.scales->empty() && !result.incomplete_metrics.empty()) result.scales.reset();
  return result;
}

Comparer::Comparer(const Evaluation& evaluation, Setup setup)
    : options_(evaluation.get_options().compare),
      similarity_(make_run_similarity(evaluation)),
      setup_(std::move(setup)),
      reference_(evaluation.get_reference().levels()) {
  const Context& context = evaluation.get_context();
  if (reference_.empty()) {
    scorer_ = make_scorer(similarity_);
    return;
  }
  std::unordered_map<std::size_t, std::size_t> index_of_row;
  for (std::size_t index = 0; index < reference_.size(); ++index)
    index_of_row[evaluation.reference_rows[index]] = index;
  for (const std::size_t row : setup_.reference_sample->rows) sample_indices_.push_back(index_of_row[row]);
  const std::size_t max_searched_count = kMaxReferencePairs / std::max(setup_.typical_levels.size(), 1UZ);
  searched_indices_ =
      sample_rows(0, reference_.size(), std::max(kPoolSize, max_searched_count), context.seed);
  reset_scorer(context);
  model_.emplace(*setup_.reference_sample, *scorer_, sample_ids_, setup_.scales, options_, context);
  copy_finder_.emplace(reference_, setup_.typical_levels, context);
  setup_.typical_levels = {};
}

void Comparer::reset_scorer(const Context& context) {
  std::unique_ptr<Scorer> scorer = make_scorer(similarity_);
  const LevelIds ids = scorer->add(reference_, context);
  if (!reference_.empty()) {
    const LevelSample& sample = *setup_.reference_sample;
    sample_ids_ = sample.windows && scorer->reads_tiles_only() ? scorer->add(sample.levels, context)
                                                               : select_items(ids, sample_indices_);
  }
  scorer_ = std::move(scorer);
}

Comparer::Result Comparer::score_set(const Evaluation& evaluation, const EvaluatedSet& set,
                                     const LevelSample& sample, std::size_t sample_size,
                                     bool uses_reference) {
  const Context& context = evaluation.get_context();
  uses_reference = uses_reference && model_;
  Result result{.set = {.name = set.name(),
                        .is_reference = set.is_reference,
                        .levels = set.size(),
                        .malformed_count = set.source->malformed_samples.size(),
                        .sample_size = sample_size}};
  ScoredSet scored{evaluation, set, sample, {}, sample_size, setup_.has_intervals};
  estimate_shares(scored, result.set);
  if (set.size() == 0) return result;

  if (!scorer_ || scorer_->size() > 2 * reference_.size() + kMaxScoredLevels) reset_scorer(context);
  const auto add_levels = [&](std::span<const LevelRef> levels) {
    // A scorer that has thrown must not be used again.
    std::unique_ptr<Scorer> scorer = std::move(scorer_);
    LevelIds ids = scorer->add(levels, context);
    scorer_ = std::move(scorer);
    return ids;
  };
  std::vector<LevelRef> inputs;
  inputs.reserve(set.size());
  for (const Level& level : set.input->levels) inputs.push_back({set.input, &level});
  Rows indices = sample.rows;
  for (std::size_t& index : indices) index -= set.first_row;
  const LevelIds level_ids = uses_reference ? add_levels(inputs) : LevelIds();
  if (scores_windows(sample)) {
    scored.ids = add_levels(sample.levels);
  } else {
    scored.ids =
        uses_reference ? select_items(level_ids, indices) : add_levels(select_items(inputs, indices));
  }

  estimate_distances(scored, *scorer_, result.set);
  result.set.range_coverage = estimate_range_coverage(scored, setup_.axes);
  result.duplicates = find_duplicates(inputs, options_.near_duplicate, context);
  count_duplicates(scored, result.duplicates, result.set);
  if (uses_reference) compare_with_reference(scored, level_ids, result);
  return result;
}

void Comparer::compare_with_reference(const ScoredSet& scored, LevelIdSpan level_ids, Result& result) {
  const Context& context = scored.evaluation.get_context();
  SetComparison& set = result.set;
  set.is_compared = true;
  model_->estimate_energy_distance(scored, set);
  model_->estimate_pattern_kl(scored, set);
  const double reference_variance = model_->estimate_overlap(
      scored, score_matrix(*scorer_, scored.ids, model_->get_centers(), context), set);

  const LevelIds searched_ids(std::from_range, searched_indices_);
  const auto nearest = find_nearest_neighbours(*scorer_, level_ids, searched_ids, 1, context);
  const std::vector<LevelCopy> copies =
      copy_finder_->find_copies(scored.set.get_part(scored.evaluation.levels), context);
  Numbers distances;
  int max_length = 0;
  for (std::size_t index = 0; index < copies.size(); ++index) {
    const LevelCopy& copy = copies[index];
    Neighbour neighbour{searched_ids[nearest[index].front().index], nearest[index].front().similarity};
    if (copy.source) {
      neighbour = {static_cast<std::uint32_t>(*copy.source), 1};
      if (!copy.is_exact)
        scorer_->score(level_ids.subspan(index, 1), {&neighbour.index, 1}, {&neighbour.similarity, 1});
    }
    const bool is_copying = copy.source || copy.substring.length >= options_.min_copy;
    result.copying.push_back({copy, neighbour, is_copying});
    distances.push_back(1 - neighbour.similarity);
    set.exact_copies += copy.is_exact ? 1 : 0;
    set.copying_levels += is_copying ? 1 : 0;
    if (copy.substring.length > max_length) {
      max_length = copy.substring.length;
      set.longest_copy_row = scored.set.first_row + index;
    }
  }
  set.reference_distance = estimate_skewed_mean(
      distances, {.min = 0,
                  .independent_share = scored.evaluation.compute_independent_share(scored.sample.source_rows),
                  .added_variance = reference_variance});
}

}  // namespace levelscope
