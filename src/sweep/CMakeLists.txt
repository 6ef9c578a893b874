levelscope_library(sweep USES analysis generate)
