#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "levelscope/game/game.hpp"
#include "levelscope/games/play.hpp"

namespace levelscope {

/// One level while it is measured, with the work that its metrics share, each piece done on first use.
class MetricContext {
 public:
  /// The arguments must outlive it.
  MetricContext(const Level& level, const Game& game, const PlayOptions& play_options,
                SolveRequest request = {})
      : level_(level),
        game_(game),
        play_options_(play_options),
        model_(find_game_model(game, play_options)),
        request_(request) {}

  [[nodiscard]] const Level& level() const { return level_; }
  [[nodiscard]] const Game& game() const { return game_; }
  /// Null if the game cannot be played.
  [[nodiscard]] const GameModel* get_model() const { return model_; }
  [[nodiscard]] const PlayOptions& get_play_options() const { return play_options_; }
  [[nodiscard]] const SolveRequest& get_request() const { return request_; }
  const KindGrid& grid();
  /// Solves the level on first use. Throws Error if the game has no model.
  const SolveResult& get_solve_result();

  /// The level's one `Value`, constructed as Value(*this) on first use.
  template <typename Value>
  const Value& get_cached() {
    static constexpr char kKey = 0;  // Its address tells the types apart.
    for (const auto& [key, value] : cached_values_) {
      if (key == &kKey) return *static_cast<const Value*>(value.get());
    }
    auto value = std::make_shared<const Value>(*this);
    cached_values_.emplace_back(&kKey, value);
    return *value;
  }

 private:
  const Level& level_;
  const Game& game_;
  const PlayOptions& play_options_;
  const GameModel* model_;
  SolveRequest request_;
  std::optional<KindGrid> grid_;
  std::optional<SolveResult> result_;
  std::vector<std::pair<const void*, std::shared_ptr<const void>>> cached_values_;
};

}  // namespace levelscope
