#pragma once

#include <span>
#include <vector>

#include "levelscope/analysis/evaluation.hpp"

// How each metric differs between groups of sets. For each group the shifts come largest effect first, and
// the p-values are adjusted for all groups and metrics.
namespace levelscope {

using GroupShifts = std::vector<std::vector<MetricShift>>;

GroupShifts compute_shifts_from_reference(const Evaluation& evaluation, std::span<const Method> groups);
/// Each group against all the others.
GroupShifts compute_shifts_from_others(const Evaluation& evaluation, std::span<const Method> groups);

}  // namespace levelscope
