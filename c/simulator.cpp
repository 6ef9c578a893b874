// The caller's simulator as a State.

#include <cmath>

#include "boundary.hpp"

namespace levelscope::c {
namespace {

/// Calls a callback that fills a buffer and returns the size that it needs.
template <typename Item>
std::vector<Item> read_items(std::int32_t (*write_items)(const void*, Item*, std::int32_t), const void* state,
                             std::string_view name) {
  constexpr std::int32_t kInitialCapacity = 64;
  std::vector<Item> items(kInitialCapacity);
  std::int32_t count = write_items(state, items.data(), kInitialCapacity);
  if (count > kInitialCapacity) {
    items.resize(count);
    count = write_items(state, items.data(), count);
  }
  if (count < 0 || count > std::ssize(items))
    fail("`{}` returned {}, with a capacity of {}", name, count, items.size());
  items.resize(count);
  return items;
}

class CallbackState final : public State {
 public:
  /// Takes ownership of `state`.
  CallbackState(const LevelscopeSimulator& callbacks, void* state)
      : callbacks_(callbacks), state_(state, callbacks.destroy) {
    if (state == nullptr) fail("`create` or `clone` returned NULL");
  }

  [[nodiscard]] std::unique_ptr<State> clone_state() const override {
    return std::make_unique<CallbackState>(callbacks_, callbacks_.clone(state_.get()));
  }

  [[nodiscard]] GameStatus get_status() const override {
    const std::int32_t status = callbacks_.status(state_.get());
    require_within("the result of `status`", status, LEVELSCOPE_STATUS_RUNNING, LEVELSCOPE_STATUS_LOST);
    return static_cast<GameStatus>(status);
  }

  /// The C interface never formats actions, so they keep the caller's numbers.
  void list_legal_actions(std::vector<Action>& actions) const override {
    actions.assign_range(read_items(callbacks_.actions, state_.get(), "actions"));
  }

  void apply_action(Action action) override {
    callbacks_.apply(state_.get(), static_cast<std::int32_t>(action));
  }
  void append_key(std::string& key) const override {
    key.append_range(read_items(callbacks_.key, state_.get(), "key"));
  }

  [[nodiscard]] double estimate_cost_to_goal() const override {
    return callbacks_.estimate != nullptr ? callbacks_.estimate(state_.get()) : 0;
  }

  [[nodiscard]] Point get_position() const override {
    Point cell{NAN, NAN};
    if (callbacks_.position != nullptr) callbacks_.position(state_.get(), &cell.x, &cell.y);
    return {cell.x + 0.5F, cell.y + 0.5F};
  }

 private:
  const LevelscopeSimulator& callbacks_;
  std::unique_ptr<void, void (*)(void*)> state_;
};

static_assert(static_cast<int>(GameStatus::running) == LEVELSCOPE_STATUS_RUNNING &&
              static_cast<int>(GameStatus::won) == LEVELSCOPE_STATUS_WON &&
              static_cast<int>(GameStatus::lost) == LEVELSCOPE_STATUS_LOST);

GameModelPtr create_callback_model(const LevelscopeSimulator& callbacks) {
  if (callbacks.create == nullptr || callbacks.clone == nullptr || callbacks.destroy == nullptr ||
      callbacks.actions == nullptr || callbacks.key == nullptr || callbacks.apply == nullptr ||
      callbacks.status == nullptr) {
    fail("a callback of simulator is NULL; only position and estimate may be");
  }
  return create_simulator_model("in C", [callbacks](const Level& level, const Game&, ActionNames&) {
    std::vector<const char*> cells;
    cells.reserve(level.cells.size());
    for (const std::uint16_t cell : level.cells) cells.push_back(level.symbols[cell].c_str());
    return std::make_unique<CallbackState>(
        callbacks, callbacks.create(callbacks.context, cells.data(), level.width, level.height));
  });
}

}  // namespace
}  // namespace levelscope::c

int32_t levelscope_game_with_simulator(const LevelscopeGame* game, const LevelscopeSimulator* simulator,
                                       LevelscopeGame** result, LevelscopeText* error) {
  using namespace levelscope::c;
  return create(result, error, [&] {
    return LevelscopeGame{required(game, "game")->game,
                          create_callback_model(*required(simulator, "simulator"))};
  });
}
