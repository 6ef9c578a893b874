// Small stages for the tests of the simulator, the agents and the proofs.
#pragma once

#include <string>
#include <vector>

#include "levelscope/core/random.hpp"
#include "levelscope/games/mario/run.hpp"

namespace levelscope::test {

using Rows = std::vector<std::string>;

/// The rows under enough sky to make the usual 16, which puts the space above the level out of reach.
inline Rows under_sky(Rows rows) {
  rows.insert(rows.begin(), 16 - rows.size(), std::string(rows.front().size(), '-'));
  return rows;
}

/// A long run-up, a gap, and a little more floor.
inline Rows gap_of(int columns) {
  return under_sky({std::string(20, 'X') + std::string(columns, '-') + std::string(6, 'X')});
}

/// A floor with a wall on it in column 10.
inline Rows wall_of(int height) {
  Rows rows(height, "----------#---------");
  rows.emplace_back(20, 'X');
  return under_sky(rows);
}

/// Biased to the right and held for a few steps each, so that they get somewhere.
inline std::vector<mario::Buttons> random_buttons(Random& random, std::size_t steps) {
  std::vector<mario::Buttons> buttons;
  while (buttons.size() < steps) {
    const auto maybe = [&](mario::Buttons button, double chance) {
      return random.chance(chance) ? button : 0;
    };
    const auto held = static_cast<mario::Buttons>(maybe(mario::kRight, 0.75) | maybe(mario::kLeft, 0.2) |
                                                  maybe(mario::kSpeed, 0.75) | maybe(mario::kJump, 0.55) |
                                                  maybe(mario::kDown, 0.15));
    buttons.insert(buttons.end(), 1 + random.below(8), held);
  }
  return buttons;
}

/// A level near the border of what can be won: a wall or a gap, and around it a scattering of everything that
/// might help, such as enemies, power-ups, bricks, hidden blocks and the space above the level.
inline Rows random_obstacle_course(Random& random) {
  const int height = 5 + static_cast<int>(random.below(13));
  const int run_up = 3 + static_cast<int>(random.below(random.chance(0.3) ? 24 : 8));
  const bool wall = random.chance(0.6);
  const int length = wall ? 1 + static_cast<int>(random.below(2)) : 9 + static_cast<int>(random.below(12));
  const int width = run_up + length + 3;
  Rows rows(height, std::string(width, '-'));
  rows.back().assign(width, random.chance(0.7) ? 'X' : '%');
  const int top = wall ? std::max(0, height - 5 - static_cast<int>(random.below(6))) : height;
  for (int column = run_up; column < run_up + length; ++column) {
    if (!wall) rows.back()[column] = '-';
    for (int row = top; row < height - 1; ++row) rows[row][column] = random.chance(0.15) ? 'S' : '#';
  }
  const std::string things = "####SSS%%UU?QL12gggkkkrGKRyBTo*";
  for (std::size_t count = random.below(12); count > 0; --count) {
    const int row = std::max(0, height - 2 - static_cast<int>(random.below(random.chance(0.7) ? 5 : 10)));
    rows[row][random.below(width - 2)] = things[random.below(things.size())];
  }
  return rows;
}

/// A heap of a few kinds of tile, tight enough for the game's collision quirks, before a wall of full height.
inline Rows random_rubble(Random& random) {
  const std::string things = "####SS%UU?1gkkrGKRB2";
  std::string kinds = "##";
  while (kinds.size() < 6) kinds += things[random.below(things.size())];
  const std::size_t width = 8 + random.below(12);
  const double density = 0.05 + (0.35 * random.uniform());
  Rows rows(3 + random.below(7), std::string(width, '-'));
  for (std::string& row : rows) {
    for (char& cell : row) cell = random.chance(density) ? kinds[random.below(kinds.size())] : '-';
  }
  rows.back()[random.below(width / 2)] = 'M';
  rows.emplace_back(width, 'X');
  rows = under_sky(rows);
  for (std::string& row : rows) row += "#-";
  return rows;
}

/// Tiles up to the first row of a level of any height, perhaps without a floor, with the start and the finish
/// anywhere.
inline Rows random_oddity(Random& random) {
  const std::string things = "######SSS%%UU?L12ggkkkrGKRyBT*";
  const std::size_t width = 4 + random.below(12);
  const double density = 0.4 * random.uniform();
  Rows rows(2 + random.below(random.chance(0.5) ? 6 : 22), std::string(width, '-'));
  for (std::string& row : rows) {
    for (char& cell : row) cell = random.chance(density) ? things[random.below(things.size())] : '-';
  }
  if (random.chance(0.7)) rows.back().assign(width, 'X');
  if (random.chance(0.7)) rows[random.below(rows.size())][random.below(width)] = 'M';
  const std::string end = random.chance(0.5) ? "#--" : std::string(8 + random.below(22), '-');
  for (std::string& row : rows) row += end;
  if (random.chance(0.2)) rows[random.below(rows.size())][width + random.below(end.size())] = 'F';
  return rows;
}

}  // namespace levelscope::test
