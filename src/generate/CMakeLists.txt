levelscope_require(Eigen3 libeigen3-dev)
levelscope_require(nlohmann_json nlohmann-json3-dev)
levelscope_require(ZLIB zlib1g-dev)

# oneDNN is loaded at run time, by gan/matrix.cpp.
levelscope_library(generate USES analysis io
  LINKS Eigen3::Eigen nlohmann_json::nlohmann_json ZLIB::ZLIB ${CMAKE_DL_LIBS})

# A network need only repeat on one machine, so its kernels may fuse. They stay optimised under the sanitizers.
set_source_files_properties(gan/activation.cpp gan/parameter.cpp gan/winograd.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fno-math-errno;-fno-trapping-math;-Wno-psabi")
