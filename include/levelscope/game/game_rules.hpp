#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/game/game.hpp"

// The [movement] and [defects] tables of a game file, which docs/games.md describes.
namespace levelscope {

/// Some of a game's tile kinds, and perhaps the space beyond the level's edge.
struct TileSet {
  std::vector<bool> kinds;  ///< By kind. Those past its end are not in the set.
  bool outside = false;

  [[nodiscard]] bool has(std::size_t kind) const { return kind < kinds.size() && kinds[kind]; }
  [[nodiscard]] bool empty() const;
};

/// The kinds that have one of these roles.
TileSet list_tiles_with(const Game& game, Roles roles);

enum class Side { left, right, top, bottom };

/// The start or the goal. A level uses the first of these that it can: `cell`, `tiles`, `side`.
struct Endpoint {
  std::optional<Cell>
      cell;  ///< A negative column or row counts from the right or the bottom: -1 is the last.
  TileSet tiles;
  std::optional<Side> side;
  bool is_farthest = false;  ///< In place of `side`: the open cells that are farthest from the start.

  /// Whether a level can have this endpoint without one of `tiles`.
  [[nodiscard]] bool is_tile_optional() const { return cell || side || is_farthest; }
  [[nodiscard]] bool is_declared() const { return is_tile_optional() || !tiles.empty(); }
};

/// Which of several goal tiles count.
enum class GoalPick { any, all, topmost, bottommost, leftmost, rightmost };

/// Doors, and the keys that open them.
struct Lock {
  TileSet doors;
  TileSet keys;
  bool keeps_key = false;  ///< If false, each door consumes a key.
};

/// A move from one of `tiles` to another, in a straight line over exactly `across` cells of `through`.
struct Passage {
  TileSet tiles;
  TileSet through;
  int across = 1;
  bool uncertain = false;  ///< As Movement::uncertain.
};

/// Optional moves of a platformer, as bits.
using Abilities = std::uint8_t;
namespace ability {
inline constexpr Abilities kAirJumps = 1U << 0;
inline constexpr Abilities kDash = 1U << 1;
inline constexpr Abilities kWallJump = 1U << 2;
inline constexpr Abilities kAll = kAirJumps | kDash | kWallJump;
/// In the order of the bits.
inline constexpr std::array<std::string_view, 3> kNames = {"air_jumps", "dash", "wall_jump"};
}  // namespace ability

/// Tiles that give abilities when touched.
struct Pickup {
  TileSet tiles;
  Abilities abilities = 0;
};

/// How the player moves on the grid, and what wins.
struct Movement {
  enum class Model { top_down, platformer };
  /// With `alternating`, two wall jumps of one flight cannot start from walls on the same side in a row.
  enum class WallJump { none, any, alternating };
  static constexpr int kMaxJump = 15;
  static constexpr int kMaxAirJumps = 8;
  static constexpr int kMaxPlayerHeight = 8;
  static constexpr int kMaxHoleSteps = 60;

  Model model = Model::top_down;
  std::size_t known_kinds = 0;  ///< A KindGrid numbers the symbols that the game lacks from here on.

  Endpoint start;
  Endpoint goal;
  GoalPick goal_pick = GoalPick::any;
  TileSet collect;  ///< Each of these must be touched before the goal counts.
  TileSet avoid;    ///< Never entered, like hazards.
  /// Tiles that the real game may let the player pass or stand on, by moves that the model lacks. A level
  /// that only these block is undecided.
  TileSet uncertain;
  /// These are floor where a connected area of them adjoins an open cell and not the level's edge.
  TileSet enclosed_floor;
  TileSet portals;  ///< Each leads to the next of its kind in reading order, and back.
  std::vector<Passage> passages;
  std::vector<Lock> locks;
  bool wraps_horizontally = false;

  // Top-down.
  int neighbours = 4;
  bool cut_corners = false;  ///< Whether a diagonal step may pass the corner of a wall.

  // Platformer.
  int jump_height = 0;  ///< The highest wall that a jump climbs, in cells.
  int jump_length = 0;  ///< The widest gap that a jump clears, in cells.
  int air_jumps = 0;
  int dash_length = 0;  ///< In cells.
  WallJump wall_jump = WallJump::none;
  std::vector<Pickup> pickups;  ///< The player starts without their abilities.
  int player_height = 1;        ///< In cells.
  TileSet moving_platforms;     ///< The cells that a platform passes through.
  bool open_top = false;
  bool open_bottom = true;
  bool dig = false;
  int hole_steps = 0;  ///< The steps for which a dug hole stays open; 0 if the game does not say.
  /// Enemies can carry the player or fetch items, so in a level with one, gravity proves nothing.
  bool enemies_help = false;

  /// Those that the game has, from the start or from a pick-up.
  [[nodiscard]] Abilities get_abilities() const;
  [[nodiscard]] Abilities get_initial_abilities() const;
  [[nodiscard]] Movement copy_without(Abilities removed) const;
};

/// Whether the grid model gives the game's verdicts, and its player has a start.
bool is_played_on_grid(const Game& game);

/// What a rule asks of the surroundings of a tile.
struct Surrounding {
  enum class Relation {
    left,
    right,
    above,
    below,
    ground,      ///< The first thing that the tile would meet if it fell.
    all_around,  ///< Each of the four neighbours.
  };
  Relation relation = Relation::below;
  TileSet tiles;
  bool is_required = true;  ///< False if these tiles must not be there.
};

/// Each of `tiles` that fails one of the conditions is a fault.
struct DefectRule {
  TileSet tiles;
  std::vector<Surrounding> surroundings;
  int width = 1;  ///< Every row of these tiles is a multiple of this long.
  int min = 0;    ///< In the whole level.
  std::optional<int> max;
};

/// One defect, which is also a metric.
struct DefectType {
  std::string name;
  std::string meaning;
  std::vector<DefectRule> rules;  ///< Empty for a defect that the grid model finds.
  TileSet object;                 ///< Touching tiles of this set are one object, which counts once.
};

/// The metric that counts the defects of all types.
inline constexpr const char* kDefectTotal = "defect_count";
/// The defects without rules. The second is 1 if the search for the first reached its limit.
inline constexpr const char* kSoftLocks = "soft_locks";
inline constexpr const char* kSoftLocksUndecided = "soft_locks_undecided";
inline constexpr const char* kSoftLocksMeaning = "Cells where the player can first stand with no win left.";

struct DefectRules {
  std::vector<DefectType> types;

  [[nodiscard]] bool includes_soft_locks() const;
};

}  // namespace levelscope
