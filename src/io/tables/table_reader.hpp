#pragma once

#include <string_view>

#include "levelscope/core/context.hpp"
#include "levelscope/core/table.hpp"
#include "levelscope/system/byte_stream.hpp"

namespace levelscope::io {

Table read_csv_table(std::string_view text, const Context& context);
/// A list of records, or JSON Lines.
Table read_json_table(ByteStream& bytes);

/// Whether a column holds names, which stay text even where they look like numbers: "007".
bool is_column_of_names(std::string_view header);

}  // namespace levelscope::io
