#pragma once

#include <cstddef>
#include <string>
#include <vector>

// Numbers and lists as a sentence has them.
namespace levelscope {

/// Never rounds "a few" to none, or "nearly all" to all.
std::string format_percent(double share);

std::string format_percent(std::size_t part, std::size_t whole);

/// "1st", "12th". A rank that is shared lies between whole numbers, and is rounded down.
std::string format_ordinal(double rank);

/// "a, b and c"
std::string format_word_list(std::vector<std::string> words);

/// Three digits or so, and no exponent for everyday sizes.
std::string format_brief_number(double value);

}  // namespace levelscope
