file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(levelscope_c SHARED ${sources})
add_library(levelscope::c ALIAS levelscope_c)
# Not the whole library: a game ships neither the page nor the networks.
target_link_libraries(levelscope_c PRIVATE levelscope_similarity)
target_include_directories(levelscope_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(levelscope_c PRIVATE LEVELSCOPE_VERSION="${PROJECT_VERSION}")
target_compile_options(levelscope_c PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_options(levelscope_c PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
levelscope_link_standard_library(levelscope_c)
set_target_properties(levelscope_c PROPERTIES
  OUTPUT_NAME levelscope EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
