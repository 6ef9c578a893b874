// A simulated Sokoban player. It chooses among pushes, preferring those that lower the matching bound, are
// near, and move the same box. It never pushes a box onto a dead square, and notices other deadlocks by its
// skill.

#include "games/sokoban/player.hpp"

#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "games/sokoban/matching.hpp"
#include "games/sokoban/position_table.hpp"
#include "games/sokoban/square_set.hpp"
#include "games/sokoban/state.hpp"
#include "levelscope/play/restart_player.hpp"

namespace levelscope::sokoban {
namespace {

/// Costs are negative logarithms of a push's weight.
struct PuzzleSkill {
  int look_ahead;       ///< Pushes beyond the one that is chosen.
  float bound_cost;     ///< For each push by which the bound rises,
  float foreseen_cost;  ///< and for each by which the lowest bound in the look-ahead does.
  float walk_cost;      ///< For each unit of log(1 + steps to the box).
  float deadlock_cost;
};
constexpr std::array<PuzzleSkill, 3> kPuzzleSkills{
    {{0, 0.7F, 0, 2, 1}, {1, 0.3F, 1, 1.5F, 4}, {2, 0.3F, 1, 0.7F, 8}}};
constexpr float kBoxChangeCost = 1;

/// A node is a push, with the position that it leads to; node 0 stands for the start.
template <typename Set>
class PushChoices final : public ChoiceGraph {
 public:
  PushChoices(const Board& board, PuzzleSkill skill)
      : board_(board),
        skill_(skill),
        matching_(board.goal_distances, board.boxes.size()),
        table_(board.boxes.size()),
        floor_(board.is_floor),
        has_box_(board.get_square_count()),
        child_(board.boxes) {
    child_.push_back(0);
    pushes_.push_back({.from = board.player,
                       .bound = matching_.assign_boxes(board.boxes),
                       .position = add_position(board.player)});
  }

  /// The nodes of `actions` before the last push, as far as the player would consider them.
  std::vector<Id> follow_actions(std::span<const Action> actions) {
    std::vector<Id> nodes{0};
    int player = board_.player;
    for (const Action action : actions) {
      const int offset = board_.get_offset(static_cast<int>(action % kPushFlag));
      player += offset;
      if (action < kPushFlag) continue;
      for (const Id push : expand_position(nodes.back())) {
        if (pushes_[push].from == player && pushes_[push].to == player + offset && pushes_[push].bound > 0)
          nodes.push_back(push);
      }
    }
    return nodes;
  }

  std::span<const Choice> list_choices(Id node) override {
    const auto pushes = expand_position(node);
    if (pushes_[node].first_choice == kUnknown) add_choices(node);
    return std::span(choices_).subspan(pushes_[node].first_choice, pushes.size());
  }

  [[nodiscard]] Point get_failure_position(Id node) const override {
    return get_center(board_.get_cell(node == 0 ? board_.player : pushes_[node].to));
  }

  /// Where each of the board's boxes is after these nodes.
  [[nodiscard]] std::vector<Square> trace_boxes(std::span<const Id> nodes) const {
    std::vector<Square> boxes = board_.boxes;
    for (const Id node : nodes.subspan(1)) *std::ranges::find(boxes, pushes_[node].from) = pushes_[node].to;
    return boxes;
  }

 private:
  static constexpr Id kUnknown = ~Id{0};
  struct PushNode {
    Square from = 0;
    Square to = 0;
    bool is_deadlock = false;
    int bound = 0;
    Id parent_position = 0;
    Id position = kUnknown;
    Id first_choice = kUnknown;
  };
  struct Position {
    Id first_push = kUnknown;
    Id push_count = 0;
  };

  Set subtract_boxes(std::span<const Square> boxes) const {
    Set free_squares = floor_;
    for (const Square box : boxes) free_squares.toggle(box);
    return free_squares;
  }

  /// The position of the boxes in `child_`.
  Id add_position(Square player) {
    const auto boxes = std::span(child_).first(board_.boxes.size());
    child_.back() = subtract_boxes(boxes).flood_from(player, board_.get_stride()).find_first();
    std::uint32_t hash = PositionTable::hash_player(child_.back());
    for (const Square box : boxes) hash ^= PositionTable::hash_box(box);
    const auto [id, is_new] = table_.insert(child_, hash);
    if (is_new) positions_.emplace_back();
    return id;
  }

  [[nodiscard]] std::span<const Square> get_boxes(Id position) const {
    return table_.get_position(position).first(board_.boxes.size());
  }

  Id resolve_position(Id node) {
    if (const PushNode push = pushes_[node]; push.position == kUnknown) {
      const std::span<const Square> boxes = get_boxes(push.parent_position);
      copy_with_moved_box(boxes, std::ranges::find(boxes, push.from) - boxes.begin(), push.to, child_);
      pushes_[node].position = add_position(push.from);
    }
    return pushes_[node].position;
  }

  void toggle_boxes(std::span<const Square> boxes) {
    for (const Square box : boxes) has_box_[box] ^= 1;
  }

  /// The pushes that can follow `node`, which must not be a deadlock.
  auto expand_position(Id node) {
    const Id id = resolve_position(node);
    Position& position = positions_[id];
    if (position.first_push == kUnknown) {
      position.first_push = static_cast<Id>(pushes_.size());
      add_pushes(id);
      position.push_count = static_cast<Id>(pushes_.size()) - position.first_push;
    }
    return std::views::iota(position.first_push, position.first_push + position.push_count);
  }

  void add_pushes(Id position) {
    const std::span<const Square> boxes = get_boxes(position);
    const Set region =
        subtract_boxes(boxes).flood_from(table_.get_position(position).back(), board_.get_stride());
    const int bound = matching_.assign_boxes(boxes);
    toggle_boxes(boxes);
    for (std::size_t index = 0; index < boxes.size(); ++index) {
      for (int direction = 0; direction < kDirectionCount; ++direction) {
        const Square from = boxes[index];
        const auto to = static_cast<Square>(from + board_.get_offset(direction));
        if (!region.contains(from - board_.get_offset(direction)) || board_.is_live[to] == 0 ||
            has_box_[to] != 0)
          continue;
        std::swap(has_box_[from], has_box_[to]);
        const bool is_frozen = board_.is_freeze_deadlock(has_box_, to);
        std::swap(has_box_[from], has_box_[to]);
        const int cost = matching_.compute_cost_after_move(index, to);
        const bool is_unmatched = cost >= Matching::kInfeasible;
        pushes_.push_back({from, to, is_frozen || is_unmatched, is_unmatched ? bound + 1 : cost, position});
      }
    }
    toggle_boxes(boxes);
  }

  /// The lowest bound within `depth` pushes, with a bonus for a win and a penalty for a dead end.
  int compute_foreseen_bound(Id node, int depth) {
    constexpr int kEndMargin = 5;
    const PushNode push = pushes_[node];
    if (push.bound == 0) return -kEndMargin;
    if (push.is_deadlock || depth == 0) return push.bound + (push.is_deadlock ? kEndMargin : 0);
    int lowest = push.bound + 2;
    for (const Id next : expand_position(node))
      lowest = std::min(lowest, compute_foreseen_bound(next, depth - 1));
    return lowest;
  }

  void add_choices(Id node) {
    constexpr float kWinCost = -20;
    const PushNode latest = pushes_[node];
    toggle_boxes(get_boxes(latest.position));
    board_.compute_walks(has_box_, latest.from, walks_);
    toggle_boxes(get_boxes(latest.position));
    pushes_[node].first_choice = static_cast<Id>(choices_.size());
    for (const Id next : expand_position(node)) {
      const PushNode push = pushes_[next];
      const std::uint16_t walk = walks_[(2 * push.from) - push.to];
      const float cost =
          (skill_.bound_cost * static_cast<float>(push.bound - latest.bound)) +
          (skill_.foreseen_cost *
           static_cast<float>(compute_foreseen_bound(next, skill_.look_ahead) - latest.bound)) +
          (skill_.walk_cost * std::log(1.0F + static_cast<float>(walk))) +
          (push.from != latest.to ? kBoxChangeCost : 0) + (push.is_deadlock ? skill_.deadlock_cost : 0);
      choices_.push_back({.node = next,
                          .position = resolve_position(next),
                          .weight = std::exp(-(push.bound == 0 ? kWinCost : std::min(cost, -2 * kWinCost))),
                          .estimate = static_cast<float>(push.bound),
                          .step_count = static_cast<std::uint16_t>(walk + 1),
                          .status = push.bound == 0    ? GameStatus::won
                                    : push.is_deadlock ? GameStatus::lost
                                                       : GameStatus::running});
    }
  }

  const Board& board_;
  PuzzleSkill skill_;
  Matching matching_;
  PositionTable table_;
  Set floor_;
  std::vector<std::uint8_t> has_box_;  ///< All 0 between calls.
  std::vector<Square> child_;
  std::vector<std::uint16_t> walks_;
  std::vector<Position> positions_;
  std::vector<PushNode> pushes_;
  std::vector<Choice> choices_;
};

class SokobanPlayer final : public SimulatedPlayer {
 public:
  SokobanPlayer(std::shared_ptr<const Board> board, std::span<const Action> solution)
      : board_(std::move(board)), solution_(solution) {}

  PlayerStats play_level(const PlayerOptions& options) override {
    if (solution_.empty()) return {.difficulty = 0, .attempts_to_win = 1};
    return dispatch_on_size(*board_, [&]<typename Set> {
      PushChoices<Set> graph(*board_, kPuzzleSkills.at(std::to_underlying(options.skill)));
      PlayerStats stats;
      stats.difficulty = compute_difficulty(play_runs(graph, options, stats));
      return stats;
    });
  }

  /// The assignments of boxes to goals among the solution and the wins of expert players.
  double count_routes() override {
    if (solution_.empty()) return 1;
    return dispatch_on_size(*board_, [&]<typename Set> {
      PushChoices<Set> graph(*board_, kPuzzleSkills.back());
      PlayerStats stats;
      std::set<std::vector<Square>> assignments;
      for (const RestartRun& run : play_runs(graph, {.run_count = 4 * kDefaultRunCount}, stats)) {
        if (!run.winning_nodes.empty()) assignments.insert(graph.trace_boxes(run.winning_nodes));
      }
      SokobanState state(board_, true);
      for (const Action action : solution_) state.apply_action(action);
      assignments.insert(state.get_boxes());
      return static_cast<double>(assignments.size());
    });
  }

 private:
  static constexpr int kDefaultRunCount = 12;

  template <typename Set>
  std::vector<RestartRun> play_runs(PushChoices<Set>& graph, const PlayerOptions& options,
                                    PlayerStats& stats) const {
    return play_with_restarts(graph, graph.follow_actions(solution_),
                              {.run_count = options.run_count.value_or(kDefaultRunCount),
                               .choice_limit = 1000,
                               .stall_limit = 20,
                               .undo_probability = 0.6},
                              options.seed, stats);
  }

  /// The share of people's plays that fail, by a logistic fit to Chu, Zheng and Fan (2025); see
  /// docs/difficulty.md.
  [[nodiscard]] double compute_difficulty(std::span<const RestartRun> runs) const {
    constexpr double kIntercept = -2.4;
    constexpr double kAttemptWeight = 0.23;
    constexpr double kWalkWeight = 0.7;
    constexpr double kMaxStepsPerPush = 10;
    const auto compute_log_ratio = [&](double step_count, double push_count) {
      return std::log(std::clamp(step_count / push_count, 1.0, kMaxStepsPerPush));
    };
    double log_attempts = 0;
    double log_ratio = 0;
    for (const RestartRun& run : runs) {
      log_attempts += std::log(run.attempt_count) / static_cast<double>(runs.size());
      log_ratio += compute_log_ratio(run.step_count, run.choice_count) / static_cast<double>(runs.size());
    }
    const auto push_count =
        std::ranges::count_if(solution_, [](Action action) { return action >= kPushFlag; });
    log_ratio = (log_ratio +
                 compute_log_ratio(static_cast<double>(solution_.size()), static_cast<double>(push_count))) /
                2;
    return 1 / (1 + std::exp(-(kIntercept + (kAttemptWeight * log_attempts) + (kWalkWeight * log_ratio))));
  }

  std::shared_ptr<const Board> board_;
  std::span<const Action> solution_;
};

}  // namespace

std::unique_ptr<SimulatedPlayer> create_sokoban_player(std::shared_ptr<const Board> board,
                                                       std::span<const Action> solution) {
  return std::make_unique<SokobanPlayer>(std::move(board), solution);
}

}  // namespace levelscope::sokoban
