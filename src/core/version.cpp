#include "levelscope/core/version.hpp"

namespace levelscope {

std::string_view version() { return LEVELSCOPE_VERSION; }

}  // namespace levelscope
