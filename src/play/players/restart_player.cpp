#include "levelscope/play/restart_player.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "levelscope/core/random.hpp"

namespace levelscope {
namespace {

using Choice = ChoiceGraph::Choice;

/// By the number of earlier visits.
const std::array<float, 256>& get_visit_factors() {
  static const auto kFactors = [] {
    constexpr float kExponent = -2.2F;
    std::array<float, 256> factors{};
    for (std::size_t count = 0; count < factors.size(); ++count)
      factors[count] = std::pow(static_cast<float>(count + 1), kExponent);
    return factors;
  }();
  return kFactors;
}

class RestartingPlayer {
 public:
  RestartingPlayer(ChoiceGraph& graph, const RestartOptions& options, Random random)
      : graph_(graph), options_(options), random_(random) {}

  RestartRun play_until_won(std::span<const ChoiceGraph::Id> solution,
                            std::vector<PlayerStats::Failure>& failures) {
    constexpr int kHintCount = 4;
    for (bool is_hinted = false; run_.choice_count < 2 * options_.choice_limit;) {
      const double excess = (run_.choice_count / options_.choice_limit) - 1;
      is_hinted = excess >= 0;
      if (is_hinted) {
        const auto hint = 1 + static_cast<std::size_t>(excess * kHintCount);
        trail_ = {solution[solution.size() * hint / (kHintCount + 1)]};
      } else {
        trail_.resize(trail_.size() > 1 && random_.chance(options_.undo_probability)
                          ? 1 + random_.below(trail_.size() - 1)
                          : 1);
      }
      ++run_.attempt_count;
      if (play_attempt()) {
        if (!is_hinted) run_.winning_nodes = std::move(trail_);
        break;
      }
      failures.push_back({graph_.get_failure_position(trail_.back()), 1});
    }
    return std::move(run_);
  }

 private:
  /// Extends the trail. Returns whether it wins.
  bool play_attempt() {
    float min_estimate = std::numeric_limits<float>::infinity();
    for (int stall_count = 0; stall_count <= options_.stall_limit; ++stall_count) {
      const std::span<const Choice> choices = graph_.list_choices(trail_.back());
      if (++run_.choice_count > 2 * options_.choice_limit || choices.empty()) return false;
      const Choice choice = choices[select_choice(choices)];
      run_.step_count += choice.step_count;
      trail_.push_back(choice.node);
      if (choice.status != GameStatus::running) return choice.status == GameStatus::won;
      std::uint8_t& visit_count = get_visit_count(choice);
      if (choice.estimate < min_estimate || (options_.is_novelty_progress && visit_count == 0))
        stall_count = 0;
      min_estimate = std::min(min_estimate, choice.estimate);
      visit_count = static_cast<std::uint8_t>(std::min(visit_count + 1, 255));
    }
    return false;
  }

  std::uint8_t& get_visit_count(const Choice& choice) {
    if (choice.position >= visit_counts_.size()) visit_counts_.resize(2 * (choice.position + 64UZ));
    return visit_counts_[choice.position];
  }

  std::size_t select_choice(std::span<const Choice> choices) {
    if (options_.slip_probability > 0 && random_.chance(options_.slip_probability))
      return random_.below(choices.size());
    cumulative_weights_.resize(choices.size());
    float total = 0;
    for (std::size_t index = 0; index < choices.size(); ++index)
      cumulative_weights_[index] = total +=
          choices[index].weight * visit_factors_[get_visit_count(choices[index])];
    const auto threshold = static_cast<float>(random_.uniform() * total);
    return std::count_if(cumulative_weights_.begin(), cumulative_weights_.end() - 1,
                         [&](float weight) { return weight <= threshold; });
  }

  ChoiceGraph& graph_;
  const RestartOptions& options_;
  const std::array<float, 256>& visit_factors_ = get_visit_factors();
  Random random_;
  RestartRun run_;
  std::vector<ChoiceGraph::Id> trail_{0};
  std::vector<std::uint8_t> visit_counts_;  ///< By position; kept between attempts.
  std::vector<float> cumulative_weights_;
};

}  // namespace

std::vector<RestartRun> play_with_restarts(ChoiceGraph& graph, std::span<const ChoiceGraph::Id> solution,
                                           const RestartOptions& options, std::uint64_t seed,
                                           PlayerStats& stats) {
  std::vector<RestartRun> runs;
  double attempt_count = 0;
  for (int index = 0; index < options.run_count; ++index) {
    runs.push_back(
        RestartingPlayer(graph, options, Random(seed, index)).play_until_won(solution, stats.failures));
    attempt_count += runs.back().attempt_count;
  }
  stats.attempts_to_win = attempt_count / options.run_count;
  return runs;
}

}  // namespace levelscope
