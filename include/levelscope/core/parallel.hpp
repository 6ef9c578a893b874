#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "levelscope/core/context.hpp"

namespace levelscope {

/// The number of threads that parallel_for uses.
int get_thread_count(const Context& context);

/// Calls body(i) for each i below count, on the context's threads, and reports progress as `task`.
/// Indices are dealt one by one, so each should be a microsecond of work or more.
/// If calls throw, the exception of the lowest index is rethrown, as a serial loop would.
void parallel_for(const Context& context, std::size_t count, const std::function<void(std::size_t)>& body,
                  std::string_view task = {});

}  // namespace levelscope
