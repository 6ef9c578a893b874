#include "levelscope/report/page.hpp"

#include <span>
#include <stdexcept>

#include "levelscope/core/embedded_file.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/core/version.hpp"

namespace levelscope {

std::span<const EmbeddedFile> page_bundles();

namespace {

std::string_view get_bundle_file(std::string_view bundle, std::string_view extension) {
  const std::string name = format_text("{}.{}", bundle, extension);
  for (const EmbeddedFile& file : page_bundles()) {
    if (file.name == name) return file.bytes;
  }
  throw std::logic_error("no page bundle called " + name);
}

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    const bool is_markup = byte == '<' || byte == '>' || byte == '&' || byte == '"';
    escaped += is_markup ? format_text("&#{};", static_cast<int>(byte)) : std::string(1, byte);
  }
  return escaped;
}

/// In JSON a `<` can only stand inside a string, where its escape means the same and cannot end the element.
void append_json_for_script(std::string& page, std::string_view json) {
  for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    page.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  page.append(json);
}

}  // namespace

std::string make_page(std::string_view bundle, std::string_view json, const PageOptions& options) {
  if (options.allowed_origin.find_first_of(" \t\r\n;,'*") != std::string::npos) {
    fail("'{}' is not an origin; give one such as https://example.org", options.allowed_origin);
  }
  std::string page = format_text(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; )"
      R"(style-src 'unsafe-inline'; img-src data: blob:; font-src data:; connect-src {}">
<meta name="generator" content="levelscope {}">
<title>{}</title>
<link rel="icon" href="data:,">
<style>{}</style>
</head>
<body>
<noscript>This page draws its charts with JavaScript. Please turn it on; nothing is fetched.</noscript>
<script id="page-data" type="application/json">)",
      options.allowed_origin.empty() ? "'none'" : escape_html(options.allowed_origin), version(),
      escape_html(options.title), get_bundle_file(bundle, "css"));
  append_json_for_script(page, json);
  // esbuild escapes any `</script` in the code.
  page.append("</script>\n<script>")
      .append(get_bundle_file(bundle, "js"))
      .append("</script>\n</body>\n</html>\n");
  return page;
}

}  // namespace levelscope
