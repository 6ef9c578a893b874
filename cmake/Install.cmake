# `cmake --install build` gives the program, the headers, the libraries and a package for find_package.
# `--component python` gives the contents of a wheel instead.
include(CMakePackageConfigHelpers)

set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/levelscope)
# Libraries from outside the system's directories, such as conda's, must still be found after installing.
set_target_properties(levelscope_c PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS levelscope_c EXPORT levelscope-c)
install(EXPORT levelscope-c NAMESPACE levelscope:: DESTINATION ${package_destination} FILE c-targets.cmake)

if(LEVELSCOPE_C_ONLY)
  install(FILES include/levelscope/levelscope.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/levelscope)
else()
  foreach(library IN LISTS LEVELSCOPE_LIBRARIES)
    set_target_properties(levelscope_${library} PROPERTIES EXPORT_NAME ${library})
    install(TARGETS levelscope_${library} EXPORT levelscope-cpp)
  endforeach()
  set_target_properties(levelscope_all PROPERTIES EXPORT_NAME levelscope)
  set_target_properties(levelscope PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS levelscope)
  install(DIRECTORY include/levelscope TYPE INCLUDE)
  install(TARGETS levelscope_all EXPORT levelscope-cpp)
  install(EXPORT levelscope-cpp NAMESPACE levelscope:: DESTINATION ${package_destination} FILE cpp-targets.cmake)
endif()

get_property(dependencies GLOBAL PROPERTY PACKAGES_FOUND)
list(FILTER dependencies EXCLUDE REGEX "^(CLI11|GTest|rapidcheck|benchmark|Python|nanobind|boost_)")
list(TRANSFORM dependencies REPLACE ".+" "find_dependency(\\0)")
list(JOIN dependencies "\n  " find_dependencies)
configure_file(cmake/levelscope-config.cmake.in levelscope-config.cmake @ONLY)
write_basic_package_version_file(levelscope-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/levelscope-config.cmake ${PROJECT_BINARY_DIR}/levelscope-config-version.cmake
  cmake/Findutf8cpp.cmake DESTINATION ${package_destination})

if(TARGET python_module)
  set(for_wheel COMPONENT python EXCLUDE_FROM_ALL)
  set_target_properties(python_module PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS python_module levelscope DESTINATION levelscope ${for_wheel})
  install(DIRECTORY python/levelscope DESTINATION . ${for_wheel} PATTERN __pycache__ EXCLUDE)
endif()
