// libFuzzer's target for the parser that the variable PARSER names. See run.sh.

#include <cstdint>

#include "parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using levelscope::fuzz::kParsers;
  static const char* const name = std::getenv("PARSER");
  static const auto parser =
      std::ranges::find(kParsers, name ? name : "text", &levelscope::fuzz::Parser::name);
  if (parser == kParsers.end()) std::abort();
  try {
    parser->parse({reinterpret_cast<const char*>(data), size});
  } catch (const levelscope::Error&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
