// MiniDungeons: reach an exit alive. Entering a monster's cell kills it and costs health. Treasure does not
// affect the verdict.

#include <array>

#include "games/pcg_benchmark/models.hpp"
#include "games/pcg_benchmark/search_model.hpp"
#include "levelscope/core/varint.hpp"

namespace levelscope::pcg_benchmark {
namespace {

constexpr int kMaxHealth = 5;

struct Dungeon {
  explicit Dungeon(WalledMap walled_map)
      : map(std::move(walled_map)),
        step_offsets{-map.get_stride(), map.get_stride(), -1, 1},
        exit_distances(map.compute_distances(role::kGoal, 0, step_offsets)) {}

  /// What first entering the cell adds to the player's health.
  [[nodiscard]] int get_health_change(int index) const {
    if (map.has_role(index, role::kEnemy)) return map.has_role(index, role::kArmoured) ? -2 : -1;
    return map.has_role(index, role::kPowerUp) ? 2 : 0;
  }

  WalledMap map;
  std::array<int, 4> step_offsets;
  std::vector<float> exit_distances;
};

class MiniDungeonsState final : public State {
 public:
  static constexpr const char* kType = "minidungeons";
  static constexpr const char* kTitle = "MiniDungeons";
  static constexpr std::string_view kActionLetters = "UDLR";

  MiniDungeonsState(WalledMap map, int start)
      : dungeon_(std::make_shared<const Dungeon>(std::move(map))), index_(start) {}

  [[nodiscard]] std::unique_ptr<State> clone_state() const override {
    return std::make_unique<MiniDungeonsState>(*this);
  }

  [[nodiscard]] GameStatus get_status() const override {
    if (health_ <= 0) return GameStatus::lost;
    return dungeon_->map.has_role(index_, role::kGoal) ? GameStatus::won : GameStatus::running;
  }

  void list_legal_actions(std::vector<Action>& actions) const override { actions = {0, 1, 2, 3}; }

  void apply_action(Action action) override {
    events_ = 0;
    const int next = index_ + dungeon_->step_offsets[action];
    if (dungeon_->map.has_role(next, role::kSolid)) return;
    index_ = next;
    const int change = dungeon_->get_health_change(index_);
    if (change == 0) return;
    const auto position = std::ranges::lower_bound(consumed_indices_, index_);
    if (position != consumed_indices_.end() && *position == index_) return;
    consumed_indices_.insert(position, index_);
    health_ = std::min(health_ + change, kMaxHealth);
    events_ = change < 0 ? event::kAttack : event::kCollect;
  }

  void append_key(std::string& key) const override {
    append_varint(key, (8LL * index_) + health_);
    for (const int index : consumed_indices_) append_varint(key, index);
  }

  [[nodiscard]] double estimate_cost_to_goal() const override { return dungeon_->exit_distances[index_]; }
  [[nodiscard]] Point get_position() const override { return get_center(dungeon_->map.get_cell(index_)); }
  [[nodiscard]] Events get_events() const override { return events_; }

  [[nodiscard]] Frame get_frame() const override {
    if (!dungeon_->map.has_role(index_, role::kEnemy | role::kReward | role::kPowerUp | role::kStart))
      return {};
    return {.cleared_cells = {dungeon_->map.get_cell(index_)}};
  }

  [[nodiscard]] std::vector<StepField> describe_step(std::string buttons) const override {
    std::vector<StepField> fields = State::describe_step(std::move(buttons));
    fields.push_back({"health", static_cast<double>(std::max(health_, 0))});
    return fields;
  }

 private:
  std::shared_ptr<const Dungeon> dungeon_;
  int index_;
  int health_ = kMaxHealth;
  std::vector<int> consumed_indices_;  ///< Of the monsters and potions that are gone, ascending.
  Events events_ = 0;
};

}  // namespace

const GameModel& get_mini_dungeons_model() {
  static const SearchModel<MiniDungeonsState> kModel;
  return kModel;
}

}  // namespace levelscope::pcg_benchmark
