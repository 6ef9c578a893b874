// Which metrics fill the best pairs: Figure 6 and Table 3 of Withington and Tokarchuk 2023.
#include <algorithm>
#include <array>
#include <numeric>

#include "levelscope/analysis/pairs.hpp"
#include "levelscope/metrics/registry.hpp"
#include "levelscope/stats/ranks.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kTopPairs = 5;

constexpr std::array<std::pair<const char*, double RankedPair::*>, 4> kPairOrders = {{
    {"mean_rank", &RankedPair::mean_rank},
    {"fi", &RankedPair::fi_rank},
    {"mc", &RankedPair::mc_rank},
    {"amc", &RankedPair::amc_rank},
}};

/// Adds a column for each order, and their total. A pair counts once towards each row that `rows_of` names.
void add_top_counts(Table& table, const PairRanking& ranking,
                    const std::function<std::vector<std::size_t>(const RankedPair&)>& rows_of) {
  Numbers total(table.rows());
  for (const auto& [name, rank] : kPairOrders) {
    Numbers ranks(ranking.pairs.size());
    std::ranges::transform(ranking.pairs, ranks.begin(), rank);
    std::vector<std::uint32_t> best = sort_rows(ranks);
    best.resize(std::min(best.size(), kTopPairs));
    Numbers counts(table.rows(), best.empty() ? kMissing : 0);
    for (const std::uint32_t pair : best) {
      for (const std::size_t row : rows_of(ranking.pairs[pair])) {
        ++counts[row];
        ++total[row];
      }
    }
    table.add(name, std::move(counts));
  }
  table.add("total", std::move(total));
}

}  // namespace

TopPairs find_top_pairs(const PairRanking& ranking) {
  const std::vector<Metric> registry = list_all_metrics();
  const auto is_agent = [&](const std::string& name) {
    const auto metric = std::ranges::find(registry, name, &Metric::name);
    return metric != registry.end() && metric->category == MetricCategory::agent;
  };
  const auto get_row = [&](const std::string& name) -> std::size_t {
    return std::ranges::find(ranking.metrics, name) - ranking.metrics.begin();
  };

  TopPairs top;
  Texts bases;
  for (const std::string& name : ranking.metrics) bases.emplace_back(is_agent(name) ? "agent" : "structural");
  top.by_metric.add("metric", ranking.metrics);
  top.by_metric.add("basis", std::move(bases));
  add_top_counts(top.by_metric, ranking,
                 [&](const RankedPair& pair) { return std::vector{get_row(pair.x), get_row(pair.y)}; });
  std::vector<std::size_t> order(ranking.metrics.size());
  std::iota(order.begin(), order.end(), 0);
  const Numbers& totals = top.by_metric.column("total").numbers();
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t row) { return totals[row]; });
  top.by_metric = top.by_metric.select_rows(order);

  top.by_mix.add("mix", Texts{"structural-structural", "structural-agent", "agent-agent"});
  add_top_counts(top.by_mix, ranking, [&](const RankedPair& pair) {
    return std::vector<std::size_t>{(is_agent(pair.x) ? 1U : 0U) + (is_agent(pair.y) ? 1U : 0U)};
  });
  return top;
}

}  // namespace levelscope
