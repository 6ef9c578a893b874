#pragma once

#include <span>
#include <string_view>

namespace levelscope {

/// A file compiled into the library by CMake's `levelscope_embed`.
struct EmbeddedFile {
  std::string_view name;  ///< With its extension, without directories.
  std::string_view bytes;
};

}  // namespace levelscope
