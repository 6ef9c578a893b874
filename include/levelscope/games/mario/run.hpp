// Whole runs of the Mario simulator: playing buttons back, and what a run adds up to.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/games/mario/world.hpp"
#include "levelscope/play/game_model.hpp"

namespace levelscope::mario {

struct EventCounts {
  int jumps = 0;
  int stomp_kills = 0;
  int fire_kills = 0;
  int shell_kills = 0;
  int fall_kills = 0;  ///< enemies that fell out of the level, mostly unaided

  [[nodiscard]] int enemy_deaths() const { return stomp_kills + fire_kills + shell_kills + fall_kills; }
};

/// Totals over the steps of a run. The idle step that opens it is left out.
struct Totals {
  int steps = 0;
  int grounded_steps = 0;
  double y_sum = 0;  ///< pixels, growing downward
  EventCounts events;
};

struct Position {
  float x = 0;
  float y = 0;
};

/// A run as it stood after its last buttons.
struct Run {
  std::vector<Buttons> buttons;  ///< one for each step, the idle one left out
  std::vector<Position> path;    ///< the middle of the player after each step, the idle one first; in pixels
  std::vector<Events> path_events;  ///< for each position of `path`
  Status status = Status::running;
  int ticks = 0;
  int remaining_ms = 0;
  int coins = 0;
  int lives = 0;
  /// The final x as a share of the finish's; NaN if the finish is in the first column.
  float completion = 0;
  /// The most ticks from a jump to its landing.
  int max_air_ticks = 0;
  /// Over ticks, so that each event counts once.
  Totals once;
  /// Over all steps, as the framework logs them: paused steps and the timeout repeat the latest events.
  Totals logged;

  /// The time that it took on the game's clock.
  [[nodiscard]] double seconds() const { return static_cast<double>(ticks) * kTickMs / 1000; }
};

/// Plays the buttons until they or the run end.
Run run_buttons(const TileMap& tile_map, Rules rules, std::span<const Buttons> buttons);

/// The SolveResult::details of a Mario level: the agent's runs, best first.
using Runs = std::vector<Run>;

/// The mean over the result's runs of the values that exist; missing if none does.
double compute_mean_over_runs(const SolveResult& result, double (*get_value)(const Run&));

/// Reads tokens such as `.R.SJ`, separated by white space. Errors name `source` and the line.
std::vector<Buttons> parse_buttons(std::string_view text, std::string_view source = "buttons");
/// The reverse of `parse_buttons`, with single spaces.
std::string format_buttons(std::span<const Buttons> buttons);

/// The rules that the parameters `mode` and `time_limit` select. The default time limit is 20 s and a quarter
/// of a second for each column and row, so that no level fails for being long.
Rules make_rules(const Level& level, const PlayOptions& options);

/// The parameter `pad_start`.
inline int get_start_padding(const PlayOptions& options) {
  return options.get_integer("pad_start").value_or(0);
}

/// A position of the simulator, in the cells of the user's level.
Point to_level_point(Position position, const TileMap& tile_map);

/// Those of the latest tick. Coins do not change the play, and so are no event.
Events get_player_events(const World& world);

/// The center of the player, in pixels.
Position get_player_center(const Player& player);

}  // namespace levelscope::mario
