// Dangerous Dave: take a key, then reach an exit. Diamonds do not affect the verdict.

#include <array>

#include "games/pcg_benchmark/models.hpp"
#include "games/pcg_benchmark/search_model.hpp"
#include "levelscope/core/varint.hpp"

namespace levelscope::pcg_benchmark {
namespace {

struct DaveLevel {
  explicit DaveLevel(WalledMap walled_map) : map(std::move(walled_map)) {
    const int stride = map.get_stride();
    const std::array offsets{-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1};
    exit_distances = map.compute_distances(role::kGoal, role::kHazard, offsets);
    key_distances = map.compute_distances(role::kKey, role::kHazard, offsets);
    for (const int key : map.list_indices(role::kKey))
      min_key_to_exit = std::min(min_key_to_exit, exit_distances[key]);
  }

  WalledMap map;
  /// For a player who flies.
  std::vector<float> exit_distances;
  std::vector<float> key_distances;
  float min_key_to_exit = WalledMap::kUnreachable;
};

class DaveState final : public State {
 public:
  static constexpr const char* kType = "dangerous-dave";
  static constexpr const char* kTitle = "Dangerous Dave";
  static constexpr std::string_view kActionLetters = "WLRJ";

  DaveState(WalledMap map, int start)
      : level_(std::make_shared<const DaveLevel>(std::move(map))), index_(start) {}

  [[nodiscard]] std::unique_ptr<State> clone_state() const override {
    return std::make_unique<DaveState>(*this);
  }

  [[nodiscard]] GameStatus get_status() const override {
    if (level_->map.has_role(index_, role::kHazard)) return GameStatus::lost;
    return has_key_ && level_->map.has_role(index_, role::kGoal) ? GameStatus::won : GameStatus::running;
  }

  void list_legal_actions(std::vector<Action>& actions) const override {
    actions = {kWait, kLeft, kRight, kJump};
  }

  void apply_action(Action action) override {
    const int stride = level_->map.get_stride();
    events_ = 0;
    if (action == kLeft || action == kRight) try_step(action == kLeft ? -1 : 1);
    if (action == kJump && is_solid(index_ + stride) && !is_solid(index_ - stride)) {
      air_step_count_ = kJumpStepCount;
      events_ = event::kJump;
    }
    if (air_step_count_ == 0) {
      try_step(stride);
    } else if (--air_step_count_ > 0 && !try_step(-stride)) {
      air_step_count_ = 1;
    }
    if (!has_key_ && level_->map.has_role(index_, role::kKey)) {
      has_key_ = true;
      events_ |= event::kCollect;
    }
  }

  void append_key(std::string& key) const override {
    append_varint(key, (8LL * index_) + (has_key_ ? 4 : 0) + air_step_count_);
  }

  [[nodiscard]] double estimate_cost_to_goal() const override {
    return has_key_ ? level_->exit_distances[index_]
                    : level_->key_distances[index_] + level_->min_key_to_exit;
  }

  [[nodiscard]] Point get_position() const override { return get_center(level_->map.get_cell(index_)); }
  [[nodiscard]] Events get_events() const override { return events_; }

  [[nodiscard]] Frame get_frame() const override {
    if (!level_->map.has_role(index_, role::kKey | role::kReward | role::kStart)) return {};
    return {.cleared_cells = {level_->map.get_cell(index_)}};
  }

 private:
  enum : Action { kWait, kLeft, kRight, kJump };
  /// A jump rises in all its steps but the last.
  static constexpr int kJumpStepCount = 3;

  [[nodiscard]] bool is_solid(int index) const { return level_->map.has_role(index, role::kSolid); }

  bool try_step(int offset) {
    if (is_solid(index_ + offset)) return false;
    index_ += offset;
    return true;
  }

  std::shared_ptr<const DaveLevel> level_;
  int index_;
  std::uint8_t air_step_count_ = 0;
  bool has_key_ = false;
  Events events_ = 0;
};

}  // namespace

const GameModel& get_dave_model() {
  static const SearchModel<DaveState> kModel;
  return kModel;
}

}  // namespace levelscope::pcg_benchmark
