#pragma once

#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/metrics/registry.hpp"

namespace levelscope {

/// The columns of numbers of a user's table (see MeasureOptions::joined), with a row for each of `levels`.
/// Throws Error if a column has the name of one of `metrics`, or if it is unclear which level a row is about.
std::vector<Column> join_columns(const Table& joined, const std::vector<LevelRef>& levels,
                                 const std::vector<Metric>& metrics, const Context& context);

}  // namespace levelscope
