#pragma once

#include <format>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/core/text.hpp"

namespace levelscope {

/// Bad input or usage. The message gives file, position, cause and remedy. It names a parameter as `name=`,
/// which each front end respells through spell_parameters.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_failed_precondition(std::string_view expectation, std::source_location location);

/// Throws an Error with a formatted message.
template <typename... Args>
[[noreturn]] void fail(std::format_string<Args...> message, Args&&... args) {
  throw Error(format_text_from_arguments(message.get(), std::make_format_args(args...)));
}

/// Throws an Error saying that there is no `what` (such as "metric") called `name`, with the nearest or all
/// choices.
[[noreturn]] void fail_unknown(std::string_view what, std::string_view name,
                               const std::vector<std::string>& choices);

/// Throws std::logic_error if `condition` is false. For mistakes of the calling code, never of the input.
inline void assert_precondition(bool condition, std::string_view expectation,
                                std::source_location location = std::source_location::current()) {
  if (!condition) throw_failed_precondition(expectation, location);
}

}  // namespace levelscope
