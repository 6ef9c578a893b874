#pragma once

#include <optional>
#include <string>
#include <vector>

#include "levelscope/metrics/registry.hpp"

namespace levelscope {

/// The metric that counts the objects of a role or kind of tile, named in the singular or plural. Nothing if
/// no game has one of that name.
std::optional<Metric> make_object_metric(const std::string& name, const std::vector<GamePtr>& games);

}  // namespace levelscope
