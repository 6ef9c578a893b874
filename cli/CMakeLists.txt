levelscope_require(CLI11 libcli11-dev)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(levelscope ${sources})
target_link_libraries(levelscope PRIVATE levelscope::levelscope CLI11::CLI11)
target_include_directories(levelscope PRIVATE .)
levelscope_link_standard_library(levelscope)
# The front end only parses and calls, so optimising it further would buy compile time alone.
target_compile_options(levelscope PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(levelscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
