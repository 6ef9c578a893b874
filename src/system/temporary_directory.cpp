#include "levelscope/system/temporary_directory.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "levelscope/core/error.hpp"

namespace levelscope {

TemporaryDirectory::TemporaryDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "levelscope-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    fail("{}: cannot create the directory: {}", name, std::strerror(errno));
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  if (!is_kept_) std::filesystem::remove_all(path_, ignored);
}

}  // namespace levelscope
