#pragma once

#include <algorithm>

#include "games/pcg_benchmark/walled_map.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_file_entry.hpp"
#include "levelscope/play/game_model.hpp"
#include "levelscope/play/state_search.hpp"

namespace levelscope::pcg_benchmark {

/// The model of a game that the generic search solves. `ConcreteState` is constructed from a WalledMap and
/// the index of the start. It declares kType, kTitle, and kActionLetters with a capital letter for each
/// action.
template <typename ConcreteState>
class SearchModel final : public GameModel {
 public:
  [[nodiscard]] const GameInfo& get_info() const override { return info_; }

  [[nodiscard]] std::string describe_method(const Game& /*game*/,
                                            const PlayOptions& /*options*/) const override {
    return format_text("{} levels were searched exhaustively by the PCG Benchmark's rules.",
                       ConcreteState::kTitle);
  }

  [[nodiscard]] std::unique_ptr<Solver> create_solver(const Game& game,
                                                      const PlayOptions& options) const override {
    game.simulator_table->allow_keys({"type"});
    return std::make_unique<SearchSolver>(game, options.max_nodes.value_or(kDefaultNodeLimit));
  }

  [[nodiscard]] std::vector<std::unique_ptr<State>> create_initial_states(
      const Level& level, const Game& game, const PlayOptions& /*options*/) const override {
    WalledMap map(level, game);
    const std::vector<int> starts = map.list_indices(role::kStart);
    std::vector<std::unique_ptr<State>> states;
    if (starts.size() == 1) states.push_back(std::make_unique<ConcreteState>(std::move(map), starts.front()));
    return states;
  }

  [[nodiscard]] std::string format_actions(std::span<const Action> actions) const override {
    std::string text;
    for (const Action action : actions)
      text.append(text.empty() ? "" : " ") += ConcreteState::kActionLetters[action];
    return text;
  }

  [[nodiscard]] std::vector<Action> parse_actions(std::string_view text,
                                                  std::string_view source) const override {
    const std::string letters = to_lower_case(ConcreteState::kActionLetters);
    std::vector<Action> actions;
    parse_action_tokens(
        text, source, format_text("write each step as one of the letters {}", ConcreteState::kActionLetters),
        [&](std::string_view token) {
          const std::string word = to_lower_case(token);
          for (const char letter : word) actions.push_back(static_cast<Action>(letters.find(letter)));
          return word.find_first_not_of(letters) == std::string::npos;
        });
    return actions;
  }

 private:
  static constexpr std::int64_t kDefaultNodeLimit = 1'000'000;

  class SearchSolver final : public Solver {
   public:
    SearchSolver(const Game& game, std::int64_t max_nodes) : game_(game), max_nodes_(max_nodes) {}

    [[nodiscard]] SolveResult solve_level(const Level& level,
                                          const SolveRequest& /*request*/) const override {
      if (std::optional<SolveResult> result = reject_unknown_tile(level, game_)) return *std::move(result);
      WalledMap map(level, game_);
      const std::vector<int> starts = map.list_indices(role::kStart);
      if (map.list_indices(role::kGoal).empty())
        return make_unsearched_result(Verdict::unwinnable, "no goal", "the level has no exit");
      if (starts.size() != 1)
        return make_unsearched_result(Verdict::undecided, "no start",
                                      format_text("the level has {} players, expected 1", starts.size()));
      ConcreteState start(std::move(map), starts.front());
      const SearchOutcome outcome = StateSearch<ConcreteState>({max_nodes_}).search_from(start);
      return make_search_result(start, outcome);
    }

   private:
    const Game& game_;
    std::int64_t max_nodes_;
  };

  GameInfo info_{
      .type = ConcreteState::kType,
      .obstacles = {kSearchObstacles[0], kSearchObstacles[1], "no start", "no goal", kUnknownTileObstacle}};
};

}  // namespace levelscope::pcg_benchmark
