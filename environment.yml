# Everything that builds levelscope, from conda-forge and without root:
#   conda env create -f environment.yml && conda activate levelscope
# Then `./dev build` gives build/levelscope, and `pip install --no-build-isolation .` the package and the command.
name: levelscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - gcc >=16
  - gxx >=16
  - cmake >=4.4
  - ninja
  - nodejs >=26
  - pkg-config
  # C++ libraries
  - cli11
  - eigen
  - libarchive
  - libboost-devel
  - libhwy
  - liblbfgs
  - libpng
  - nlohmann_json
  - onednn
  - onnxruntime-cpp=*=*cpu*
  - pugixml
  - simdjson
  - tomlplusplus
  - utfcpp
  - xxhash
  - zlib
  - zstd
  # Python
  - python 3.14.*
  - pip
  - nanobind
  - scikit-build-core
  - numpy
  - pandas
  - matplotlib-base
