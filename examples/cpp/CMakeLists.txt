cmake_minimum_required(VERSION 4.4)
project(best_pair LANGUAGES CXX)

find_package(levelscope 0.1 REQUIRED)
add_executable(best_pair best_pair.cpp)
target_link_libraries(best_pair PRIVATE levelscope::levelscope)
