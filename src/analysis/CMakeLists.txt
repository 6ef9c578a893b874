levelscope_library(analysis USES similarity)
