#pragma once

#include <cstddef>
#include <string_view>

#include "io/formats/reader.hpp"

namespace levelscope::io {

/// The level of cells that take a byte each, with the counts of its symbols. `spell` gives a byte's symbol.
RawLevel make_level_from_bytes(std::string_view cells, std::size_t width, Symbol (*spell)(char byte));

}  // namespace levelscope::io
