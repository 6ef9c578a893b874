levelscope_require(nlohmann_json nlohmann-json3-dev)
levelscope_require(ZLIB zlib1g-dev)

levelscope_require(utf8cpp libutfcpp-dev)
levelscope_library(report USES analysis render study sweep LINKS nlohmann_json::nlohmann_json utf8cpp ZLIB::ZLIB)

find_program(NPM_PROGRAM npm)
find_program(NODE_PROGRAM node)
set(node_version none)
if(NODE_PROGRAM)
  execute_process(COMMAND ${NODE_PROGRAM} -p process.versions.node
    OUTPUT_VARIABLE node_version OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT NPM_PROGRAM OR node_version VERSION_LESS 26)
  unset(NODE_PROGRAM CACHE)
  message(FATAL_ERROR
    "levelscope needs Node.js 26 or later, with npm, to build its pages; the version found is ${node_version}. "
    "Get it with `conda env create -f environment.yml && conda activate levelscope`, "
    "or build only the C library with -DLEVELSCOPE_C_ONLY=ON.")
endif()

# The packages go into the build directory, so that builds neither write to the sources nor disturb each other.
set(web ${PROJECT_SOURCE_DIR}/web)
add_custom_command(OUTPUT packages.stamp
  COMMAND ${CMAKE_COMMAND} -E copy ${web}/package.json ${web}/package-lock.json .
  COMMAND ${NPM_PROGRAM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch packages.stamp
  DEPENDS ${web}/package.json ${web}/package-lock.json
  COMMENT "Installing the pages' packages" VERBATIM)

# Each web/src/<page>/main.ts becomes <page>.js, and the style sheets that it imports become <page>.css.
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/*)
file(GLOB entry_points CONFIGURE_DEPENDS ${web}/src/*/main.ts)
set(bundles "")
foreach(entry_point IN LISTS entry_points)
  cmake_path(GET entry_point PARENT_PATH directory)
  cmake_path(GET directory FILENAME page)
  list(APPEND bundles ${CMAKE_CURRENT_BINARY_DIR}/pages/${page}.js ${CMAKE_CURRENT_BINARY_DIR}/pages/${page}.css)
endforeach()
add_custom_command(OUTPUT ${bundles}
  COMMAND ${NODE_PROGRAM} ${web}/bundle.js ${entry_points}
  DEPENDS packages.stamp ${web_sources} ${web}/bundle.js ${web}/tsconfig.json
  COMMENT "Bundling the pages" VERBATIM)
levelscope_embed(levelscope_report page_bundles ${bundles})
