find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python module needs nanobind. Install it with `${Python_EXECUTABLE} -m pip install nanobind`.")
endif()

set(package_dir ${CMAKE_CURRENT_BINARY_DIR}/levelscope)
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(python_module STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(python_module PRIVATE levelscope::levelscope)
levelscope_link_standard_library(python_module)
# The bindings only convert and call, so optimising them further would buy compile time alone.
target_compile_options(python_module PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(nanobind-static-abi3 PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(python_module PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package_dir})

# Links beside the module make build/python importable, and keep it in step with the sources.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/levelscope levelscope/*.py levelscope/py.typed)
file(GLOB stale_links ${package_dir}/*.py)
file(REMOVE ${package_dir}/py.typed ${stale_links})
file(MAKE_DIRECTORY ${package_dir})
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/levelscope/${entry} ${package_dir}/${entry} SYMBOLIC)
endforeach()
