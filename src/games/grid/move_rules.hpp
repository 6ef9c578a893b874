#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "games/grid/actions.hpp"
#include "games/grid/jump_arc.hpp"
#include "games/grid/terrain.hpp"

namespace levelscope::grid_model {

/// In what order a jump takes its steps.
enum class Jumps {
  arcs,   ///< Only as a real jump could, which a win needs.
  loose,  ///< In any order, but never up after down. That includes every arc, which a proof needs.
};

struct RuleOptions {
  bool allows_scripts = false;  ///< Reserves the classes that MoveRules::add_script needs.
  /// Arcs get the dominance of loose jumps. A search is several times as fast, but may miss a win.
  bool prunes_loosely = false;
};

/// The player's cell and state of motion. Keys and items are not part of it.
struct Node {
  static constexpr std::uint8_t kResting = 0;

  int cell_index = 0;
  std::uint8_t motion = kResting;  ///< Numbered by MoveRules.
  std::uint8_t reach = 0;          ///< The sideways steps left.
  // What the player has used since last resting.
  std::uint8_t air_jump_count = 0;
  std::uint8_t dash_count : 4 = 0;
  std::uint8_t last_wall : 4 = 0;  ///< With alternating wall jumps: 1 for the left, 2 for the right.

  [[nodiscard]] bool is_resting() const { return motion == kResting; }
  auto operator<=>(const Node&) const = default;
};

struct Move {
  Node target;
  Abilities ability = 0;  ///< The one that it needs.
};

/// One action of a precomputed sequence, and the cell that the player is in after it.
struct ScriptStep {
  Action action = 0;
  int cell_index = 0;
};

/// Every move that the player can make in one level, with all doors open. A move is a step of one cell.
///
/// A node's *class* is all of it but its cell and its reach. Node A *dominates* node B in the same cell if A
/// can follow every sequence of cells that B can, and rest wherever B can. A search may then skip B.
class MoveRules {
 public:
  MoveRules(const Terrain& terrain, Jumps jumps, RuleOptions options = {});

  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  /// Whether every move can be reversed.
  [[nodiscard]] bool is_symmetric() const { return !terrain_.has_gravity(); }
  /// Whether a search of the level stays within the limit on memory.
  [[nodiscard]] bool is_searchable() const;
  /// Whether the level has so many nodes with abilities that a search should not insist on the shortest path.
  [[nodiscard]] bool is_large() const;

  [[nodiscard]] std::vector<Node> list_start_nodes() const;
  /// The result lies in `buffer`, which it enlarges as needed.
  std::span<Move> list_moves(Node node, Abilities abilities, std::vector<Move>& buffer) const;
  /// There must be a move from `from` to `to`.
  [[nodiscard]] Action get_action(Node from, Node to) const;

  [[nodiscard]] int class_count() const { return motion_count_ * resource_count_; }
  [[nodiscard]] int get_class(Node node) const {
    return node.motion * resource_count_ + node.air_jump_count * air_jump_stride_ +
           node.dash_count * dash_stride_ + node.last_wall;
  }
  /// `marks` has a byte for each class of the node's cell. Raises each to 1 + the highest reach that `node`
  /// dominates in that class.
  void mark_dominated(Node node, std::uint8_t* marks) const {
    const int node_class = get_class(node);
    const int count = airborne_class_count_;
    const int row = node_class - resource_count_;
    if (row < 0 || row >= count) {
      marks[node_class] = 1;
      return;
    }
    const std::uint8_t* deficits = &reach_deficits_[static_cast<std::size_t>(row) * count];
    const auto top = static_cast<std::uint8_t>(node.reach + 1 + full_reach_);
    marks += resource_count_;
    for (int index = 0; index < count; ++index) {
      const auto mark = static_cast<std::uint8_t>(top - std::min(top, deficits[index]));
      marks[index] = std::max(marks[index], mark);
    }
  }
  [[nodiscard]] bool dominates(Node node, Node other) const;
  /// A *phase* numbers the nodes of one cell.
  [[nodiscard]] int phase_count() const { return get_first_phase(motion_count_) * resource_count_; }
  [[nodiscard]] int get_phase(Node node) const {
    return get_class(node) + (get_first_phase(node.motion) + node.reach - node.motion) * resource_count_;
  }

  /// Adds a sequence of at least 2 forced moves between two resting nodes. Returns false if one of its cells
  /// has no class left for it.
  bool add_script(int source_index, std::span<const ScriptStep> steps);

 private:
  friend class MoveLister;
  /// The dug cells on either side of a player in a trench. Digging down needs a dug cell to stand in, so each
  /// layer is one narrower. The bricks grow back once the player has left.
  static constexpr int kMaxTrenchWidth = 6;
  static constexpr int kTrenchMotionCount = kMaxTrenchWidth * kMaxTrenchWidth;
  static constexpr int kScriptMotionCount = 64;
  static constexpr int kFirstRising = 1;
  /// Without links and scripts, and counting a stop and a flight for each step in the air.
  static constexpr int kMaxPlainMoveCount = 32;

  struct ScriptMove {
    std::uint8_t source_motion = 0;
    Action action = 0;
    Node target;
  };

  /// Only the motions in the air have more than one value of reach.
  [[nodiscard]] int get_first_phase(int motion) const {
    return motion + (std::clamp(motion, kFirstRising, first_trench_) - kFirstRising) * full_reach_;
  }
  void find_links();
  /// The margin of reach by which `node` dominates `other`, both in the air; none if it does not.
  [[nodiscard]] std::optional<int> get_reach_margin(Node node, Node other, bool is_loose) const;
  void tabulate_dominance(bool is_loose);

  const Terrain& terrain_;
  const Movement& movement_;
  Jumps jumps_;
  int full_reach_;          ///< The sideways steps of a jump: one for each cell of the gap, and one to land.
  std::optional<Arc> arc_;  ///< None for loose jumps.
  // After resting and rising, the ranges of Node::motion, in this order.
  int first_falling_;
  int first_dash_;
  int first_trench_;
  int first_script_;
  int motion_count_;
  int dash_stride_;
  int air_jump_stride_;
  int resource_count_;
  int airborne_class_count_;  ///< They follow the `resource_count_` classes of resting.
  /// For each pair of airborne classes, full_reach_ less the reach margin; 255 without dominance. In this
  /// form mark_dominated is vectorised.
  std::vector<std::uint8_t> reach_deficits_;
  std::size_t max_move_count_ = kMaxPlainMoveCount;  ///< From one node.
  std::vector<int> first_link_;                      ///< By cell index; empty without portals and passages.
  std::vector<int> link_targets_;
  std::vector<std::vector<ScriptMove>> script_moves_;  ///< By cell index; empty unless scripts are allowed.
};

}  // namespace levelscope::grid_model
