levelscope_require(nlohmann_json nlohmann-json3-dev)

levelscope_library(play USES game io system LINKS nlohmann_json::nlohmann_json)
