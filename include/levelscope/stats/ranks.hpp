#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/core/table.hpp"

// All of these leave missing values out.
namespace levelscope {

/// The rows that have a value, in ascending order of it; equal values keep their order.
std::vector<std::uint32_t> sort_rows(std::span<const double> values);

/// Ranks from 1 for the smallest, ties sharing their mean rank. A missing value has a missing rank.
Numbers compute_mean_ranks(std::span<const double> values);

/// Over the rows that have both values. Missing if either side is then constant.
double pearson(std::span<const double> a, std::span<const double> b);
double spearman(std::span<const double> a, std::span<const double> b);

}  // namespace levelscope
