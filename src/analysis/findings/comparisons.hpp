#pragma once

#include <vector>

#include "levelscope/analysis/findings.hpp"

// The statements that tell methods apart. Each function returns those that pass their test, and may return
// none.
namespace levelscope {

std::vector<Statement> describe_lowest_won_share(const Evaluation& evaluation,
                                                 const std::vector<Method>& methods);
std::vector<Statement> describe_variety(const Evaluation& evaluation, const std::vector<Method>& methods);
std::vector<Statement> describe_nearest_to_reference(const Evaluation& evaluation,
                                                     const std::vector<Method>& methods);

/// The largest shifts of each method from the reference, with a statement also where none is significant.
std::vector<Statement> describe_shifts_from_reference(const Evaluation& evaluation,
                                                      const std::vector<Method>& methods);
std::vector<Statement> describe_shifts_from_others(const Evaluation& evaluation,
                                                   const std::vector<Method>& methods);

}  // namespace levelscope
