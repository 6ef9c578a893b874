levelscope_require(Threads libc6-dev)
levelscope_require(utf8cpp libutfcpp-dev)

levelscope_library(core LINKS Threads::Threads utf8cpp)
target_compile_definitions(levelscope_core PRIVATE LEVELSCOPE_VERSION="${PROJECT_VERSION}")
