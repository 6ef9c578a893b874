levelscope_require(Boost libboost-dev CONFIG)
levelscope_require(Eigen3 libeigen3-dev NO_MODULE)

levelscope_library(stats USES core LINKS Boost::headers Eigen3::Eigen)
# Lets a sum be reordered where a pragma says so; no OpenMP runtime is involved.
set_source_files_properties(ranked_column.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
# Lets square roots vectorise.
set_source_files_properties(energy.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)
# GCC reports a false positive inside Eigen's solver.
set_source_files_properties(vendi.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
