// Turns searches on the grid into verdicts.
#include "games/grid/solver.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "games/grid/digging.hpp"
#include "games/grid/endpoints.hpp"
#include "games/grid/search_problem.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::grid_model {
namespace {

std::string format_cell(Cell cell) { return format_text("column {}, row {}", cell.column, cell.row); }

double compute_distance_between(Cell a, Cell b) { return std::hypot(a.column - b.column, a.row - b.row); }

SolveResult make_unsearched_result(Verdict verdict, const char* obstacle, std::string reason) {
  return {.verdict = verdict,
          .reason = std::move(reason),
          .playability = verdict == Verdict::unwinnable ? 0 : kMissing,
          .obstacle = obstacle};
}

/// Whether the relaxed approximation of the level could differ from the strict one.
bool has_uncertain_rules(const KindGrid& grid, const Game& game) {
  const Movement& movement = *game.movement;
  const Roles uncertain_roles = role::kBreakable | role::kHidden | (movement.enemies_help ? role::kEnemy : 0);
  const bool has_other_starts = movement.model == Movement::Model::platformer && movement.start.side;
  return movement.jump_height > 0 || movement.dash_length > 0 || has_other_starts ||
         std::ranges::any_of(movement.passages, &Passage::uncertain) ||
         std::ranges::any_of(grid.cells, [&](std::size_t kind) {
           return kind >= game.kinds.size() || movement.uncertain.has(kind) ||
                  (grid.roles[kind] & uncertain_roles) != 0;
         });
}

/// Solves one level.
class GridSearch {
 public:
  GridSearch(const KindGrid& grid, const Game& game, NodeCounter& nodes)
      : game_(game),
        movement_(*game.movement),
        nodes_(nodes),
        terrain_(grid, movement_),
        rules_(terrain_, Jumps::arcs) {}

  [[nodiscard]] SolveResult solve_level() const {
    using enum Verdict;
    if (!rules_.is_searchable())
      return make_unsearched_result(undecided, "budget", "the level is too large to search");
    const SearchProblem problem(rules_);
    if (problem.starts().empty() && !has_start(terrain_))
      return make_unsearched_result(undecided, "no start", describe_missing("start", movement_.start));
    SolveResult result;
    if (rules_.is_large()) {
      const MoveRules rules(terrain_, Jumps::arcs, {.prunes_loosely = true});
      result = solve_strictly(SearchProblem(rules));
      if (result.verdict != unwinnable || is_relaxation_unwinnable(movement_)) return result;
      result = solve_strictly(problem);
      if (result.verdict != unwinnable) return result;
    } else {
      result = solve_strictly(problem);
      if (result.verdict != unwinnable || !has_uncertain_rules(terrain_.grid(), game_) ||
          is_relaxation_unwinnable(movement_))
        return result;
    }
    if (result.stop && might_win_with_holes()) {
      MoveRules rules(terrain_, Jumps::arcs, {.allows_scripts = true});
      if (const SearchResult attempt = search_with_holes(rules, nodes_);
          attempt.end == SearchResult::End::won)
        return make_result(SearchProblem(rules), attempt);
    }
    result.verdict = undecided;
    result.reason += "; moves that the model lacks may win";
    return result;
  }

 private:
  [[nodiscard]] Cell get_cell(Node node) const { return terrain_.get_cell(node.cell_index); }

  [[nodiscard]] std::string describe_missing(std::string_view noun, const Endpoint& endpoint) const {
    if (!endpoint.cell) return format_text("the level has no {}", noun);
    return format_text("the {} at {} is outside the level of {} x {} cells", noun,
                       format_cell(*endpoint.cell), terrain_.grid().width, terrain_.grid().height);
  }

  /// `unwinnable` holds for the strict approximation only.
  [[nodiscard]] SolveResult solve_strictly(const SearchProblem& problem) const {
    using enum Verdict;
    if (problem.starts().empty())
      return make_unsearched_result(unwinnable, "no footing", "no room at the start");
    if (problem.has_objective()) return make_result(problem, search_problem(problem, nodes_));
    if (!movement_.goal.is_declared())
      return make_unsearched_result(undecided, "no goal", "the level has nothing to collect");
    if (!movement_.goal.cell && std::ranges::max(terrain_.grid().cells) >= game_.kinds.size())
      return make_unsearched_result(undecided, "no goal", "the level has no goal that the game knows");
    return make_unsearched_result(movement_.goal.cell ? undecided : unwinnable, "no goal",
                                  describe_missing("goal", movement_.goal));
  }

  [[nodiscard]] bool is_relaxation_unwinnable(const Movement& movement) const {
    const Terrain terrain(terrain_.grid(), movement, Approximation::relaxed);
    const MoveRules rules(terrain, Jumps::loose);
    const SearchProblem problem(rules);
    if (problem.starts().empty()) return true;
    if (!problem.has_objective())
      return !movement_.goal.is_farthest && solve_strictly(problem).verdict == Verdict::unwinnable;
    return prove_unwinnable(problem, nodes_);
  }

  [[nodiscard]] bool might_win_with_holes() const {
    if (movement_.hole_steps == 0) return false;
    Movement unaided = movement_;
    unaided.enemies_help = false;
    return !movement_.enemies_help || !is_relaxation_unwinnable(unaided);
  }

  [[nodiscard]] SolveResult make_result(const SearchProblem& problem, const SearchResult& attempt) const {
    SolveResult result;
    Inventory inventory(problem);
    for (std::size_t step = 0; step < attempt.route.size(); ++step) {
      result.trajectory.events.push_back(
          take_step(inventory, attempt.route[std::max(step, 1UZ) - 1], attempt.route[step]));
      result.trajectory.positions.push_back(get_center(get_cell(attempt.route[step])));
      if (step > 0)
        result.trajectory.actions.push_back(
            problem.rules().get_action(attempt.route[step - 1], attempt.route[step]));
    }
    result.step_count = static_cast<double>(result.trajectory.actions.size());
    if (attempt.end == SearchResult::End::won) {
      result.verdict = Verdict::won;
      // Single holes are searched only where trenches fail, though they could shorten a route.
      result.is_optimal = attempt.is_shortest && movement_.hole_steps == 0;
      result.reason = "won in " + format_count(attempt.route.size() - 1, "step");
      if (!result.is_optimal) result.reason += ", perhaps not the fewest";
      result.playability = 1;
      return result;
    }
    result.verdict =
        attempt.end == SearchResult::End::limit_reached ? Verdict::undecided : Verdict::unwinnable;
    std::tie(result.obstacle, result.reason) = explain_failure(problem, attempt);
    result.playability = compute_progress(problem, attempt);
    result.stop = result.trajectory.positions.back();
    return result;
  }

  /// Each item is an equal share of the way, and so is the goal, of which the distance closed counts.
  [[nodiscard]] double compute_progress(const SearchProblem& problem, const SearchResult& attempt) const {
    double shares = attempt.collected_count;
    if (attempt.collected_count == problem.required_count()) {
      const Cell goal = terrain_.get_cell(attempt.missed_index);
      const double initial_distance = compute_distance_between(get_cell(attempt.route.front()), goal);
      const double final_distance =
          std::max(compute_distance_between(get_cell(attempt.route.back()), goal), 1.0);
      if (final_distance < initial_distance) shares += 1 - final_distance / initial_distance;
    }
    return shares / (problem.required_count() + (problem.goals().empty() ? 0 : 1));
  }

  /// The obstacle and the reason.
  [[nodiscard]] std::pair<std::string, std::string> explain_failure(const SearchProblem& problem,
                                                                    const SearchResult& attempt) const {
    if (attempt.end == SearchResult::End::limit_reached) {
      return {"budget", "the search among the orders of items and doors reached its limit"};
    }
    const std::string stop = format_cell(get_cell(attempt.route.back()));
    const auto is_standable = [&](Node node) { return terrain_.is_standable(node.cell_index); };
    if (std::ranges::none_of(attempt.route, is_standable) && attempt.end != SearchResult::End::no_order) {
      return {"no footing", "no footing under the start at " + format_cell(get_cell(attempt.route.front()))};
    }
    const Cell missed = terrain_.get_cell(attempt.missed_index);
    const bool missed_goal = attempt.end == SearchResult::End::goal_out_of_reach ||
                             attempt.collected_count == problem.required_count();
    const std::string target =
        format_text("the {} at {}", missed_goal ? "goal" : game_.kinds[terrain_.get_kind(missed)].name,
                    format_cell(missed));
    if (attempt.end == SearchResult::End::no_order) {
      const bool consumes_keys = std::ranges::any_of(problem.waypoints(), &Waypoint::consumes_key);
      std::string cause = consumes_keys ? "too few keys" : "one-way moves";
      if (consumes_keys && !rules_.is_symmetric()) cause += " or one-way moves";
      return {consumes_keys ? "door" : "one way",
              format_text("{}: the best run misses {} and stops at {}", cause, target, stop)};
    }
    if (problem.has_doors() && is_behind_door(problem, attempt)) {
      return {"door", format_text("no key opens the way to {}; stopped at {}", target, stop)};
    }
    return {"out of reach", format_text("{} is out of reach; stopped at {}{}", target, stop,
                                        describe_missing_abilities(attempt))};
  }

  [[nodiscard]] std::string describe_missing_abilities(const SearchResult& attempt) const {
    std::vector<std::string> names;
    for (std::size_t bit = 0; bit < ability::kNames.size(); ++bit) {
      if (((movement_.get_abilities() & ~attempt.abilities) >> bit & 1) != 0)
        names.emplace_back(ability::kNames[bit]);
    }
    return names.empty() ? "" : "; no pick-up within reach gives " + join(names, " or ");
  }

  [[nodiscard]] bool is_behind_door(const SearchProblem& problem, const SearchResult& attempt) const {
    const auto is_missed = [&](int index) {
      return problem.waypoints()[index].cell_index == attempt.missed_index;
    };
    return Flood(rules_, nodes_).run(problem.starts(), attempt.abilities, [&](Node node) {
      const bool has_arrived = attempt.end == SearchResult::End::goal_out_of_reach
                                   ? problem.is_end(node.cell_index)
                                   : std::ranges::any_of(problem.list_contacts(node.cell_index), is_missed);
      return has_arrived ? Visit::finish : Visit::pass;
    });
  }

  const Game& game_;
  const Movement& movement_;
  NodeCounter& nodes_;
  Terrain terrain_;
  MoveRules rules_;
};

class GridSolver final : public Solver {
 public:
  GridSolver(const Game& game, std::optional<std::int64_t> max_nodes) : game_(game), max_nodes_(max_nodes) {}

  [[nodiscard]] SolveResult solve_level(const Level& level, const SolveRequest& /*request*/) const override {
    const KindGrid grid = make_kind_grid(level, game_);
    NodeCounter nodes(max_nodes_);
    SolveResult result;
    try {
      result = GridSearch(grid, game_, nodes).solve_level();
    } catch (const NodeCounter::LimitReached&) {
      result = {.reason = "the search reached its limit of " + format_count(nodes.get_count(), "node"),
                .obstacle = "budget"};
    }
    result.expanded_node_count = static_cast<double>(nodes.get_count());
    const bool is_top_down = game_.movement->model == Movement::Model::top_down;
    result.reason += is_top_down ? " (top-down grid model)" : " (platformer grid model)";
    return result;
  }

 private:
  const Game& game_;
  std::optional<std::int64_t> max_nodes_;
};

}  // namespace

std::unique_ptr<Solver> create_grid_solver(const Game& game, std::optional<std::int64_t> max_nodes) {
  return std::make_unique<GridSolver>(game, max_nodes);
}

}  // namespace levelscope::grid_model
