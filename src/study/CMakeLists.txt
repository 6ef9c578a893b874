levelscope_require(Eigen3 libeigen3-dev NO_MODULE)
find_path(LBFGS_INCLUDE_DIR lbfgs.h)
find_library(LBFGS_LIBRARY lbfgs)
if(NOT LBFGS_INCLUDE_DIR OR NOT LBFGS_LIBRARY)
  message(FATAL_ERROR
    "levelscope needs liblbfgs. Install it with `sudo apt-get install liblbfgs-dev`, "
    "or get everything with `./dev build` or `conda env create -f environment.yml`.")
endif()

levelscope_library(study USES analysis render neural LINKS Eigen3::Eigen ${LBFGS_LIBRARY})
target_include_directories(levelscope_study SYSTEM PRIVATE ${LBFGS_INCLUDE_DIR})
