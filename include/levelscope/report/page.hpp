#pragma once

#include <string>
#include <string_view>

namespace levelscope {

struct PageOptions {
  std::string title;
  /// The one place to which the page may send data, such as "https://example.org". By default the browser is
  /// told to refuse every request.
  std::string allowed_origin;
};

/// One self-contained HTML file: the bundle of web/src/<bundle>/main.ts, and `json` for its `readPageData()`.
/// Whatever the title and the JSON's strings hold stays text.
std::string make_page(std::string_view bundle, std::string_view json, const PageOptions& options);

}  // namespace levelscope
