levelscope_require(LibArchive libarchive-dev)
levelscope_require(nlohmann_json nlohmann-json3-dev)
levelscope_require(PNG libpng-dev)
levelscope_require(pugixml libpugixml-dev)
levelscope_require(simdjson libsimdjson-dev)
levelscope_require(utf8cpp libutfcpp-dev)
levelscope_require(ZLIB zlib1g-dev)
levelscope_require(zstd libzstd-dev)

# libarchive is loaded at run time, by archive.cpp.
levelscope_library(io USES game
  LINKS nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml simdjson::simdjson ZLIB::ZLIB utf8cpp
        zstd::libzstd_shared ${CMAKE_DL_LIBS})
target_include_directories(levelscope_io SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS})
# For a prefix that the dynamic loader does not search, such as conda's.
cmake_path(GET LibArchive_LIBRARY PARENT_PATH libarchive_directory)
set_source_files_properties(archive.cpp PROPERTIES COMPILE_DEFINITIONS LEVELSCOPE_LIBARCHIVE_DIRECTORY="${libarchive_directory}")
