// The rules of movement on the grid.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdlib>

#include "games/grid/endpoints.hpp"
#include "games/grid/move_rules.hpp"

namespace levelscope::grid_model {

/// Lists the moves from one node.
class MoveLister {
 public:
  MoveLister(const MoveRules& rules, Node source, Move* moves)
      : rules_(rules),
        terrain_(rules.terrain_),
        movement_(rules.movement_),
        down_(terrain_.stride()),
        here_(source.cell_index),
        source_(source),
        used_(source),
        end_(moves) {}

  /// Past the last move that was added.
  [[nodiscard]] Move* get_end() const { return end_; }

  void add_all(Abilities abilities) {
    const int motion = source_.motion;
    if (!rules_.script_moves_.empty()) {
      add_script_moves();
      if (motion >= rules_.first_script_) return;
    }
    const bool is_dashing = motion >= rules_.first_dash_ && motion < rules_.first_trench_;
    if (!terrain_.has_gravity()) {
      add_walks();
    } else if (source_.is_resting()) {
      add_ground_moves({});
    } else if (motion < rules_.first_falling_) {
      add_rising_moves(motion - MoveRules::kFirstRising);
    } else if (motion < rules_.first_dash_) {
      add_falling_moves(motion - rules_.first_falling_);
    } else if (is_dashing) {
      const int index = motion - rules_.first_dash_;
      add_dash_step(index % 2 == 0 ? -1 : 1, index / 2 + 1, source_.reach);
    } else {
      add_trench_moves(motion - rules_.first_trench_);
    }
    if (!rules_.first_link_.empty()) {
      for (int link = rules_.first_link_[here_]; link < rules_.first_link_[here_ + 1]; ++link)
        step_to(rules_.link_targets_[link]);
    }
    if (abilities != 0 && motion < rules_.first_dash_) add_ability_moves(abilities);
  }

  /// A step that starts no jump. If the cell is not standable, the next step is down.
  void step_to(int cell_index) {
    if (!terrain_.is_open(cell_index)) return;
    if (terrain_.is_standable(cell_index)) {
      add_resting(cell_index);
    } else {
      add_airborne(cell_index, make_falling(1, rules_.full_reach_ - 1));
    }
  }

 private:
  struct Flight {
    int motion = 0;
    int reach = 0;
  };
  struct Trench {
    int left = 0;
    int right = 0;
  };

  /// With `rise` steps up left. At 0 the player may still move sideways before falling.
  static Flight make_rising(int rise, int reach) { return {MoveRules::kFirstRising + rise, reach}; }
  /// With `wait` rows to fall before the next sideways step.
  [[nodiscard]] Flight make_falling(int wait, int reach) const {
    return reach == 0 || (wait == 0 && !rules_.arc_) ? make_rising(0, reach)
                                                     : Flight{rules_.first_falling_ + wait, reach};
  }

  /// Assembles the node in a register: copying one just after stores to its single bytes stalls the
  /// processor.
  static Node make_node(int cell_index, Flight flight, Node used) {
    static_assert(std::endian::native == std::endian::little && offsetof(Node, air_jump_count) == 6);
    return std::bit_cast<Node>(static_cast<std::uint64_t>(cell_index) |
                               static_cast<std::uint64_t>(flight.motion | flight.reach << 8) << 32 |
                               std::bit_cast<std::uint64_t>(used) >> 48 << 48);
  }
  void add_resting(int cell_index) { *end_++ = {make_node(cell_index, {}, {}), ability_}; }
  void add_airborne(int cell_index, Flight flight) {
    *end_++ = {make_node(cell_index, flight, used_), ability_};
  }

  /// The player may stop in a standable cell, or fly on unless the flight has nothing left.
  void fly_to(int cell_index, Flight flight) {
    if (!terrain_.is_open(cell_index)) return;
    if (terrain_.is_standable(cell_index)) {
      add_resting(cell_index);
      if (flight.motion == MoveRules::kFirstRising && flight.reach == 0) return;
    }
    add_airborne(cell_index, flight);
  }

  void add_fall(int reach, int wait = 0) {
    if (terrain_.can_drop_into(here_ + down_)) fly_to(here_ + down_, make_falling(wait, reach));
  }

  void add_rise(int rise, int reach) {
    if (rules_.arc_ && rise == 1) reach = std::min(reach, rules_.arc_->reach_at_top());
    fly_to(here_ - down_, make_rising(rise - 1, reach));
  }
  void add_jump() { add_rise(movement_.jump_height, rules_.full_reach_); }

  void add_walks() {
    const int right = terrain_.get_side(here_, 1);
    const int left = terrain_.get_side(here_, -1);
    for (const int target : {right, here_ + down_, left, here_ - down_}) {
      add_resting(target);
      end_ -= terrain_.is_open(target) ? 0 : 1;  // Without a branch, which the processor cannot predict.
    }
    if (movement_.neighbours == 4) return;
    const auto is_clear = [&](int corner) {
      return movement_.cut_corners || terrain_.is_free(corner) || terrain_.has_any(corner, Terrain::kFlat);
    };
    for (const int side : {right, left}) {
      for (const int vertical : {down_, -down_}) {
        if (is_clear(side) && is_clear(here_ + vertical)) step_to(side + vertical);
      }
    }
  }

  void add_ground_moves(Trench trench) {
    for (const int direction : {1, -1}) {
      const int dug_count = direction > 0 ? trench.right : trench.left;
      if (dug_count > 0) {
        enter_trench(terrain_.get_side(here_, direction),
                     {trench.left + direction, trench.right - direction});
      } else {
        step_to(terrain_.get_side(here_, direction));
      }
      if (movement_.dig) add_dig(direction, dug_count);
    }
    if (movement_.jump_height > 0) {
      add_jump();
    } else if (terrain_.has_any(here_, Terrain::kLadder)) {
      step_to(here_ - down_);
    }
    add_fall(rules_.full_reach_ - 1);
    if (terrain_.has_trait(here_ + down_, Terrain::Trait::platform_path)) add_rides();
  }

  /// A moving platform takes the player up, down or diagonally along its path. Sideways is a plain step.
  void add_rides() {
    for (const int column : {terrain_.get_side(here_, 1), here_, terrain_.get_side(here_, -1)}) {
      for (const int target : {column - down_, column + down_}) {
        const bool is_open = target > column ? terrain_.can_drop_into(target) : terrain_.is_open(target);
        if (is_open && terrain_.has_trait(target + down_, Terrain::Trait::platform_path)) add_resting(target);
      }
    }
  }

  void add_rising_moves(int rise) {
    const std::optional<Arc>& arc = rules_.arc_;
    const int reach = source_.reach;
    add_fall(reach);
    if (reach > (arc ? arc->reserve(rise) : 0)) {
      for (const int direction : {1, -1}) {
        const int side = terrain_.get_side(here_, direction);
        const bool ends_rise = arc && rise > 0 && !terrain_.is_free(side - down_);
        fly_to(side, ends_rise ? make_rising(0, std::min(reach - 1, arc->reach_under_ceiling()))
                               : make_rising(rise, reach - 1));
      }
    }
    if (rise > 0) add_rise(rise, reach);
  }

  void add_falling_moves(int wait) {
    add_fall(source_.reach, std::max(wait - 1, 0));
    if (wait > 0) return;
    for (const int direction : {1, -1})
      fly_to(terrain_.get_side(here_, direction), make_falling(rules_.arc_->pace(), source_.reach - 1));
  }

  void add_ability_moves(Abilities abilities) {
    if ((abilities & ability::kDash) != 0 && source_.dash_count == 0) {
      begin_ability(ability::kDash).dash_count = 1;
      const int reach = source_.is_resting() ? rules_.full_reach_ - 1 : source_.reach;
      for (const int direction : {1, -1}) add_dash_step(direction, movement_.dash_length, reach);
    }
    if (source_.is_resting()) return;
    if ((abilities & ability::kWallJump) != 0) add_wall_jumps();
    if ((abilities & ability::kAirJumps) != 0 && source_.air_jump_count < movement_.air_jumps) {
      ++begin_ability(ability::kAirJumps).air_jump_count;
      add_jump();
      if (rules_.jumps_ == Jumps::arcs) return;
      for (const int direction : {1, -1})
        fly_to(terrain_.get_side(here_, direction),
               make_rising(movement_.jump_height, rules_.full_reach_ - 1));
    }
  }

  /// The moves added from now on need `ability`. Returns the counts that their targets will have.
  Node& begin_ability(Abilities ability) {
    ability_ = ability;
    return used_ = source_;
  }

  void add_wall_jumps() {
    for (const int direction : {-1, 1}) {
      const int wall = direction < 0 ? 1 : 2;
      if (source_.last_wall == wall ||
          !terrain_.has_trait(terrain_.get_side(here_, direction), Terrain::Trait::wall))
        continue;
      Node& used = begin_ability(ability::kWallJump);
      if (rules_.jumps_ == Jumps::loose) used = {};  // In some games a wall restores the other abilities.
      if (movement_.wall_jump == Movement::WallJump::alternating) used.last_wall = wall;
      add_jump();
    }
  }

  /// A dash ends the rise and keeps the sideways steps, which the player can take after falling one row.
  void add_dash_step(int direction, int length, int reach) {
    const int target = terrain_.get_side(here_, direction);
    if (!terrain_.is_open(target)) return;
    if (length > 1) fly_to(target, {rules_.first_dash_ + 2 * (length - 2) + (direction > 0 ? 1 : 0), reach});
    if (length == 1 || rules_.jumps_ == Jumps::loose ||
        terrain_.has_trait(terrain_.get_side(target, direction), Terrain::Trait::barrier))
      fly_to(target, make_falling(1, reach));
  }

  [[nodiscard]] int get_trench_motion(Trench trench) const {
    return rules_.first_trench_ + trench.left * MoveRules::kMaxTrenchWidth + trench.right;
  }

  /// The first kTrenchMotionCount values of `index` are in a trench, and the others above one.
  void add_trench_moves(int index) {
    const auto [left, right] = std::div(index % MoveRules::kTrenchMotionCount, MoveRules::kMaxTrenchWidth);
    if (index < MoveRules::kTrenchMotionCount) {
      add_ground_moves({left, right});
    } else {
      enter_trench(here_ + down_, {left, right});
    }
  }

  void enter_trench(int cell_index, Trench trench) {
    add_airborne(cell_index,
                 terrain_.is_standable(cell_index) ? Flight{get_trench_motion(trench)} : make_rising(0, 0));
  }

  /// Digs as much of the floor on one side as the player can walk out on, and steps over its near end.
  void add_dig(int direction, int dug_count) {
    const int max_width = std::min(MoveRules::kMaxTrenchWidth, terrain_.grid().width - 1);
    int width = 0;
    for (int above = here_; width < max_width; ++width) {
      above = terrain_.get_side(above, direction);
      if (!terrain_.has_any(above + down_, Terrain::kDiggable)) break;
      if (width >= dug_count && terrain_.get_flags(above) != Terrain::kOpen) break;
    }
    if (width == 0) return;
    const Trench trench = direction > 0 ? Trench{0, width - 1} : Trench{width - 1, 0};
    add_airborne(terrain_.get_side(here_, direction),
                 {get_trench_motion(trench) + MoveRules::kTrenchMotionCount});
  }

  void add_script_moves() {
    for (const MoveRules::ScriptMove& move : rules_.script_moves_[here_]) {
      if (move.source_motion == source_.motion) *end_++ = {move.target};
    }
  }

  const MoveRules& rules_;
  const Terrain& terrain_;
  const Movement& movement_;
  int down_;
  int here_;
  Node source_;
  Node used_;  ///< Has the counts of used abilities for the moves that are being added.
  Abilities ability_ = 0;
  Move* end_;
};

[[gnu::flatten]] std::span<Move> MoveRules::list_moves(Node node, Abilities abilities,
                                                       std::vector<Move>& buffer) const {
  if (buffer.size() < max_move_count_) buffer.resize(max_move_count_);
  MoveLister lister(*this, node, buffer.data());
  lister.add_all(abilities);
  return {buffer.data(), lister.get_end()};
}

std::vector<Node> MoveRules::list_start_nodes() const {
  std::vector<Node> nodes;
  for (const int cell_index : list_starts(terrain_)) {
    if (!terrain_.is_free(cell_index)) continue;
    Move move;
    MoveLister(*this, {cell_index}, &move).step_to(cell_index);
    nodes.push_back(move.target);
  }
  return nodes;
}

}  // namespace levelscope::grid_model
