// Withington and Tokarchuk 2023, "The Right Variety: Improving Expressive Range Analysis with Metric
// Selection Methods". The options beyond the defaults answer the open problems of its section 7.
#include "levelscope/analysis/pairs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/pairs/fitness_independence.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/ranked_column.hpp"
#include "levelscope/stats/ranks.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

constexpr std::array kFitnessColumns = {"playability", "withington.playability"};
/// The ranking has a row for each pair, and each row looks at every column.
constexpr std::size_t kMaxCandidates = 1000;

struct PairCandidate {
  const Column* column = nullptr;
  RankedColumn ranks;
  BinnedColumn bins;  ///< Empty without a fitness.
  int axis_penalty = 0;
};

const Numbers& get_finite_numbers(const Column& column) {
  const Numbers& values = column.numbers();
  const auto infinite = std::ranges::find_if(values, [](double value) { return std::isinf(value); });
  if (infinite != values.end()) {
    fail("column '{}' is infinite in data row {}; correct or empty that cell", column.name,
         infinite - values.begin() + 1);
  }
  return values;
}

std::vector<PairCandidate> list_pair_candidates(const Table& table, const PairOptions& options,
                                                const Column* fitness) {
  std::vector<PairCandidate> candidates;
  for (const std::string& name : options.columns) {
    const Column* column = &table.column(name);
    if (column != fitness &&
        std::ranges::find(candidates, column, &PairCandidate::column) == candidates.end()) {
      candidates.push_back({column});
    }
  }
  for (const Column& column : table.columns()) {
    const std::string name = to_lower_case(column.name);
    const bool is_fitness = &column == fitness || is_default_fitness(name);
    // A column without a name is the row index that pandas and R write.
    const bool names_rows = name == "set" || name == "level" || name == "seed" || name.empty();
    if (options.columns.empty() && !is_fitness && !names_rows && column.is_meant_as_numbers())
      candidates.push_back({&column});
  }
  if (candidates.size() > kMaxCandidates) {
    fail("the table has {}, and the limit is {}; choose some with `columns=`",
         format_count(candidates.size(), "metric"), kMaxCandidates);
  }
  return candidates;
}

/// 0 for a metric that makes a good axis. Each fault outweighs the lesser ones of both axes together.
int compute_axis_penalty(const Column& column, const Numbers& fitness) {
  constexpr double kMaxMissingShare = 0.01;
  constexpr double kMaxMissingUnfitShare = 0.1;
  const Numbers& values = column.numbers();
  const double best_fitness =
      std::ranges::fold_left(fitness, kMissing, [](double a, double b) { return std::fmax(a, b); });
  double unfit_count = 0;
  double missing_unfit_count = 0;
  for (std::size_t row = 0; row < fitness.size(); ++row) {
    if (fitness[row] == best_fitness) continue;
    ++unfit_count;
    missing_unfit_count += is_missing(values[row]) ? 1 : 0;
  }
  if (std::ranges::count_if(values, is_missing) > kMaxMissingShare * values.size() ||
      missing_unfit_count > kMaxMissingUnfitShare * unfit_count) {
    return 3;
  }
  const Summary summary = summarize(values);
  return summary.lower_quartile == summary.upper_quartile || is_size_metric(column.name) ? 1 : 0;
}

void prepare_candidate(PairCandidate& candidate, const Numbers& fitness, const PairOptions& options) {
  const Numbers& values = get_finite_numbers(*candidate.column);
  candidate.ranks = RankedColumn(values);
  candidate.axis_penalty = compute_axis_penalty(*candidate.column, fitness);
  if (!fitness.empty()) candidate.bins = bin_column(values, fitness, options);
}

double compute_alternative_metric_correlation(const std::vector<Numbers>& dependence, std::size_t x,
                                              std::size_t y) {
  double sum = 0;
  int others = 0;
  for (std::size_t other = 0; other < dependence.size(); ++other) {
    const double strongest = std::fmax(dependence[x][other], dependence[y][other]);
    if (other == x || other == y || is_missing(strongest)) continue;
    sum += strongest;
    ++others;
  }
  return others == 0 ? kMissing : sum / others;
}

std::vector<RankedPair> score_pairs(const std::vector<PairCandidate>& candidates, const Numbers& fitness,
                                    const PairOptions& options, const Context& context) {
  std::vector<std::pair<std::size_t, std::size_t>> members;
  for (std::size_t x = 0; x < candidates.size(); ++x) {
    for (std::size_t y = x + 1; y < candidates.size(); ++y) members.emplace_back(x, y);
  }
  std::vector<RankedPair> pairs(members.size());
  std::vector<Numbers> dependence(candidates.size(), Numbers(candidates.size(), kMissing));
  const auto score = [&](std::size_t index) {
    const auto [x, y] = members[index];
    const PairCandidate& a = candidates[x];
    const PairCandidate& b = candidates[y];
    dependence[x][y] = dependence[y][x] = options.dependence == Dependence::spearman
                                              ? std::abs(spearman(a.ranks, b.ranks))
                                              : compute_informational_correlation(a.ranks, b.ranks);
    pairs[index] = {
        .x = a.column->name,
        .y = b.column->name,
        .fi = fitness.empty() ? kMissing : compute_fitness_independence(a.bins, b.bins, fitness, options),
        .mc = 1 - dependence[x][y]};
  };
  parallel_for(context, pairs.size(), score, "Ranking pairs");
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    pairs[index].amc =
        compute_alternative_metric_correlation(dependence, members[index].first, members[index].second);
  }
  return pairs;
}

/// A criterion that no pair has is left out. A pair that lacks one which others have gets no mean rank, and
/// comes last.
void order_by_mean_rank(std::vector<RankedPair>& pairs) {
  Numbers rank_sums(pairs.size());
  int criteria = 0;
  for (const auto& [score, rank] :
       {std::pair(&RankedPair::fi, &RankedPair::fi_rank), std::pair(&RankedPair::mc, &RankedPair::mc_rank),
        std::pair(&RankedPair::amc, &RankedPair::amc_rank)}) {
    // Scores that differ only by the order of their additions are ties.
    constexpr double kPrecision = 0x1p40;
    Numbers best_first(pairs.size());
    for (std::size_t index = 0; index < pairs.size(); ++index)
      best_first[index] = -std::round(pairs[index].*score * kPrecision);
    if (std::ranges::all_of(best_first, is_missing)) continue;
    ++criteria;
    const Numbers ranks = compute_mean_ranks(best_first);
    for (std::size_t index = 0; index < pairs.size(); ++index)
      rank_sums[index] += pairs[index].*rank = ranks[index];
  }
  for (std::size_t index = 0; index < pairs.size() && criteria > 0; ++index)
    pairs[index].mean_rank = rank_sums[index] / criteria;
  std::ranges::stable_sort(pairs, {}, [](const RankedPair& pair) {
    return is_missing(pair.mean_rank) ? HUGE_VAL : pair.mean_rank;
  });
}

}  // namespace

Parameters list_parameters(PairOptions& options) {
  return {
      {"fitness", "The column that says how good a level is; by default playability, if there is one",
       &options.fitness, "COLUMN"},
      {"columns", "The candidate axes; by default every other column of numbers", &options.columns, "LIST"},
      {"bins", "Bins on each axis of the grid", &options.bins, "", 1, kMaxBins},
      {"grid", "robust spans the 1st to the 99th percentile, so that outliers cannot squeeze the grid",
       make_choice_field(options.grid, {"full", "robust"})},
      {"cell_fitness", "What a cell of the grid scores, of its levels' fitness",
       make_choice_field(options.cell_fitness, {"mean", "best"})},
      {"dependence", "information also sees dependence that is not monotonic",
       make_choice_field(options.dependence, {"spearman", "information"})}};
}

bool is_default_fitness(std::string_view name) { return std::ranges::contains(kFitnessColumns, name); }

const Column* find_fitness_column(const Table& table, const PairOptions& options) {
  if (options.fitness) return options.fitness->empty() ? nullptr : &table.column(*options.fitness);
  for (const char* name : kFitnessColumns) {
    if (const Column* column = table.find(name)) return column;
  }
  return nullptr;
}

PairRanking rank_pairs(const Table& table, const PairOptions& options, const Context& context) {
  const Column* fitness = find_fitness_column(table, options);
  const Numbers no_fitness;
  const Numbers& fitness_values = fitness != nullptr ? get_finite_numbers(*fitness) : no_fitness;
  std::vector<PairCandidate> candidates = list_pair_candidates(table, options, fitness);
  parallel_for(context, candidates.size(),
               [&](std::size_t index) { prepare_candidate(candidates[index], fitness_values, options); });

  PairRanking ranking;
  if (fitness != nullptr) ranking.fitness = fitness->name;
  const auto is_constant = [](const PairCandidate& candidate) { return candidate.ranks.distinct() < 2; };
  for (const PairCandidate& candidate : candidates) {
    (is_constant(candidate) ? ranking.constant : ranking.metrics).push_back(candidate.column->name);
  }
  std::erase_if(candidates, is_constant);
  if (!ranking.constant.empty())
    context.log_message("left out of the pair ranking as constant: " + join(ranking.constant));

  ranking.pairs = score_pairs(candidates, fitness_values, options, context);
  order_by_mean_rank(ranking.pairs);
  std::map<std::string_view, int> penalties;
  for (const PairCandidate& candidate : candidates)
    penalties[candidate.column->name] = candidate.axis_penalty;
  const auto get_penalty = [&](const RankedPair& pair) { return penalties[pair.x] + penalties[pair.y]; };
  if (!ranking.pairs.empty())
    ranking.default_pair = std::ranges::min_element(ranking.pairs, {}, get_penalty) - ranking.pairs.begin();
  return ranking;
}

Table PairRanking::table() const {
  Table table;
  table.add("x", pairs, &RankedPair::x);
  table.add("y", pairs, &RankedPair::y);
  table.add("fi", pairs, &RankedPair::fi);
  table.add("mc", pairs, &RankedPair::mc);
  table.add("amc", pairs, &RankedPair::amc);
  table.add("fi_rank", pairs, &RankedPair::fi_rank);
  table.add("mc_rank", pairs, &RankedPair::mc_rank);
  table.add("amc_rank", pairs, &RankedPair::amc_rank);
  table.add("mean_rank", pairs, &RankedPair::mean_rank);
  return table;
}

std::vector<RankedPair> list_resampled_default_pairs(const Table& table, const PairRanking& ranking,
                                                     const PairOptions& options, int resamples,
                                                     const Context& context) {
  PairOptions same = options;
  same.columns = ranking.metrics;
  same.fitness = ranking.fitness.value_or("");
  Table used;
  for (const std::string& name : ranking.metrics) used.add(table.column(name));
  if (ranking.fitness) used.add(table.column(*ranking.fitness));

  std::vector<RankedPair> pairs(resamples);
  const auto resample = [&](std::size_t index) {
    Random random(context.seed, index);
    std::vector<std::size_t> rows(table.rows());
    for (std::size_t& row : rows) row = random.below(rows.size());
    const PairRanking resampled = rank_pairs(used.select_rows(rows), same, context.inner());
    if (!resampled.pairs.empty()) pairs[index] = resampled.pairs[resampled.default_pair];
  };
  parallel_for(context, resamples, resample, "Resampling the pair ranking");
  return pairs;
}

double compute_default_pair_stability(const Table& table, const PairRanking& ranking,
                                      const PairOptions& options, int resamples, const Context& context) {
  if (ranking.pairs.empty() || resamples < 1) return kMissing;
  const RankedPair& chosen = ranking.pairs[ranking.default_pair];
  const auto count =
      std::ranges::count_if(list_resampled_default_pairs(table, ranking, options, resamples, context),
                            [&](const RankedPair& pair) { return pair.x == chosen.x && pair.y == chosen.y; });
  return static_cast<double>(count) / resamples;
}

}  // namespace levelscope
