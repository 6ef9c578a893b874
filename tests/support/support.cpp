#include "support/support.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace levelscope::test {

std::filesystem::path source_path(const std::filesystem::path& relative) {
  return LEVELSCOPE_SOURCE_DIR / relative;
}

std::filesystem::path shared_path(const std::filesystem::path& relative) {
  return source_path("../shared") / relative;
}

bool running_in_ci() {
  const char* value = std::getenv("CI");
  return value != nullptr && std::string_view(value) == "true";
}

std::filesystem::path TemporaryDirectory::write(const std::filesystem::path& relative,
                                                const std::string& bytes) const {
  std::filesystem::path file = path() / relative;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

Level random_level(Random& random, int width, int height, const std::string& symbols) {
  std::vector<std::string> rows(height, std::string(width, ' '));
  for (std::string& row : rows) {
    for (char& cell : row) cell = symbols[random.below(symbols.size())];
  }
  return make_level_from_rows(rows);
}

Level make_plausible_level(Random& random, const Game& game) {
  if (game.kinds.empty()) return random_level(random, 6, 5, "aab");
  Level level{.name = "plausible",
              .width = 5 + static_cast<int>(random.below(4)),
              .height = 5 + static_cast<int>(random.below(3))};
  std::vector<Roles> roles;
  for (const TileKind& kind : game.kinds) {
    if (kind.symbols.empty()) continue;
    level.symbols.push_back(kind.symbols.front());
    roles.push_back(kind.roles);
  }
  const auto find_tile = [&](Roles role) {
    return static_cast<std::uint16_t>(
        std::ranges::find_if(roles, [&](Roles each) { return (each & role) != 0; }) - roles.begin());
  };
  const auto put_randomly = [&](std::size_t tile) {
    const int column = 1 + static_cast<int>(random.below(level.width - 2));
    if (tile < roles.size())
      level.cells[level.index(column, 1 + static_cast<int>(random.below(level.height - 2)))] = tile;
  };
  level.cells.assign(level.index(0, level.height), find_tile(role::kSolid) % roles.size());
  for (int row = 1; row + 1 < level.height; ++row)
    std::fill_n(&level.cells[level.index(1, row)], level.width - 2, find_tile(role::kEmpty) % roles.size());
  for (std::size_t tile = 0; tile < roles.size(); ++tile) {
    if ((roles[tile] & role::kStart) == 0 && random.chance(std::min(0.7, 5.0 / roles.size())))
      put_randomly(tile);
  }
  put_randomly(find_tile(role::kStart));
  return level;
}

Corpus corpus_of(std::vector<Level> levels, const std::string& game) {
  return {{{.name = "set", .game = get_builtin_game(game), .levels = std::move(levels)}}};
}

}  // namespace levelscope::test
