#pragma once

#include <optional>
#include <string>
#include <vector>

#include "levelscope/analysis/range.hpp"
#include "levelscope/core/context.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/table.hpp"

// Choosing the metric pair for an expressive-range plot (Withington and Tokarchuk 2023).
namespace levelscope {

enum class CellFitness { mean, best };

enum class Dependence {
  spearman,     ///< The size of Spearman's rho, which sees only monotonic dependence.
  information,  ///< Linfoot's informational correlation on quantile bins, which sees any.
};

/// The defaults are the paper's.
struct PairOptions {
  /// By default `playability` or `withington.playability`, if the table has one; empty for none. Never an
  /// axis.
  std::optional<std::string> fitness;
  /// The candidates. By default every other numeric column.
  std::vector<std::string> columns;
  int bins = kDefaultBins;
  GridExtent grid = GridExtent::full;
  CellFitness cell_fitness = CellFitness::mean;
  Dependence dependence = Dependence::spearman;
};

Parameters list_parameters(PairOptions& options);

/// Whether a column of this name is the fitness by default.
bool is_default_fitness(std::string_view name);
/// Sizes are settings of a generator, not traits of its levels.
inline bool is_size_metric(std::string_view name) { return name == "width" || name == "height"; }
/// The column that `options` select as the fitness; null if there is none.
const Column* find_fitness_column(const Table& table, const PairOptions& options);

/// Higher scores are better, and rank 1 is the best. What cannot be computed is missing.
struct RankedPair {
  std::string x;
  std::string y;
  double fi = kMissing;  ///< Fitness independence: the mean fitness over all cells of the grid.
  double mc = kMissing;  ///< Mutual correlation: 1 - the dependence of x and y.
  double amc =
      kMissing;  ///< Alternative metric correlation: how well x or y stands in for each other metric.
  double fi_rank = kMissing;
  double mc_rank = kMissing;
  double amc_rank = kMissing;
  double mean_rank = kMissing;
};

struct PairRanking {
  std::vector<RankedPair> pairs;      ///< Best first. Empty if fewer than two candidates vary.
  std::vector<std::string> metrics;   ///< The candidates that took part.
  std::vector<std::string> constant;  ///< Those left out, for having fewer than two values.
  std::optional<std::string> fitness;
  /// The index of the pair that serves as the axes by default: the best one whose metrics nearly all rows
  /// have, those of low fitness too. Where it can, it also avoids sizes and metrics on which most rows agree.
  std::size_t default_pair = 0;

  /// The `pairs` command's table.
  [[nodiscard]] Table table() const;
};

PairRanking rank_pairs(const Table& table, const PairOptions& options = {}, const Context& context = {});

/// The default pair of each bootstrap resample of the rows. Its names are empty if a resample has none.
std::vector<RankedPair> list_resampled_default_pairs(const Table& table, const PairRanking& ranking,
                                                     const PairOptions& options, int resamples,
                                                     const Context& context = {});

/// The share of bootstrap resamples of the rows in which the ranking's default pair stays so.
double compute_default_pair_stability(const Table& table, const PairRanking& ranking,
                                      const PairOptions& options, int resamples, const Context& context = {});

/// What fills the five best pairs of each criterion and of the mean rank. Both tables count appearances, in
/// the columns `mean_rank, fi, mc, amc, total`.
struct TopPairs {
  Table by_metric;  ///< The paper's Figure 6. Rows are `metric, basis`, most frequent first.
  Table by_mix;     ///< Its Table 3. Rows are `mix`: structural-structural, structural-agent, agent-agent.
};
/// A column that is no metric of ours counts as structural.
TopPairs find_top_pairs(const PairRanking& ranking);

}  // namespace levelscope
