#include "games/grid/search_problem.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "games/grid/endpoints.hpp"

namespace levelscope::grid_model {
namespace {

/// Makes one waypoint of each tile that has an effect.
class WaypointCollector {
 public:
  WaypointCollector(const Terrain& terrain, std::vector<Waypoint>& waypoints)
      : terrain_(terrain), waypoints_(waypoints) {}

  Waypoint& add_tile(int cell_index) {
    index_by_cell_.resize(terrain_.cell_count(), kNone);
    if (index_by_cell_[cell_index] == kNone) {
      assign_tile(cell_index, static_cast<int>(waypoints_.size()));
      waypoints_.push_back({.cell_index = cell_index});
    }
    return waypoints_[index_by_cell_[cell_index]];
  }

  /// A tall player touches several door tiles at once, so a column of them is one door.
  void add_doors(const std::vector<int>& doors, int lock_index) {
    const Movement& movement = terrain_.movement();
    for (const int cell_index : doors) {
      const int above = cell_index - terrain_.stride();
      if (movement.player_height > 1 && std::ranges::binary_search(doors, above) &&
          index_by_cell_[cell_index] == kNone && !waypoints_[index_by_cell_[above]].is_required) {
        assign_tile(cell_index, index_by_cell_[above]);
      }
      Waypoint& waypoint = add_tile(cell_index);
      if (!terrain_.is_locked_tile(cell_index)) continue;
      waypoint.door_lock = lock_index;
      waypoint.consumes_key = !movement.locks[lock_index].keeps_key;
    }
  }

  /// Sorted pairs of a cell index of the player and the index of a waypoint that the player touches there.
  std::vector<std::pair<int, int>> take_contacts() {
    std::ranges::sort(contacts_);
    contacts_.erase(std::ranges::unique(contacts_).begin(), contacts_.end());
    return std::move(contacts_);
  }

 private:
  static constexpr int kNone = -1;

  void assign_tile(int tile_index, int waypoint_index) {
    index_by_cell_[tile_index] = waypoint_index;
    terrain_.for_each_contact(tile_index,
                              [&](int cell_index) { contacts_.emplace_back(cell_index, waypoint_index); });
  }

  const Terrain& terrain_;
  std::vector<Waypoint>& waypoints_;
  std::vector<int> index_by_cell_;
  std::vector<std::pair<int, int>> contacts_;
};

}  // namespace

SearchProblem::SearchProblem(const MoveRules& rules)
    : rules_(rules), starts_(rules.list_start_nodes()), is_goal_(terrain().cell_count()) {
  const Movement& movement = terrain().movement();
  WaypointCollector collector(terrain(), waypoints_);
  for (const int cell_index : terrain().find_tiles(movement.collect))
    collector.add_tile(cell_index).is_required = true;
  Goals goals = find_goals(terrain());
  goals_ = std::move(goals.cells);
  for (const int goal : goals_) {
    terrain().for_each_contact(goal, [&](int cell_index) { is_goal_[cell_index] = true; });
    if (goals.needs_all && goals_.size() > 1) collector.add_tile(goal).is_required = true;
  }
  required_count_ = static_cast<int>(waypoints_.size());
  for (int lock_index = 0; lock_index < std::ssize(movement.locks); ++lock_index) {
    const std::vector<int> doors = terrain().find_tiles(movement.locks[lock_index].doors);
    if (doors.empty()) continue;
    collector.add_doors(doors, lock_index);
    for (const int cell_index : terrain().find_tiles(movement.locks[lock_index].keys))
      collector.add_tile(cell_index).key_lock = lock_index;
  }
  for (const Pickup& pickup : movement.pickups) {
    for (const int cell_index : terrain().find_tiles(pickup.tiles))
      collector.add_tile(cell_index).abilities |= pickup.abilities;
  }
  has_doors_ = std::ranges::any_of(waypoints_,
                                   [](const Waypoint& each) { return each.door_lock != Waypoint::kNoLock; });
  if (waypoints_.empty()) return;
  first_contact_.resize(terrain().cell_count() + 1);
  for (const auto& [cell_index, waypoint_index] : collector.take_contacts()) {
    ++first_contact_[cell_index + 1];
    contacts_.push_back(waypoint_index);
  }
  std::partial_sum(first_contact_.begin(), first_contact_.end(), first_contact_.begin());
}

bool SearchProblem::has_objective() const {
  return !goals_.empty() || (!terrain().movement().goal.is_declared() && required_count_ > 0);
}

SearchProblem SearchProblem::reduce(const std::vector<int>& dropped, int end_index) const {
  SearchProblem rest = *this;
  for (const int index : dropped) rest.waypoints_[index].is_required = false;
  rest.required_count_ -= static_cast<int>(dropped.size());
  rest.goals_ = {end_index};
  rest.is_goal_.assign(is_goal_.size(), false);
  rest.is_goal_[end_index] = true;
  return rest;
}

Abilities SearchProblem::explore(Flood& flood, bool stops_at_goal) const {
  enum class LockState : std::uint8_t { unseen, has_blocked, has_key };
  std::vector<LockState> locks(terrain().movement().locks.size());
  Abilities abilities = terrain().movement().get_initial_abilities();
  for (bool is_stale = true; is_stale;) {
    is_stale = false;
    const Abilities earlier_abilities = abilities;
    flood.run(starts_, abilities, [&](Node node) {
      const std::span<const int> contacts = list_contacts(node.cell_index);
      for (const int index : contacts) {
        const int lock = waypoints_[index].door_lock;
        if (lock == Waypoint::kNoLock || locks[lock] == LockState::has_key) continue;
        locks[lock] = LockState::has_blocked;
        return Visit::refuse;
      }
      if (stops_at_goal && is_goal_[node.cell_index]) {
        is_stale = false;
        return Visit::finish;
      }
      for (const int index : contacts) {
        abilities |= waypoints_[index].abilities;
        if (const int lock = waypoints_[index].key_lock; lock != Waypoint::kNoLock)
          is_stale |= std::exchange(locks[lock], LockState::has_key) == LockState::has_blocked;
      }
      if (abilities == earlier_abilities) return Visit::pass;
      is_stale = true;
      return Visit::finish;
    });
  }
  return abilities;
}

std::vector<int> SearchProblem::list_unreachable(const Flood& flood, std::vector<bool> is_taken) const {
  if (required_count_ == 0) return {};
  for (const Flood::Entry& entry : flood.entries()) {
    for (const int index : list_contacts(entry.node.cell_index)) is_taken[index] = true;
  }
  std::vector<int> missing;
  for (int index = 0; index < std::ssize(waypoints_); ++index) {
    if (waypoints_[index].is_required && !is_taken[index]) missing.push_back(index);
  }
  return missing;
}

bool SearchProblem::has_reached_end(const Flood& flood) const {
  return std::ranges::any_of(flood.entries(),
                             [&](const Flood::Entry& entry) { return is_end(entry.node.cell_index); });
}

Inventory::Inventory(const SearchProblem& problem)
    : problem_(&problem),
      is_taken_(problem.waypoints().size()),
      key_counts_(problem.terrain().movement().locks.size()),
      abilities_(problem.terrain().movement().get_initial_abilities()) {}

bool Inventory::would_change(int index) const {
  if (is_taken_[index]) return false;
  const Waypoint& waypoint = problem_->waypoints()[index];
  if (waypoint.is_required || waypoint.consumes_key || (waypoint.abilities & ~abilities_) != 0) return true;
  const int lock = waypoint.key_lock;
  return lock != Waypoint::kNoLock &&
         (key_counts_[lock] == 0 || !problem_->terrain().movement().locks[lock].keeps_key);
}

Inventory::Effect Inventory::get_contact_effect(int cell_index) const {
  const std::span<const int> contacts = problem_->list_contacts(cell_index);
  Effect effect = Effect::none;
  for (const int index : contacts) {
    const Waypoint& waypoint = problem_->waypoints()[index];
    if (would_change(index))
      effect = std::max(effect, waypoint.consumes_key ? Effect::consumes_key : Effect::gains);
    if (waypoint.door_lock == Waypoint::kNoLock || is_taken_[index]) continue;
    const auto needs_same_key = [&](int other) {
      return !is_taken_[other] && problem_->waypoints()[other].door_lock == waypoint.door_lock;
    };
    if (key_counts_[waypoint.door_lock] <
        (waypoint.consumes_key ? std::ranges::count_if(contacts, needs_same_key) : 1))
      return Effect::blocked;
  }
  return effect;
}

void Inventory::enter_cell(int cell_index) {
  for (const int index : problem_->list_contacts(cell_index)) take_waypoint(index);
}

void Inventory::take_waypoint(int index) {
  if (!would_change(index)) return;
  is_taken_[index] = true;
  history_.push_back(index);
  abilities_ |= problem_->waypoints()[index].abilities;
  add_to_counts(problem_->waypoints()[index], 1);
}

void Inventory::undo_to(std::size_t count) {
  Abilities lost_abilities = 0;
  for (; history_.size() > count; history_.pop_back()) {
    const Waypoint& waypoint = problem_->waypoints()[history_.back()];
    is_taken_[history_.back()] = false;
    lost_abilities |= waypoint.abilities;
    add_to_counts(waypoint, -1);
  }
  if (lost_abilities == 0) return;
  abilities_ &= ~lost_abilities;
  for (const int index : history_) abilities_ |= problem_->waypoints()[index].abilities;
}

void Inventory::add_to_counts(const Waypoint& waypoint, int sign) {
  if (waypoint.is_required) collected_count_ += sign;
  if (waypoint.key_lock != Waypoint::kNoLock) key_counts_[waypoint.key_lock] += sign;
  if (waypoint.consumes_key) key_counts_[waypoint.door_lock] -= sign;
}

}  // namespace levelscope::grid_model
