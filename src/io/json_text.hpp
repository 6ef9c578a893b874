#pragma once

#include <string>
#include <string_view>

namespace levelscope::io {

/// Appends the text as a JSON string, which is also a basic string of TOML.
void append_json_text(std::string& out, std::string_view text);

}  // namespace levelscope::io
