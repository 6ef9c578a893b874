# Stops with one message where the compiler or its standard library predates GCC 16.
include(CheckCXXSourceCompiles)
block()
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_FLAGS -std=c++23)
  check_cxx_source_compiles("
    #include <version>
    static_assert(__cpp_lib_format_ranges && __cpp_lib_mdspan && __cpp_lib_ranges_to_container);
    int main() {}" LEVELSCOPE_COMPILER_IS_SUPPORTED)
endblock()
if(NOT LEVELSCOPE_COMPILER_IS_SUPPORTED)
  unset(LEVELSCOPE_COMPILER_IS_SUPPORTED CACHE)
  message(FATAL_ERROR
    "levelscope needs GCC 16 or later for C++23, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CC and CXX to GCC 16, or get it with `conda env create -f environment.yml "
    "&& conda activate levelscope`. Then delete ${PROJECT_BINARY_DIR}/CMakeCache.txt and build again.")
endif()
