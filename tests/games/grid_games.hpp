#pragma once

#include <string>
#include <vector>

#include "levelscope/core/random.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope::test {

/// A game with a tile for every role that movement reads. `movement` is the body of its [movement].
inline GamePtr grid_game(const std::string& movement) {
  return parse_game(R"(format = 1
[tiles]
air = { symbols = ".", roles = "empty" }
wall = { symbols = "#", roles = "solid" }
start = { symbols = "S", roles = "start" }
goal = { symbols = "G", roles = "goal" }
coin = { symbols = "c", roles = "reward" }
key = { symbols = "k", roles = "key" }
door = { symbols = "K", roles = "door" }
red_key = { symbols = "r", roles = "key" }
red_door = { symbols = "R", roles = "door" }
spikes = { symbols = "^", roles = "hazard" }
ledge = { symbols = "=", roles = "platform" }
ladder = { symbols = "H", roles = "ladder" }
rope = { symbols = "-", roles = "rope" }
monster = { symbols = "m", roles = "enemy" }
crate = { symbols = "b", roles = ["solid", "breakable"] }
warp = { symbols = "O" }
track = { symbols = "~" }
feather = { symbols = "j" }
boots = { symbols = "d" }
claws = { symbols = "w" }
abyss = { symbols = "_", roles = "void" }
[movement]
collect = "coin"
)" + movement,
                    "test.toml");
}

inline GamePtr top_down_game(const std::string& more = "") {
  return grid_game("model = 'top-down'\n" + more);
}

inline GamePtr platformer_game(int height, int length, const std::string& more = "") {
  return grid_game(
      format_text("model = 'platformer'\njump_height = {}\njump_length = {}\n{}", height, length, more));
}

inline int draw_between(Random& random, int low, int high) {
  return low + static_cast<int>(random.below(high - low + 1));
}

/// Rows of random symbols of `terrain`, with each of `objects` in a cell of its own.
inline std::vector<std::string> make_random_rows(Random& random, int width, int height,
                                                 const std::string& terrain, const std::string& objects) {
  std::vector<std::string> rows(height);
  for (std::string& row : rows) {
    for (int column = 0; column < width; ++column) row += terrain[random.below(terrain.size())];
  }
  std::vector<std::size_t> cells = random.sample(static_cast<std::size_t>(width) * height, objects.size());
  random.shuffle(cells);
  for (std::size_t index = 0; index < cells.size(); ++index)
    rows[cells[index] / width][cells[index] % width] = objects[index];
  return rows;
}

}  // namespace levelscope::test
