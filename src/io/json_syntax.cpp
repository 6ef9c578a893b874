#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/json.hpp"

namespace levelscope::io {
namespace {

/// Accepts every event, and keeps the first error.
struct SyntaxErrorListener {
  JsonSyntaxError error{.description = "a number is out of range"};

  bool null() { return true; }
  bool boolean(bool) { return true; }
  bool number_integer(std::int64_t) { return true; }
  bool number_unsigned(std::uint64_t) { return true; }
  bool number_float(double, const std::string&) { return true; }
  bool string(std::string&) { return true; }
  bool binary(nlohmann::json::binary_t&) { return true; }
  bool start_object(std::size_t) { return true; }
  bool key(std::string&) { return true; }
  bool end_object() { return true; }
  bool start_array(std::size_t) { return true; }
  bool end_array() { return true; }

  bool parse_error(std::size_t position, const std::string&, const std::exception& cause) {
    // "[json.exception...] parse error at ...: syntax error while parsing value - unexpected ']'; expected
    // ..."
    std::string_view description = cause.what();
    const std::size_t dash = description.find(" - ");
    description.remove_prefix(dash == std::string_view::npos ? description.find(' ') + 1 : dash + 3);
    error = {std::max<std::size_t>(position, 1) - 1,
             std::string(description.substr(0, description.find("; last read")).substr(0, 160))};
    return false;
  }
};

}  // namespace

JsonSyntaxError locate_syntax_error(std::string_view text) {
  SyntaxErrorListener listener;
  nlohmann::json::sax_parse(text.begin(), text.end(), &listener);
  const std::string_view before = trim(text.substr(0, listener.error.offset));
  if (before.ends_with(',') && text.find_first_of("]}", listener.error.offset) == listener.error.offset)
    return {static_cast<std::size_t>(&before.back() - text.data()),
            "a comma precedes a closing bracket; remove it"};
  return listener.error;
}

}  // namespace levelscope::io
