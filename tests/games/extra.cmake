levelscope_require(ZLIB zlib1g-dev)
target_link_libraries(test_games PRIVATE ZLIB::ZLIB)
