#include "games/grid/digging.hpp"

#include <algorithm>

namespace levelscope::grid_model {
namespace {

constexpr int kStepsPerDig = 2;

/// From the age Movement::hole_steps to this one, a hole is neither open nor a floor. So no win depends on
/// the exact step at which a brick is back.
int get_closed_age(const Movement& movement) { return movement.hole_steps + movement.hole_steps / 4; }

}  // namespace

DigState::Brick DigState::get_brick(const Terrain& terrain, int cell_index) const {
  if (!terrain.has_any(cell_index, Terrain::kDiggable)) return Brick::whole;
  for (const Hole& hole : holes()) {
    if (hole.cell_index == cell_index)
      return hole.age < terrain.movement().hole_steps ? Brick::open : Brick::closing;
  }
  return Brick::whole;
}

bool DigState::can_enter(const Terrain& terrain, int cell_index) const {
  return terrain.is_free(cell_index) || get_brick(terrain, cell_index) == Brick::open;
}

std::optional<int> DigState::find_target(const Terrain& terrain, Action action) const {
  const auto get_if = [](bool is_legal, int cell_index) {
    return is_legal ? std::optional(cell_index) : std::nullopt;
  };
  if (!terrain.is_open(cell_index_) && !can_enter(terrain, cell_index_)) return std::nullopt;  // Buried.
  const int below = cell_index_ + terrain.stride();
  if (action == encode_step({0, 1}))
    return get_if(can_enter(terrain, below) && !terrain.has_any(below, Terrain::kOneWay), below);
  const bool has_floor =
      terrain.has_any(below, Terrain::kCarries) && get_brick(terrain, below) == Brick::whole;
  if (!has_floor && !terrain.has_any(cell_index_, Terrain::kHolds)) return std::nullopt;
  if (action == kWaitForHoles) return get_if(terrain.is_open(cell_index_), cell_index_);
  if (action == encode_step({0, -1})) {
    const int above = cell_index_ - terrain.stride();
    return get_if(terrain.has_any(cell_index_, Terrain::kLadder) && can_enter(terrain, above), above);
  }
  const int side =
      terrain.get_side(cell_index_, action == kDigRight || action == encode_step({1, 0}) ? 1 : -1);
  if (!is_dig(action)) return get_if(can_enter(terrain, side), side);
  const int brick = side + terrain.stride();
  return get_if(terrain.has_any(brick, Terrain::kDiggable) && hole_count_ < kMaxHoleCount &&
                    (terrain.get_flags(side) == Terrain::kOpen || get_brick(terrain, side) == Brick::open) &&
                    get_brick(terrain, brick) == Brick::whole,
                brick);
}

void DigState::apply_action(const Terrain& terrain, Action action, int target_index) {
  if (action == kWaitForHoles) {
    hole_count_ = 0;
    return;
  }
  std::uint32_t kept_count = 0;
  for (Hole hole : holes()) {
    hole.age += is_dig(action) ? kStepsPerDig : 1;
    if (hole.age < get_closed_age(terrain.movement())) holes_[kept_count++] = hole;
  }
  hole_count_ = kept_count;
  if (is_dig(action)) {
    holes_[hole_count_++] = {target_index, 0};
  } else {
    cell_index_ = target_index;
  }
}

}  // namespace levelscope::grid_model
