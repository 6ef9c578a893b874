#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/core/context.hpp"

namespace levelscope::io {

/// Notes on files, with equal ones counted, so that ten thousand files make one note.
class Diagnostics {
 public:
  void add(const std::string& text, const std::string& location, std::size_t count = 1);
  void add(const Diagnostics& later);
  /// `noun` is what was counted.
  void send(const Context& context, std::string_view noun) const;

 private:
  struct Diagnostic {
    std::string text;
    std::string first_location;
    std::size_t count;
  };
  std::vector<Diagnostic> diagnostics_;
  std::size_t left_out_ = 0;
};

}  // namespace levelscope::io
