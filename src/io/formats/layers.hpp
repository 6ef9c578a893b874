#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/reader.hpp"

// What --layer means, for every format that has several grids to offer.
namespace levelscope::io {

bool requests_all_layers(const std::vector<std::string>& requested);
/// `number` counts from 1.
bool is_layer_requested(const std::vector<std::string>& requested, std::string_view name, std::size_t number);

/// The indices of the requested layers in the order asked for. Throws an Error that lists the names if one is
/// missing. `noun` is what the format calls them.
std::vector<std::size_t> choose_layers(const std::vector<std::string>& names,
                                       const std::vector<std::string>& requested, std::string_view noun);

/// As choose_layers, but with nothing requested the one at `usual`, which is named if there are others.
std::vector<std::size_t> choose_or_name_layer(const std::vector<std::string>& names, std::size_t usual,
                                              std::string_view noun, Source& source);

}  // namespace levelscope::io
