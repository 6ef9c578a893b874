#include "sweep/groups.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "levelscope/core/text.hpp"
#include "levelscope/stats/ranks.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kMaxSingleValues = 20;
constexpr std::size_t kSpanCount = 8;

std::vector<SweepGroup> group_texts(const Column& parameter) {
  std::vector<SweepGroup> groups;
  std::unordered_map<std::string, std::size_t> indices;
  for (std::size_t row = 0; row < parameter.size(); ++row) {
    const auto [entry, is_new] = indices.try_emplace(parameter.text(row), groups.size());
    if (is_new) groups.push_back({parameter.name, entry->first});
    groups[entry->second].rows.push_back(row);
  }
  return groups;
}

std::vector<SweepGroup> group_numbers(const Column& parameter) {
  const Numbers& numbers = parameter.numbers();
  std::vector<SweepGroup> groups;
  for (const std::size_t row : sort_rows(numbers)) {
    if (groups.empty() || numbers[groups.back().rows.front()] != numbers[row]) {
      groups.push_back({parameter.name, parameter.text(row)});
    }
    groups.back().rows.push_back(row);
  }
  return groups;
}

/// Each span has as many different values.
std::vector<SweepGroup> merge_into_spans(const std::vector<SweepGroup>& singles, const Column& parameter) {
  std::vector<SweepGroup> spans(kSpanCount, {.parameter = parameter.name});
  for (std::size_t i = 0; i < singles.size(); ++i) {
    std::vector<std::size_t>& rows = spans[i * kSpanCount / singles.size()].rows;
    rows.insert(rows.end(), singles[i].rows.begin(), singles[i].rows.end());
  }
  for (SweepGroup& span : spans) {
    span.value = format_text("{:g} to {:g}", parameter.numbers()[span.rows.front()],
                             parameter.numbers()[span.rows.back()]);
  }
  return spans;
}

}  // namespace

std::vector<SweepGroup> group_rows(const Column& parameter, Spans spans) {
  if (!parameter.is_numeric()) return group_texts(parameter);
  std::vector<SweepGroup> groups = group_numbers(parameter);
  if (spans == Spans::where_many && groups.size() > kMaxSingleValues)
    return merge_into_spans(groups, parameter);
  return groups;
}

Numbers select_values(const Numbers& values, const std::vector<std::size_t>& rows) {
  Numbers selected;
  selected.reserve(rows.size());
  for (const std::size_t row : rows) selected.push_back(values[row]);
  return selected;
}

double compute_explained_share(const Numbers& metric, const Numbers& adjusted,
                               std::span<const SweepGroup> groups) {
  Numbers all;
  Numbers all_adjusted;
  double squares_within = 0;
  double freedom_within = 0;
  for (const SweepGroup& group : groups) {
    Numbers values;
    for (const std::size_t row : group.rows) {
      if (is_missing(adjusted[row])) continue;
      all.push_back(metric[row]);
      values.push_back(adjusted[row]);
    }
    all_adjusted.append_range(values);
    if (values.size() < 2) continue;
    const double freedom = static_cast<double>(values.size()) - 1;
    squares_within += std::pow(compute_standard_deviation(values), 2) * freedom;
    freedom_within += freedom;
  }
  if (freedom_within == 0 || std::ranges::min(all) == std::ranges::max(all)) return kMissing;
  const double explained =
      std::pow(compute_standard_deviation(all_adjusted), 2) - squares_within / freedom_within;
  return std::clamp(explained / std::pow(compute_standard_deviation(all), 2), 0.0, 1.0);
}

// A least-squares fit of group plus stratum to the cells' sums, by backfitting.
Numbers remove_stratum_effects(const Numbers& metric, std::span<const SweepGroup> groups,
                               const std::vector<std::size_t>& strata) {
  struct CellTotals {
    double sum = 0;
    double count = 0;
  };
  // By stratum, then by group.
  std::map<std::size_t, std::map<std::size_t, CellTotals>> cells;
  std::set<std::size_t> present_groups;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t row : groups[group].rows) {
      if (is_missing(metric[row])) continue;
      CellTotals& cell = cells[strata[row]][group];
      cell = {cell.sum + metric[row], cell.count + 1};
      present_groups.insert(group);
    }
  }
  const auto is_balanced = [&](const auto& stratum) {
    const auto has_first_count = [&](const auto& cell) {
      return cell.second.count == stratum.second.begin()->second.count;
    };
    return stratum.second.size() == present_groups.size() &&
           std::ranges::all_of(stratum.second, has_first_count);
  };
  if (cells.size() < 2 || std::ranges::all_of(cells, is_balanced)) return metric;

  // A stratum with one group says nothing about the groups. Strata that share no group say nothing about each
  // other's, and starting from no effect of the groups leaves such differences with the strata.
  std::erase_if(cells, [](const auto& stratum) { return stratum.second.size() < 2; });
  constexpr int kMaxIterations = 200;
  Numbers group_effects(groups.size());
  std::map<std::size_t, double> stratum_effects;
  double weighted_effect = 0;
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    std::vector<CellTotals> residuals(groups.size());
    CellTotals total;
    for (const auto& [stratum, by_group] : cells) {
      CellTotals own;
      for (const auto& [group, cell] : by_group)
        own = {own.sum + cell.sum - cell.count * group_effects[group], own.count + cell.count};
      const double effect = stratum_effects[stratum] = own.sum / own.count;
      for (const auto& [group, cell] : by_group)
        residuals[group] = {residuals[group].sum + cell.sum - cell.count * effect,
                            residuals[group].count + cell.count};
      total = {total.sum + own.sum, total.count + own.count};
    }
    weighted_effect = total.sum / total.count;
    double max_change = 0;
    for (std::size_t group = 0; group < groups.size(); ++group) {
      const double effect = residuals[group].count > 0 ? residuals[group].sum / residuals[group].count : 0;
      max_change = std::max(max_change, std::abs(effect - std::exchange(group_effects[group], effect)));
    }
    if (max_change <= 1e-13 * std::abs(weighted_effect)) break;
  }
  Numbers adjusted(metric.size(), kMissing);
  for (const SweepGroup& group : groups) {
    for (const std::size_t row : group.rows) {
      const auto effect = stratum_effects.find(strata[row]);
      // Single precision removes the rounding error that would otherwise rank as an effect.
      if (effect != stratum_effects.end())
        adjusted[row] = static_cast<float>(metric[row] - effect->second + weighted_effect);
    }
  }
  return adjusted;
}

}  // namespace levelscope
