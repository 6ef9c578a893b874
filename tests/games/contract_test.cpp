// The contract of GameModel, checked for every entry of the registry on each built-in game that selects it.

#include <algorithm>
#include <map>
#include <ranges>

#include "levelscope/games/play.hpp"
#include "levelscope/play/cached_result.hpp"
#include "levelscope/play/replay.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

constexpr int kLevelsPerGame = 40;
const PlayOptions kContractOptions{.max_nodes = 2000};

std::string compute_key(const State& state) {
  std::string key;
  state.append_key(key);
  return key;
}

/// Takes random legal actions, and calls `observe` after each.
void play_randomly(State& state, Random& random, int step_count, const std::function<void(Action)>& observe) {
  std::vector<Action> actions;
  for (int step = 0; step < step_count && state.get_status() == GameStatus::running; ++step) {
    state.list_legal_actions(actions);
    ASSERT_FALSE(actions.empty());
    const Action action = actions[random.below(actions.size())];
    state.apply_action(action);
    observe(action);
  }
}

class ModelContract : public ::testing::TestWithParam<std::string> {
 protected:
  struct Sample {
    GamePtr game;
    Level level;
    SolveResult result;
  };

  static const GameModel& get_model() {
    return **std::ranges::find(list_game_models(), GetParam(),
                               [](const GameModel* model) { return model->get_info().type; });
  }

  static const std::vector<Sample>& list_samples() {
    static std::map<std::string, std::vector<Sample>> samples_by_type;
    std::vector<Sample>& samples = samples_by_type[GetParam()];
    if (!samples.empty()) return samples;
    for (const GamePtr& game : list_builtin_games()) {
      if (game->simulator_type != GetParam() || game->family != game->name) continue;
      Random random(1);
      for (int index = 0; index < kLevelsPerGame; ++index) {
        const Level level = test::make_plausible_level(random, *game);
        samples.push_back({game, level, play(level, *game, kContractOptions)});
      }
    }
    return samples;
  }

  static std::vector<std::unique_ptr<State>> create_states(const Sample& sample) {
    return get_model().create_initial_states(sample.level, *sample.game, kContractOptions);
  }
};

TEST_P(ModelContract, TheSamplesHaveWinsAndProofs) {
  for (const Verdict verdict : {Verdict::won, Verdict::unwinnable})
    EXPECT_TRUE(std::ranges::contains(list_samples(), verdict,
                                      [](const Sample& sample) { return sample.result.verdict; }));
}

TEST_P(ModelContract, ResultsAreConsistentAndWithinTheNodeLimit) {
  for (const auto& [game, level, result] : list_samples()) {
    SCOPED_TRACE(to_text(level));
    EXPECT_LE(result.expanded_node_count, *kContractOptions.max_nodes);
    EXPECT_EQ(result.playability == 1, result.verdict == Verdict::won);
    EXPECT_EQ(std::ranges::contains(get_model().get_info().obstacles, result.obstacle),
              result.verdict != Verdict::won);
    EXPECT_TRUE(result.verdict == Verdict::won || !result.reason.empty());
    EXPECT_EQ(play(level, *game, kContractOptions).trajectory.actions, result.trajectory.actions);
    EXPECT_EQ(CachedResult(result).unpack_trajectory().actions, result.trajectory.actions);
  }
}

TEST_P(ModelContract, WinsReplayFromTheirText) {
  for (const Sample& sample : list_samples()) {
    if (sample.result.verdict != Verdict::won) continue;
    SCOPED_TRACE(to_text(sample.level));
    const Trajectory& trajectory = sample.result.trajectory;
    const Table steps = replay(sample.level, *sample.game, get_model().format_actions(trajectory.actions));
    ASSERT_EQ(steps.rows(), trajectory.positions.size());
    EXPECT_EQ(steps.column("status").text(steps.rows() - 1), "win");
    const std::unique_ptr<State> state = select_start(create_states(sample), trajectory.actions);
    apply_actions(*state, trajectory.actions, [&](const State& current, std::size_t step) {
      EXPECT_EQ(current.get_position(), trajectory.positions[step]);
      EXPECT_LE(current.estimate_cost_to_goal(), trajectory.actions.size() - step);
    });
  }
}

TEST_P(ModelContract, ClonesTrackTheirSourceAndOutliveIt) {
  Random random(2);
  for (const Sample& sample : list_samples()) {
    for (std::unique_ptr<State>& state : create_states(sample)) {
      const std::unique_ptr<State> clone = state->clone_state();
      std::vector<std::pair<Action, std::string>> steps;
      play_randomly(*state, random, 20,
                    [&](Action action) { steps.emplace_back(action, compute_key(*state)); });
      state.reset();
      for (const auto& [action, key] : steps) {
        clone->apply_action(action);
        ASSERT_EQ(compute_key(*clone), key);
      }
    }
  }
}

TEST_P(ModelContract, EqualKeysHaveEqualFuturesAndNoRandomPlayBeatsAProof) {
  Random random(3);
  for (const Sample& sample : list_samples()) {
    SCOPED_TRACE(to_text(sample.level));
    std::map<std::pair<std::string, Action>, std::pair<std::string, GameStatus>> successors;
    for (const std::unique_ptr<State>& start : create_states(sample)) {
      for (int attempt = 0; attempt < 8; ++attempt) {
        const std::unique_ptr<State> state = start->clone_state();
        std::string key = compute_key(*state);
        play_randomly(*state, random, 60, [&](Action action) {
          const std::pair successor(compute_key(*state), state->get_status());
          EXPECT_EQ(successors.emplace(std::pair(key, action), successor).first->second, successor);
          key = successor.first;
        });
        EXPECT_FALSE(state->get_status() == GameStatus::won && sample.result.verdict == Verdict::unwinnable);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Registry, ModelContract,
                         ::testing::ValuesIn(list_game_models() |
                                             std::views::transform([](const GameModel* model) {
                                               return model->get_info().type;
                                             }) |
                                             std::ranges::to<std::vector>()));

}  // namespace
}  // namespace levelscope
