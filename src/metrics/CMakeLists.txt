levelscope_library(metrics USES io stats games)
