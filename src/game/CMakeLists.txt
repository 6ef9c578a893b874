levelscope_require(tomlplusplus libtomlplusplus-dev)

levelscope_library(game USES system LINKS tomlplusplus::tomlplusplus)

file(GLOB game_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/games/*.toml)
levelscope_embed(levelscope_game builtin_game_files ${game_files})
