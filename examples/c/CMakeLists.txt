cmake_minimum_required(VERSION 4.4)
project(fresh_levels LANGUAGES C)

find_package(levelscope 0.1 REQUIRED COMPONENTS c)
add_executable(fresh_levels fresh_levels.c)
target_compile_features(fresh_levels PRIVATE c_std_23)
target_link_libraries(fresh_levels PRIVATE levelscope::c)
