levelscope_require(hwy libhwy-dev)
levelscope_require(ZLIB zlib1g-dev)

levelscope_library(similarity USES metrics io render LINKS hwy::hwy ZLIB::ZLIB)
# Highway includes this file once for each instruction set.
set_source_files_properties(scorers/kernels.cpp perceptual/perceptual_kernel.cpp index/term_kernel.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
