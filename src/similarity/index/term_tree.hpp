#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "levelscope/similarity/scorer.hpp"

namespace levelscope {

/// Receives a query's index and the indices of its candidates, in no order. Several threads call it.
using CandidateVisitor = std::function<void(std::size_t query, std::span<const std::uint32_t> candidates)>;

/// For each query, finds a few more than its `count` nearest points, such that the `count` nearest by the
/// scorer's own arithmetic are among them, and of equal points the first. Without `queries`, the points are
/// the queries.
void find_nearest_candidates(const TermPoints& points, const std::optional<TermPoints>& queries,
                             std::size_t count, const Context& context, const CandidateVisitor& visit);

}  // namespace levelscope
