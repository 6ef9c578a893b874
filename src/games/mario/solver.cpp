// From runs and proofs to a verdict and its reason. Columns count from 0, as in the tables.
#include "games/mario/solver.hpp"

#include <algorithm>
#include <ranges>

#include "games/mario/level_rows.hpp"
#include "games/mario/planner/agents.hpp"
#include "games/mario/simulator/physics.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/mario/run.hpp"

namespace levelscope::mario {
namespace {

/// A run that lasts longer has too many alternatives to try them all.
constexpr int kFewTicks = 40;

/// The nearest point inside the level, so that it can be drawn and named as a cell.
Point clamp_to_level(const Level& level, Point point) {
  return {std::clamp(point.x, 0.0F, static_cast<float>(level.width) - 0.5F),
          std::clamp(point.y, 0.0F, static_cast<float>(level.height) - 0.5F)};
}

int to_level_column(int column, const TileMap& tile_map) {
  return std::max(column - tile_map.padding_width(), 0);
}

/// 1 for a win and less for anything else, even for dying on the finish line.
double get_progress(const Run& run) {
  if (run.status == Status::win) return 1;
  return std::isnan(run.completion) ? 0 : std::min(run.completion, std::nextafter(1.0F, 0.0F));
}

std::string format_reason(const Proof& proof, const TileMap& tile_map, Rules rules) {
  const int column = to_level_column(proof.last_standable_cell.column, tile_map);
  switch (proof.obstacle) {
    case Obstacle::no_standable_cell:
      return format_text("no footing at the start: the player falls out of the level from column {}", column);
    case Obstacle::wall:
      return format_text("no way past the wall at column {}",
                         to_level_column(proof.last_column + 1, tile_map));
    case Obstacle::enemy:
      return format_text("no run survives the enemies at the start, in column {}",
                         to_level_column(tile_map.start().column, tile_map));
    case Obstacle::time_limit:
      return format_text("the clock: no run of {} s gets past column {}, and the finish is at column {}",
                         rules.seconds, to_level_column(proof.last_column, tile_map),
                         to_level_column(tile_map.finish_column(), tile_map));
    default:
      return format_text("no jump or bounce crosses the gap after column {}", column);
  }
}

std::string format_reason(const Plan& planned, int column, Rules rules) {
  const std::string searched = format_count(static_cast<std::size_t>(planned.nodes), "node");
  if (planned.obstacle == Obstacle::time_limit) {
    return format_text(
        "the clock: the best run found in {} is too slow for {} s by column {}; try a longer --time-limit",
        searched, rules.seconds, column);
  }
  const std::string obstacle =
      planned.obstacle == Obstacle::node_limit ? "" : format_text("the {} at ", get_name(planned.obstacle));
  if (planned.is_exhausted) {
    return format_text("the search ran out of ways to try at {}column {}, which is no proof", obstacle,
                       column);
  }
  return format_text("the budget ended after {} at {}column {}; a larger --max-nodes may find a way",
                     searched, obstacle, column);
}

Obstacle find_final_obstacle(const Run& run, const TileMap& tile_map) {
  if (run.status == Status::timeout) return Obstacle::time_limit;
  if (run.status == Status::running) return Obstacle::wall;
  return run.path.back().y > get_cell_edge(tile_map.height()) ? Obstacle::gap : Obstacle::enemy;
}

std::string format_baumgarten_reason(Obstacle obstacle, int column) {
  const char* fate = obstacle == Obstacle::time_limit ? "ran out of time on the clock"
                     : obstacle == Obstacle::wall     ? "won only by the framework's rounding through a wall"
                     : obstacle == Obstacle::gap      ? "fell into a gap"
                                                      : "was killed by an enemy";
  return format_text("Baumgarten's agent {} at column {}; the planner may still win", fate, column);
}

/// The result as far as the runs show it: won, or undecided and still without a reason.
SolveResult make_result(Runs runs, const Level& level, const TileMap& tile_map, Rules rules) {
  std::ranges::stable_sort(runs, std::greater{}, get_progress);
  const Run& best = runs.front();
  SolveResult result{.time_limit = rules.seconds > 0 ? rules.seconds : kMissing};
  result.trajectory.actions.assign_range(best.buttons);
  for (const Position position : best.path)
    result.trajectory.positions.push_back(to_level_point(position, tile_map));
  result.trajectory.events = best.path_events;
  if (best.status == Status::win) {
    result.verdict = Verdict::won;
  } else {
    result.stop = clamp_to_level(level, result.trajectory.positions.back());
  }
  result.details = std::move(runs);
  result.playability = compute_mean_over_runs(result, get_progress);
  result.step_count =
      compute_mean_over_runs(result, [](const Run& run) -> double { return run.logged.steps; });
  return result;
}

void mark_unwinnable(SolveResult& result, const Proof& proof, const TileMap& tile_map, Rules rules) {
  result.verdict = Verdict::unwinnable;
  result.obstacle = get_name(proof.obstacle);
  result.reason = format_reason(proof, tile_map, rules);
  const int reached = static_cast<int>(result.stop->x);
  if (proof.obstacle != Obstacle::enemy &&
      reached < to_level_column(proof.last_standable_cell.column, tile_map)) {
    result.reason += format_text("; the best run found ends earlier, at column {}", reached);
  }
}

SolveResult solve_with_planner(const Level& level, const TileMap& tile_map, Rules rules,
                               const PlayOptions& options) {
  const Plan planned = plan(tile_map, rules, options.max_nodes);
  // The verdict rests on this replay from the start, not on the search's word.
  std::vector<Run> runs;
  runs.push_back(run_buttons(tile_map, rules, planned.buttons));
  SolveResult result = make_result(std::move(runs), level, tile_map, rules);
  result.expanded_node_count = static_cast<double>(planned.nodes);
  if (result.verdict == Verdict::won) return result;
  if (planned.proof) {
    mark_unwinnable(result, *planned.proof, tile_map, rules);
  } else {
    result.obstacle = get_name(planned.obstacle);
    result.reason = format_reason(planned, static_cast<int>(result.stop->x), rules);
  }
  return result;
}

SolveResult solve_with_baumgarten(const Level& level, const TileMap& tile_map, Rules rules,
                                  const PlayOptions& options, std::uint64_t seed) {
  std::vector<Run> runs;
  std::int64_t nodes = 0;
  const int run_count = options.get_integer("runs").value_or(1);
  Rules framework_rules = rules;
  framework_rules.has_framework_clips = true;
  for (int number = 0; number < run_count; ++number) {
    const BaumgartenRun played =
        play_baumgarten(tile_map, framework_rules, options.max_nodes.value_or(kBaumgartenNodesPerStep),
                        Random(seed, number).bits());
    runs.push_back(run_buttons(tile_map, framework_rules, played.buttons));
    if (runs.back().status == Status::win) {
      // A win must hold in the physics that `replay` runs.
      if (Run replayed = run_buttons(tile_map, rules, played.buttons); replayed.status != Status::win)
        runs.back() = std::move(replayed);
    }
    nodes += played.nodes;
  }
  SolveResult result = make_result(std::move(runs), level, tile_map, rules);
  result.expanded_node_count = static_cast<double>(nodes) / run_count;
  if (result.verdict == Verdict::won) return result;
  const Run& best = std::any_cast<const Runs&>(result.details).front();
  std::optional<Proof> proof = prove_unwinnable(tile_map, rules);
  if (!proof && best.ticks <= kFewTicks) proof = prove_by_exhaustion(tile_map, rules);
  if (proof) {
    mark_unwinnable(result, *proof, tile_map, rules);
  } else {
    const Obstacle obstacle = find_final_obstacle(best, tile_map);
    result.obstacle = get_name(obstacle);
    result.reason = format_baumgarten_reason(obstacle, static_cast<int>(result.stop->x));
  }
  return result;
}

/// What the simulator does from such a start says nothing about the level, unless it is a proof.
void apply_start_defect(SolveResult& result, const Defect& defect) {
  const std::string cause =
      format_text("the start at column {}, row {} is {}", defect.cell->column, defect.cell->row,
                  defect.name == kBlockedStart ? "inside a solid tile" : "at or past the finish");
  result.reason = result.verdict == Verdict::unwinnable ? format_text("{}; {}", cause, result.reason) : cause;
  if (result.verdict != Verdict::unwinnable) result.verdict = Verdict::undecided;
  result.obstacle = kBadStartObstacle;
  result.playability = 0;
  result.stop = get_center(*defect.cell);
  result.trajectory = {};
  result.step_count = kMissing;
}

class MarioSolver final : public Solver {
 public:
  MarioSolver(const Game& game, PlayOptions options) : game_(game), options_(std::move(options)) {}

  [[nodiscard]] SolveResult solve_level(const Level& level, const SolveRequest& request) const override {
    const LevelRows padded(level, game_, get_start_padding(options_));
    const TileMap tile_map = make_tile_map(padded, level);
    const Rules rules = make_rules(level, options_);
    SolveResult result = options_.get_choice("agent") == "baumgarten"
                             ? solve_with_baumgarten(level, tile_map, rules, options_, request.seed)
                             : solve_with_planner(level, tile_map, rules, options_);
    if (const std::optional<Defect> defect = find_start_defect(padded)) apply_start_defect(result, *defect);
    return result;
  }

 private:
  const Game& game_;
  PlayOptions options_;
};

}  // namespace

std::unique_ptr<Solver> create_mario_solver(const Game& game, const PlayOptions& options) {
  if (options.get_choice("agent") == "baumgarten" && options.get_integer("time_limit") == 0)
    fail("`time_limit=` must be greater than 0 for agent 'baumgarten', got 0");
  return std::make_unique<MarioSolver>(game, options);
}

}  // namespace levelscope::mario
