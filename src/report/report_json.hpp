#pragma once

#include "levelscope/analysis/evaluation.hpp"
#include "report/packing.hpp"
#include "report/players.hpp"

namespace levelscope {

/// The data of the report's page, as web/src/report/data.ts describes it, without the texts. `failed_rows`
/// are drawn besides the mapped sample.
Json serialize_evaluation(const Evaluation& evaluation, const std::vector<Method>& methods,
                          std::span<const std::size_t> failed_rows, const PlayerSample& players);

/// `message` with each absolute path cut to its file name, so that the page holds no path of this machine. A
/// path ends at a colon, or where the next one starts.
std::string strip_absolute_directories(std::string message);

}  // namespace levelscope
