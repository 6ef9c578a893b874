#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/core/level.hpp"
#include "levelscope/core/table.hpp"

namespace levelscope {

/// `won` comes with a trajectory that replays and `unwinnable` with a proof. All else is `undecided`.
enum class Verdict { won, unwinnable, undecided };
std::string_view to_string(Verdict verdict);

/// One step's input. Its GameModel defines the encoding, and converts it to and from text.
using Action = std::int64_t;

/// A position in cells: (0, 0) is the level's top left corner, and (0.5, 0.5) the center of the first cell.
struct Point {
  float x = 0;
  float y = 0;
  bool operator==(const Point&) const = default;
};
constexpr Point get_center(Cell cell) {
  return {static_cast<float>(cell.column) + 0.5F, static_cast<float>(cell.row) + 0.5F};
}

/// What the player does in a step besides moving, as bits.
using Events = std::uint8_t;
namespace event {
inline constexpr Events kJump = 1U << 0;
inline constexpr Events kAttack = 1U << 1;  ///< Stomps on an enemy or fights it.
inline constexpr Events kPush = 1U << 2;
inline constexpr Events kCollect = 1U << 3;  ///< Takes a key or another item that changes the play.
inline constexpr int kCount = 4;
}  // namespace event

struct Trajectory {
  std::vector<Action> actions;
  /// The player's center at the start and after each action. A user's solver may give either list alone.
  std::vector<Point> positions;
  std::vector<Events> events;  ///< Of the step that led to each position; empty if the model has none.
};

struct SolveResult {
  Verdict verdict = Verdict::undecided;
  std::string reason;             ///< What stopped the player, and where.
  double playability = kMissing;  ///< 1 if won, else the share of the way that the player covered.
  std::string obstacle;           ///< One of GameInfo::obstacles, or empty if won.
  std::optional<Point> stop;      ///< Where the player was stopped, unless won.
  Trajectory trajectory;          ///< The win, or else the best failed attempt.
  bool is_optimal = false;        ///< The win is proved shortest.
  double step_count = kMissing;
  double expanded_node_count = kMissing;
  double time_limit = kMissing;  ///< The seconds of game time for which the verdict holds.
  std::any details;              ///< For the model's own columns and metrics.
};

/// What a solver may need to know besides the level.
struct SolveRequest {
  std::uint64_t seed = 0;
  std::string_view set_name;  ///< Empty for a level outside a corpus.
};

/// Immutable, and shared between threads.
class Solver {
 public:
  virtual ~Solver() = default;
  /// The same level and request give the same result.
  [[nodiscard]] virtual SolveResult solve_level(const Level& level, const SolveRequest& request) const = 0;
};

}  // namespace levelscope
