#pragma once

#include <span>
#include <vector>

#include "sweep/effects.hpp"

namespace levelscope {

/// The rows of each value: numbers ascending, texts as they first occur. Missing values are in no group.
std::vector<SweepGroup> group_rows(const Column& parameter, Spans spans);

Numbers select_values(const Numbers& values, const std::vector<std::size_t>& rows);

/// Kelley's epsilon squared of `adjusted`, as a share of the variance of `metric`, and at least 0. Missing if
/// the metric is constant or no group has two values.
double compute_explained_share(const Numbers& metric, const Numbers& adjusted,
                               std::span<const SweepGroup> groups);

/// The metric without the additive effect of the strata, which number the combinations of the other
/// parameters. If every group has equally many values in every stratum, that is the metric itself. Values are
/// missing where the effect of their group cannot be told from that of their stratum.
Numbers remove_stratum_effects(const Numbers& metric, std::span<const SweepGroup> groups,
                               const std::vector<std::size_t>& strata);

}  // namespace levelscope
