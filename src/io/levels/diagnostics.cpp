#include "io/levels/diagnostics.hpp"

#include <algorithm>

#include "levelscope/core/text.hpp"

namespace levelscope::io {

constexpr std::size_t kMaxDiagnostics = 12;

void Diagnostics::add(const std::string& text, const std::string& location, std::size_t count) {
  const auto same = std::ranges::find(diagnostics_, text, &Diagnostic::text);
  if (same != diagnostics_.end()) {
    same->count += count;
  } else if (diagnostics_.size() < kMaxDiagnostics) {
    diagnostics_.push_back({text, location, count});
  } else {
    left_out_ += count;
  }
}

void Diagnostics::add(const Diagnostics& later) {
  for (const Diagnostic& diagnostic : later.diagnostics_)
    add(diagnostic.text, diagnostic.first_location, diagnostic.count);
  left_out_ += later.left_out_;
}

void Diagnostics::send(const Context& context, std::string_view noun) const {
  for (const Diagnostic& diagnostic : diagnostics_) {
    const std::string others =
        diagnostic.count > 1 ? " and " + format_count(diagnostic.count - 1, format_text("other {}", noun))
                             : "";
    context.log_message(format_text("{}{}: {}", diagnostic.first_location, others, diagnostic.text));
  }
  if (left_out_ > 0)
    context.log_message(format_text("and {} of this kind", format_count(left_out_, "more note")));
}

}  // namespace levelscope::io
