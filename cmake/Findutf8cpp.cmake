# UTF8-CPP is headers alone. conda-forge ships no CMake package for it, and others disagree on its target's name.
include(FindPackageHandleStandardArgs)
find_path(utf8cpp_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
find_package_handle_standard_args(utf8cpp REQUIRED_VARS utf8cpp_INCLUDE_DIR)
if(utf8cpp_FOUND AND NOT TARGET utf8cpp)
  add_library(utf8cpp INTERFACE IMPORTED)
  target_include_directories(utf8cpp INTERFACE ${utf8cpp_INCLUDE_DIR})
endif()
