// The metrics that follow from a game file's [movement].
#include <array>
#include <bit>

#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"
#include "levelscope/games/grid/connectivity.hpp"
#include "metrics/suites.hpp"

namespace levelscope {
namespace {

struct CachedConnectivity : ConnectivityStats {
  explicit CachedConnectivity(MetricContext& metric_context)
      : ConnectivityStats(compute_connectivity(metric_context.grid(), metric_context.game())) {}
};

bool has_moving_player(const Game& game) { return game.movement && game.movement->start.is_declared(); }
/// Beside another simulator, [movement] is an approximation that serves `reachable_share` alone.
bool uses_grid_model(const Game& game) { return game.movement && game.simulator_type == "grid"; }

double get_path_length(MetricContext& metric_context) {
  const SolveResult& outcome = metric_context.get_solve_result();
  return outcome.verdict == Verdict::won ? outcome.step_count : kMissing;
}

auto make_connectivity_getter(double ConnectivityStats::* count) {
  return [count](MetricContext& metric_context) {
    return metric_context.get_cached<CachedConnectivity>().*count;
  };
}

std::function<double(MetricContext&)> divide_by_standable_count(std::function<double(MetricContext&)> count) {
  return [count = std::move(count)](MetricContext& metric_context) {
    const double standable_count = metric_context.get_cached<CachedConnectivity>().standable_count;
    return standable_count > 0 ? count(metric_context) / standable_count : kMissing;
  };
}

/// The level's verdict with each subset of the game's abilities, solved on first use.
class AbilityVerdicts {
 public:
  explicit AbilityVerdicts(MetricContext& metric_context)
      : metric_context_(metric_context), declared_(metric_context.game().movement->get_abilities()) {
    verdicts_[declared_] = metric_context.get_solve_result().verdict;
  }

  /// 1 if the level is won and cannot be without `ability`; 0 if it is won without.
  [[nodiscard]] double get_need(Abilities ability) const {
    if (get_verdict(declared_) != Verdict::won) return kMissing;
    const Verdict verdict = get_verdict(declared_ & ~ability);
    return verdict == Verdict::undecided ? kMissing : verdict == Verdict::unwinnable;
  }

  /// The size of the smallest subset that wins, if all smaller ones are proved to lose.
  [[nodiscard]] double get_min_count() const {
    if (get_verdict(declared_) != Verdict::won) return kMissing;
    // Downwards, since the proof for a subset covers all of its own subsets.
    for (int count = std::popcount(declared_); count > 0; --count) {
      bool is_won = false;
      bool is_undecided = false;
      for (Abilities subset = 0; subset < declared_ && !is_won; ++subset) {
        if ((subset & ~declared_) != 0 || std::popcount(subset) != count - 1) continue;
        is_won = get_verdict(subset) == Verdict::won;
        is_undecided |= get_verdict(subset) == Verdict::undecided;
      }
      if (!is_won) return is_undecided ? kMissing : count;
    }
    return 0;
  }

 private:
  [[nodiscard]] Verdict get_verdict(Abilities subset) const {
    for (Abilities superset = subset; superset <= ability::kAll && !verdicts_[subset]; ++superset) {
      if ((subset & ~superset) == 0 && verdicts_[superset] == Verdict::unwinnable) return Verdict::unwinnable;
    }
    if (!verdicts_[subset]) {
      Game game = metric_context_.game();
      game.movement = std::make_shared<const Movement>(game.movement->copy_without(declared_ & ~subset));
      verdicts_[subset] = play(metric_context_.level(), game, metric_context_.get_play_options()).verdict;
    }
    return *verdicts_[subset];
  }

  MetricContext& metric_context_;
  Abilities declared_;
  mutable std::array<std::optional<Verdict>, ability::kAll + 1> verdicts_;
};

Requirements require_abilities(Abilities abilities, std::string description) {
  return {.test =
              [abilities](const Game& game) {
                return is_played_on_grid(game) && (game.movement->get_abilities() & abilities) != 0;
              },
          .description = std::move(description),
          .test_model = require_simulator("grid").test_model};
}

std::vector<Metric> list_ability_metrics() {
  std::vector<Metric> metrics;
  for (std::size_t bit = 0; bit < ability::kNames.size(); ++bit) {
    const std::string_view name = ability::kNames[bit];
    const Abilities ability = 1U << bit;
    metrics.push_back(
        {.name = format_text("needs_{}", name),
         .meaning = format_text(
             "1 if the level is won and is unwinnable without `{}`, 0 if it is won without.", name),
         .unit = "0 or 1",
         .direction = "the ability is needed",
         .category = MetricCategory::agent,
         .requirements = require_abilities(ability, format_text("movement with the ability {}", name)),
         .max = 1,
         .compute = [ability](MetricContext& metric_context) {
           return metric_context.get_cached<AbilityVerdicts>().get_need(ability);
         }});
  }
  metrics.push_back(
      {.name = "abilities_needed",
       .meaning = "The fewest of air jumps, dash and wall jump with which the level is won.",
       .unit = "count",
       .direction = "more abilities are needed",
       .category = MetricCategory::agent,
       .requirements = require_abilities(ability::kAll, "movement with air jumps, a dash or wall jumps"),
       .max = ability::kNames.size(),
       .compute = [](MetricContext& metric_context) {
         return metric_context.get_cached<AbilityVerdicts>().get_min_count();
       }});
  return metrics;
}

}  // namespace

std::vector<Metric> list_movement_metrics() {
  const Requirements on_grid{.test = uses_grid_model, .description = "movement on the grid"};
  const Requirements played{.test = is_played_on_grid, .description = "movement on the grid, with a start"};
  std::vector<Metric> metrics = {
      {.name = "reachable_share",
       .meaning = "Open cells that the player can touch, walking and jumping on the grid. Hidden blocks are "
                  "no steps.",
       .unit = "share of open cells",
       .direction = "more of the level is in play",
       .source = "Schaa and Barriga 2024",
       .requirements = {.test = has_moving_player, .description = "declared movement, with a start"},
       .max = 1,
       .compute =
           [](MetricContext& metric_context) {
             return compute_reachable_share(metric_context.grid(), metric_context.game());
           }},
      {.name = "path_length",
       .meaning =
           "The steps of the win: the shortest, unless there are many items and doors to put in order.",
       .unit = "steps",
       .direction = "a longer way",
       .category = MetricCategory::agent,
       .requirements = played,
       .compute = get_path_length},
      {.name = "path_rate",
       .meaning = "The steps of the win, divided by the cells that a player can stay in.",
       .unit = "per footing",
       .direction = "more of the level lies on the way",
       .category = MetricCategory::agent,
       .requirements = played,
       .compute = divide_by_standable_count(get_path_length)},
      {.name = "longest_shortest_path",
       .meaning = "The most steps that the shortest way between two cells takes, all doors being open.",
       .unit = "steps",
       .direction = "more drawn out",
       .requirements = on_grid,
       .compute =
           [](MetricContext& metric_context) {
             return compute_longest_shortest_path(metric_context.grid(), metric_context.game());
           }},
      {.name = "regions",
       .meaning = "Areas within which the player can go to and fro, all doors being open.",
       .unit = "count",
       .direction = "more cut up",
       .requirements = on_grid,
       .compute = make_connectivity_getter(&ConnectivityStats::regions)},
      {.name = "largest_region_share",
       .meaning = "The largest region's part of the cells that a player can stay in.",
       .unit = "share of footings",
       .direction = "more in one piece",
       .requirements = on_grid,
       .max = 1,
       .compute = divide_by_standable_count(make_connectivity_getter(&ConnectivityStats::largest_region))},
      {.name = "dead_ends",
       .meaning = "Cells with one way out; in a platformer, regions that trap the player.",
       .unit = "count",
       .direction = "more wrong turns",
       .requirements = on_grid,
       .compute = make_connectivity_getter(&ConnectivityStats::dead_ends)},
      {.name = "dead_end_rate",
       .meaning = "Dead ends, divided by the cells that a player can stay in.",
       .unit = "per footing",
       .direction = "more wrong turns",
       .requirements = on_grid,
       .max = 1,
       .compute = divide_by_standable_count(make_connectivity_getter(&ConnectivityStats::dead_ends))},
      {.name = "unreachable_items",
       .meaning = "Rewards, keys and things to collect that the player cannot touch.",
       .unit = "count",
       .direction = "more is out of reach",
       .requirements = played,
       .compute = make_connectivity_getter(&ConnectivityStats::unreachable_items)},
  };
  metrics.append_range(list_ability_metrics());
  for (Metric& metric : metrics) metric.suite = "movement";
  return metrics;
}

}  // namespace levelscope
