# Finds a package, or stops with the command that installs it.
macro(levelscope_require package debian_package)
  find_package(${package} QUIET ${ARGN})
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR
      "levelscope needs ${package}. Install it with `sudo apt-get install ${debian_package}`, "
      "or get everything with `./dev build` or `conda env create -f environment.yml`.")
  endif()
endmacro()

# The whole library, for front ends and users.
add_library(levelscope_all INTERFACE)
add_library(levelscope::levelscope ALIAS levelscope_all)

# Adds an include directory in which `name` is a link to `directory`, and its siblings are not visible.
function(levelscope_expose_directory target scope name directory)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${scope})
  cmake_path(GET name PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${directory} ${root}/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# Builds the sources of the current directory as levelscope_<name>. They can include only their own headers, and
# the public ones of the libraries that they use.
#   USES   the libraries of ours that it builds on
#   LINKS  third-party libraries, which stay out of its public headers
function(levelscope_library name)
  cmake_parse_arguments(ARG "" "" "USES;LINKS" ${ARGN})
  set(target levelscope_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} STATIC ${sources})
  list(TRANSFORM ARG_USES PREPEND levelscope_)
  target_link_libraries(${target} PUBLIC ${ARG_USES} PRIVATE ${ARG_LINKS})
  target_compile_features(${target} PUBLIC cxx_std_23)
  levelscope_expose_directory(${target} PUBLIC levelscope/${name} ${PROJECT_SOURCE_DIR}/include/levelscope/${name})
  levelscope_expose_directory(${target} PRIVATE ${name} ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(${target} PUBLIC $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(levelscope_all INTERFACE ${target})
endfunction()

# Links GCC 16's libstdc++ into a binary, so that it runs on systems with an older one. The symbols stay hidden,
# so that other libraries of the process keep using the system's.
function(levelscope_link_standard_library target)
  if(NOT LEVELSCOPE_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--gc-sections
                                          LINKER:--as-needed)
    # std::format converts 16-bit floats with functions that an older libgcc_s lacks, so those come from libgcc.a.
    # The unwinder stays shared, since exceptions cross into other libraries.
    target_link_options(${target} PRIVATE LINKER:--undefined=__extendbfsf2,--undefined=__extendhfsf2)
    target_link_libraries(${target} PRIVATE gcc)
  endif()
endfunction()

# Compiles files into a target, as `std::span<const levelscope::EmbeddedFile> <function>()`, which the target declares.
function(levelscope_embed target function)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${ARGN}" -DOUTPUT=${source}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding ${function}" VERBATIM)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
