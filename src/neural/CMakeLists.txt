levelscope_require(nlohmann_json nlohmann-json3-dev)
find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  message(FATAL_ERROR
    "levelscope needs xxHash. Install it with `sudo apt-get install libxxhash-dev`, "
    "or get everything with `./dev build` or `conda env create -f environment.yml`.")
endif()

levelscope_library(neural USES similarity LINKS nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_include_directories(levelscope_neural SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
levelscope_embed(levelscope_neural model_export_script ${CMAKE_CURRENT_SOURCE_DIR}/export_model.py)

# ONNX Runtime is loaded at run time. A library that is found here becomes the default.
file(GLOB pip_runtime ${PROJECT_SOURCE_DIR}/build/onnxruntime/onnxruntime/capi/libonnxruntime.so*)
find_library(ONNXRUNTIME_LIBRARY onnxruntime HINTS $ENV{CONDA_PREFIX}/lib NO_CACHE)
if(pip_runtime)
  list(GET pip_runtime 0 ONNXRUNTIME_LIBRARY)
endif()
set_source_files_properties(onnx_runtime.cpp PROPERTIES
  COMPILE_DEFINITIONS LEVELSCOPE_ONNXRUNTIME="${ONNXRUNTIME_LIBRARY}")
