levelscope_require(PNG libpng-dev)

levelscope_library(render USES io games LINKS PNG::PNG)
