levelscope_library(system USES core)
