// The simulated player of any game with states.

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <utility>

#include "levelscope/core/error.hpp"
#include "levelscope/play/replay.hpp"
#include "levelscope/play/restart_player.hpp"
#include "play/players/state_graph.hpp"

namespace levelscope {
namespace {

struct StateSkill {
  int look_ahead;  ///< Steps beyond the one that is chosen.
  double slip_probability;
};
constexpr std::array<StateSkill, 3> kStateSkills{{{0, 0.03}, {2, 0.01}, {4, 0.003}}};

/// An estimate for states that have none: the straight distance along the solution's subgoals, which are the
/// items that it collects and its end. So the player knows what to fetch, but not the way.
class SubgoalGuide {
 public:
  explicit SubgoalGuide(const Trajectory& solution) {
    for (std::size_t step = 1; step < solution.positions.size(); ++step) {
      const bool is_item =
          (solution.events[step] & event::kCollect) != 0 && subgoals_.size() + 1 < kMaxSubgoalCount;
      if (is_item || step + 1 == solution.positions.size()) subgoals_.push_back(solution.positions[step]);
    }
  }

  float compute_estimate(const StateGraph& graph, StateGraph::Id id) {
    for (auto next = static_cast<StateGraph::Id>(reached_.size()); next <= id; ++next) {
      const StateGraph::Node& node = graph.get_node(next);
      reached_.push_back(next == 0 ? Subgoals() : reached_[node.parent]);
      if ((node.events & event::kCollect) == 0) continue;
      for (std::size_t index = 0; index + 1 < subgoals_.size(); ++index) {
        if (subgoals_[index] == node.position) reached_.back().set(index);
      }
    }
    float distance = 0;
    Point from = graph.get_node(id).position;
    for (std::size_t index = 0; index < subgoals_.size(); ++index) {
      if (reached_[id][index]) continue;
      distance += 1 + std::abs(subgoals_[index].x - from.x) + std::abs(subgoals_[index].y - from.y);
      from = subgoals_[index];
    }
    return distance;
  }

 private:
  static constexpr std::size_t kMaxSubgoalCount = 128;
  using Subgoals = std::bitset<kMaxSubgoalCount>;
  std::vector<Point> subgoals_;
  std::vector<Subgoals> reached_;  ///< By node.
};

class StateChoices final : public ChoiceGraph {
 public:
  StateChoices(const State& start, std::span<const Action> solution, int look_ahead)
      : graph_(start.clone_state()), values_(look_ahead + 1) {
    if (graph_.get_node(0).estimate == 0) guide_.emplace(record_trajectory(*start.clone_state(), solution));
  }

  std::vector<Id> follow_actions(std::span<const Action> actions) {
    std::vector<Id> nodes{0};
    for (const Action action : actions.first(actions.size() - 1)) {
      const auto edges = graph_.expand_node(nodes.back());
      const auto found =
          std::ranges::find(edges, action, [&](std::uint32_t edge) { return graph_.get_edge(edge).action; });
      if (found == edges.end()) fail("the solution does not replay; the simulator must be deterministic");
      nodes.push_back(graph_.get_edge(*found).target);
    }
    return nodes;
  }

  /// Each step that a choice is worse than the best divides its weight by e.
  std::span<const Choice> list_choices(Id node) override {
    constexpr float kMaxRegret = 4;
    constexpr float kLossWeight = 1e-6F;
    choices_.clear();
    for (const std::uint32_t edge : graph_.expand_node(node)) {
      const Id child = graph_.get_edge(edge).target;
      const float value = compute_value(child, values_.size() - 1);
      choices_.push_back({.node = child,
                          .position = child,
                          .weight = value,
                          .estimate = get_estimate(child),
                          .status = graph_.get_node(child).status});
    }
    if (choices_.empty()) return {};
    const float best = std::ranges::min(choices_, {}, &Choice::weight).weight;
    for (Choice& choice : choices_) {
      const float max_regret = best < 0 ? 2 * kMaxRegret : kMaxRegret;
      choice.weight = std::isinf(choice.weight)
                          ? kLossWeight
                          : std::exp(-std::min((best < 0 ? 4 : 1) * (choice.weight - best), max_regret));
    }
    return choices_;
  }

  [[nodiscard]] Point get_failure_position(Id node) const override { return graph_.get_node(node).position; }

 private:
  float get_estimate(Id id) {
    return guide_ ? guide_->compute_estimate(graph_, id) : graph_.get_node(id).estimate;
  }

  /// The lowest estimate within `depth` steps: below 0 if a win is in sight, and infinite if every way loses.
  float compute_value(Id id, std::size_t depth) {
    constexpr float kWinValue = -100;
    constexpr std::size_t kMaxLookAheadNodes = 100'000;
    const GameStatus status = graph_.get_node(id).status;
    if (status != GameStatus::running) return status == GameStatus::won ? kWinValue : INFINITY;
    if (depth == 0) return get_estimate(id);
    if (id < values_[depth].size() && !std::isnan(values_[depth][id])) return values_[depth][id];
    if (graph_.size() > kMaxLookAheadNodes) return get_estimate(id);
    float value = INFINITY;
    for (const std::uint32_t edge : graph_.expand_node(id))
      value = std::min(value, 1 + compute_value(graph_.get_edge(edge).target, depth - 1));
    values_[depth].resize(graph_.size(), NAN);
    return values_[depth][id] = value;
  }

  StateGraph graph_;
  std::optional<SubgoalGuide> guide_;
  std::vector<std::vector<float>> values_;  ///< By depth and node; NaN until computed.
  std::vector<Choice> choices_;
};

class StatePlayer final : public SimulatedPlayer {
 public:
  StatePlayer(std::unique_ptr<State> start, std::span<const Action> solution, const Level& level,
              const Game& game)
      : start_(std::move(start)), solution_(solution), level_(level), game_(game) {}

  PlayerStats play_level(const PlayerOptions& options) override {
    constexpr int kDefaultRunCount = 16;
    constexpr double kWastedStepsAtHalf = 150;
    if (solution_.empty()) return {.difficulty = 0, .attempts_to_win = 1};
    const StateSkill skill = kStateSkills.at(std::to_underlying(options.skill));
    const auto length = static_cast<int>(solution_.size());
    StateChoices graph(*start_, solution_, skill.look_ahead);
    PlayerStats stats;
    const std::vector<RestartRun> runs =
        play_with_restarts(graph, graph.follow_actions(solution_),
                           {.run_count = options.run_count.value_or(kDefaultRunCount),
                            .choice_limit = 500 + (10 * length),
                            .stall_limit = 50 + length,
                            .is_novelty_progress = true,
                            .slip_probability = skill.slip_probability},
                           options.seed, stats);
    double log_sum = 0;
    for (const RestartRun& run : runs) log_sum += std::log1p(std::max(run.step_count - length, 0.0));
    const double odds =
        std::pow(log_sum / static_cast<double>(runs.size()) / std::log(kWastedStepsAtHalf), 2);
    stats.difficulty = odds / (1 + odds);
    return stats;
  }

  double count_routes() override { return count_state_routes(start_->clone_state(), level_, game_); }

 private:
  std::unique_ptr<State> start_;
  std::span<const Action> solution_;
  const Level& level_;
  const Game& game_;
};

}  // namespace

std::unique_ptr<SimulatedPlayer> create_state_player(std::unique_ptr<State> start,
                                                     std::span<const Action> solution, const Level& level,
                                                     const Game& game) {
  return std::make_unique<StatePlayer>(std::move(start), solution, level, game);
}

}  // namespace levelscope
