#pragma once

#include <string_view>

#include "levelscope/core/context.hpp"
#include "levelscope/core/table.hpp"

// The rows in which a spreadsheet sums up the others, and which would pass for outlying levels.
namespace levelscope::io {

inline constexpr std::size_t kMaxRowsAtFoot = 3;

/// "Total", "Grand Total", "Mean:", "ga Total" and the like.
bool is_label_of_totals(std::string_view cell);

/// Leaves out, with a note, each labelled row whose numbers are mostly the sums or means of the table or of
/// the group above it.
Table drop_totals(Table table, const Context& context);

}  // namespace levelscope::io
