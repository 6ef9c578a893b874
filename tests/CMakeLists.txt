levelscope_require(GTest libgtest-dev)
levelscope_require(rapidcheck librapidcheck-dev)

add_library(test_support STATIC support/support.cpp)
target_link_libraries(test_support PUBLIC levelscope_game GTest::gmock GTest::gtest_main rapidcheck)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PRIVATE LEVELSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the library; compiling them unoptimised halves the build.
target_compile_options(test_support PUBLIC -O0)

add_custom_target(native_tests)

# A program per directory of src/. A directory's extra.cmake may link it to more.
foreach(directory IN LISTS LEVELSCOPE_LIBRARIES)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  if(sources)
    add_executable(test_${directory} ${sources})
    target_link_libraries(test_${directory} PRIVATE test_support levelscope_${directory})
    include(${CMAKE_CURRENT_SOURCE_DIR}/${directory}/extra.cmake OPTIONAL)
    add_dependencies(native_tests test_${directory})
    add_test(NAME ${directory} COMMAND test_${directory})
    set_tests_properties(${directory} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
  endif()
endforeach()
