#pragma once

#include "levelscope/play/game_model.hpp"

// Simulated players: how hard a won level is for someone who is not the solver.

namespace levelscope {

struct PlayerOptions {
  Skill skill = Skill::intermediate;
  std::optional<int> run_count;  ///< By default the model's.
  std::uint64_t seed = 0;
};

struct PlayerStats {
  struct Failure {
    Point position;
    double weight = 0;  ///< Only the proportions matter.
  };
  struct Jump {
    Point position;  ///< At the take-off.
    int margin = 0;  ///< The number of consecutive ticks at which it may start.
  };

  double difficulty = kMissing;
  double attempts_to_win = kMissing;
  double min_timing_margin = kMissing;
  std::vector<Failure> failures;
  std::vector<Jump> jumps;

  [[nodiscard]] double get_failure_rate() const { return 1 - (1 / attempts_to_win); }
};

/// Plays one level. It may refer to the arguments of GameModel::create_player.
class SimulatedPlayer {
 public:
  virtual ~SimulatedPlayer() = default;
  /// The same options give the same result.
  virtual PlayerStats play_level(const PlayerOptions& options) = 0;
  /// Missing where the level has too many states.
  virtual double count_routes() = 0;
};

/// A player that knows only the states. `solution` wins from `start`.
std::unique_ptr<SimulatedPlayer> create_state_player(std::unique_ptr<State> start,
                                                     std::span<const Action> solution, const Level& level,
                                                     const Game& game);

/// The number of winning routes from `start` that obstacles separate. A route is the shortest way to some
/// step, and the shortest way on from it, so two forks in a row give 3. Missing without positions or beyond a
/// limit of states.
double count_state_routes(std::unique_ptr<State> start, const Level& level, const Game& game);

}  // namespace levelscope
