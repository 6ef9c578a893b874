#pragma once

#include <optional>
#include <string>
#include <vector>

#include "levelscope/analysis/control.hpp"

namespace levelscope {

/// For each level, an index into the bands.
using BandIndices = std::vector<std::optional<std::size_t>>;

/// The singular of an English noun, as far as its ending tells.
std::string make_singular(std::string noun);

/// What each level was asked for. Fills in `target.bands` if it is empty.
BandIndices read_requests(const Column& column, ControlTarget& target, const Context& context);

/// Gives bounds to bands that have only an order, such that each holds about as many values as were
/// requested.
void fit_band_bounds(std::vector<Band>& bands, const BandIndices& requested, const Numbers& values);

/// The first band that holds the value.
std::optional<std::size_t> find_band(const std::vector<Band>& bands, double value);

/// "no=0,some=1..3,many=4..".
std::string format_bands(const std::vector<Band>& bands);

}  // namespace levelscope
