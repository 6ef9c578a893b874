// A simulated Mario player. It runs until it sees an obstacle, tries a repertoire of jumps from each tick of
// the approach, and aims at the jump and tick that are safest under its timing error. The chance of dying
// there is summed over that error exactly, and the run goes on from a sampled survival. So a few runs measure
// even a level that is rarely finished.

#include "games/mario/players/player.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "games/grid/model.hpp"
#include "games/mario/players/jump_trial.hpp"
#include "games/mario/simulator/physics.hpp"
#include "levelscope/core/random.hpp"

namespace levelscope::mario {
namespace {

struct MotorSkill {
  double timing_error;  ///< The scale of a Student's t with 3 degrees of freedom, in ticks.
  int reaction_ticks;   ///< The error is up to twice as large for a jump that comes sooner after a landing.
  double enemy_hazard;  ///< Of misjudging the motion of each enemy that the player passes.
};
constexpr std::array<MotorSkill, 3> kMotorSkills{{{2.2, 12, 0.05}, {1.3, 8, 0.02}, {0.7, 5, 0.005}}};

constexpr int kLookAheadTicks = kTrialTickCount - 2;
constexpr std::array<Buttons, 1> kRunning{kRight | kSpeed};
constexpr std::array<Buttons, 1> kCoasting{0};

/// Holds jump for `jump_ticks`; runs until tick `run_until`, and then holds `later`.
constexpr std::array<Buttons, 16> make_flight(int jump_ticks, int run_until = 16, Buttons later = 0) {
  std::array<Buttons, 16> buttons{};
  for (int tick = 0; tick < std::ssize(buttons); ++tick) {
    const Buttons steering = tick < run_until ? kRunning[0] : later;
    buttons[tick] = steering | (tick < jump_ticks ? kJump : 0);
  }
  return buttons;
}
constexpr std::array kPlainFlights{make_flight(8), make_flight(3)};
constexpr std::array kSteeredFlights{make_flight(8, 8), make_flight(8, 11, kLeft | kSpeed),
                                     make_flight(8, 5, kLeft), make_flight(5, 6, kLeft), make_flight(8, 5)};

/// Runs left for `back_ticks`, and then stops as quickly as possible.
std::vector<Buttons> make_stop(float vx, int back_ticks = 0) {
  std::vector<Buttons> buttons;
  while (buttons.empty() || buttons.back() != 0) {
    buttons.push_back(std::ssize(buttons) < back_ticks ? kLeft | kSpeed : get_braking_buttons(vx));
    vx = (vx + ((buttons.back() & kLeft) != 0 ? -kRunAcceleration : kRunAcceleration)) * kHorizontalDrag;
  }
  return buttons;
}

/// The probability of each tick of a trial. Errors beyond it count as its first or last tick.
using TickProbabilities = std::array<double, kTrialTickCount>;

TickProbabilities compute_tick_probabilities(int aimed_tick, double scale) {
  TickProbabilities probabilities{};
  double total = 0;
  for (int error = -2 * kTrialTickCount; error <= 2 * kTrialTickCount; ++error) {
    const double base = 1 + (error * error / (3 * scale * scale));
    probabilities[std::clamp(aimed_tick + error, 0, kTrialTickCount - 1)] += 1 / (base * base);
    total += 1 / (base * base);
  }
  for (double& probability : probabilities) probability /= total;
  return probabilities;
}

/// What the runs of one level share.
struct Course {
  Course(const TileMap& map, std::span<const Action> solution, MotorSkill motor_skill)
      : tile_map(map),
        heuristic(map, map.finish_column(), {.elsewhere = 30}, nullptr, {}),
        skill(motor_skill) {
    World world(map, {});
    for (const Action action : solution) {
      if (!world.paused()) solution_buttons.push_back(static_cast<Buttons>(action));
      world.step(static_cast<Buttons>(action));
    }
    for (int rest = 0; rest <= skill.reaction_ticks; ++rest) {
      for (int tick = 0; tick < kTrialTickCount; ++tick) {
        const double haste = std::max(1 - (static_cast<double>(rest + tick) / skill.reaction_ticks), 0.0);
        timings.push_back(compute_tick_probabilities(tick, motor_skill.timing_error * (1 + haste)));
      }
    }
  }

  /// For a player who has been on the ground for `rest_ticks` at the start of the trial.
  [[nodiscard]] const TickProbabilities& get_timing(int rest_ticks, int aimed_tick) const {
    return timings[(std::min(rest_ticks, skill.reaction_ticks) * kTrialTickCount) + aimed_tick];
  }

  const TileMap& tile_map;
  DistanceHeuristic heuristic;
  MotorSkill skill;
  std::vector<Buttons> solution_buttons;  ///< Without those of pauses.
  std::vector<TickProbabilities> timings;
};

/// A jump and the tick that the player aims at.
struct JumpPlan {
  double cost = INFINITY;
  bool is_standing = false;
  ButtonSequence flight;
  int tick = 0;
  JumpOutcomes outcomes;
  int margin = 0;  ///< Of the best approach, with any of its flights.
};

struct SpannedJump {
  PlayerStats::Jump jump;
  float landing_x = 0;  ///< In cells.
};

/// A tight jump of one run says nothing of the level if another run crosses the same columns with ease. So
/// each jump gets the margin of the tightest column that it crosses, by the run that has most room there.
void widen_margins(std::vector<std::vector<SpannedJump>>& runs, int width) {
  const auto get_columns = [&](auto& margins, const SpannedJump& each) {
    const auto [left, right] = std::minmax({std::clamp(static_cast<int>(each.jump.position.x), 0, width - 1),
                                            std::clamp(static_cast<int>(each.landing_x), 0, width - 1)});
    return std::span(margins).subspan(left, right - left + 1);
  };
  std::vector<int> best_margins(width);
  for (const std::vector<SpannedJump>& jumps : runs) {
    std::vector<int> margins(width, kLookAheadTicks);
    for (const SpannedJump& each : jumps) {
      for (int& margin : get_columns(margins, each)) margin = std::min(margin, each.jump.margin);
    }
    std::ranges::transform(best_margins, margins, best_margins.begin(), std::ranges::max);
  }
  for (SpannedJump& each : runs | std::views::join)
    each.jump.margin = std::ranges::min(get_columns(best_margins, each));
}

class PlayerRun {
 public:
  PlayerRun(const Course& course, Random random)
      : course_(course),
        random_(random),
        world_(course.tile_map, {}),
        probe_(world_),
        route_(world_),
        trial_(world_, course.heuristic) {}

  /// Adds to `failures`.
  void play_level(std::vector<PlayerStats::Failure>& failures) {
    constexpr int kMaxStallCount = 40;
    failures_ = &failures;
    if (!world_.player().grounded) run_until_grounded(world_, kCoasting);
    for (int stall_count = 0; world_.status() != Status::win;) {
      if (world_.running() && trial_.compute_ticks_to_go(world_) < least_to_go_ - kMinProgress) {
        least_to_go_ = trial_.compute_ticks_to_go(world_);
        stall_count = 0;
        if (least_to_go_ < wait_to_go_ - kLookAheadTicks / 4.0F) wait_count_ = 0;
      }
      const Player before = world_.player();
      bodies_before_.assign_range(world_.bodies());
      if (!world_.running() || ++stall_count > kMaxStallCount || !(run_on() || pass_obstacle()))
        follow_solution();
      add_enemy_hazards(before);
    }
  }

  double hazard = 0;  ///< Minus the logarithm of the probability of finishing.
  std::vector<SpannedJump> jumps;

 private:
  static constexpr float kMinProgress = 0.3F;  // In ticks at top speed.

  /// For each enemy that was ahead, near the player's height, and that the player has now passed or killed.
  void add_enemy_hazards(const Player& before) {
    constexpr float kMaxHeightDifference = 3 * kCell;
    for (const Body& body : bodies_before_) {
      if (!is_enemy(body.kind) || std::abs(body.y - before.y) > kMaxHeightDifference || body.x < before.x ||
          body.x > world_.player().x + kCell)
        continue;
      if (body.source != Body::kNoSource && !passed_sources_.insert(body.source).second) continue;
      hazard += course_.skill.enemy_hazard;
      failures_->push_back(
          {to_level_point({body.x, body.y - (kCell / 2.0F)}, course_.tile_map), course_.skill.enemy_hazard});
    }
  }

  /// Runs a few ticks if nothing in the look-ahead stops the player or leads away from the finish.
  bool run_on() {
    constexpr int kStrideTicks = 3;
    constexpr float kMinEfficiency = 0.6F;
    probe_ = world_;
    for (int tick = 0; tick < kLookAheadTicks && probe_.running(); ++tick) {
      run_tick(probe_, kRunning[0]);
      if (probe_.running() && probe_.player().vx == 0 && world_.player().vx >= 0) return false;
    }
    if (!probe_.player().grounded) run_until_grounded(probe_, kRunning);
    const float run_ticks = (probe_.player().x - world_.player().x) / kTopSpeed;
    if (probe_.status() == Status::lose || probe_.player().mode < world_.player().mode ||
        trial_.compute_ticks_to_go(world_) - trial_.compute_ticks_to_go(probe_) <=
            kMinEfficiency * std::abs(run_ticks)) {
      return false;
    }
    for (int tick = 0; tick < kStrideTicks; ++tick) {
      run_until_grounded(world_, kRunning);
      rest_ticks_ = world_.player().was_grounded ? rest_ticks_ + 1 : 0;
      if (rest_ticks_ == 0) break;
    }
    return true;
  }

  /// Improves `best` by the flights of the trial's approach.
  void plan_jumps(JumpPlan& best, bool is_standing, std::span<const ButtonSequence> flights, float target,
                  std::array<bool, kTrialTickCount>& can_pass) {
    constexpr std::array kOutcomeCosts{0.0, 0.25, 0.15, 1.0};
    constexpr double kChoiceNoise = 0.005;
    for (const ButtonSequence flight : flights) {
      const JumpOutcomes outcomes = trial_.try_jumps(flight, target);
      const double noise = kChoiceNoise * random_.uniform();
      for (int aimed = 0; aimed < kTrialTickCount; ++aimed) {
        if (!outcomes[aimed].is_past_obstacle()) continue;
        can_pass[aimed] = true;
        double cost = noise;
        for (int tick = 0; tick < kTrialTickCount; ++tick)
          cost += course_.get_timing(is_standing ? kLookAheadTicks : rest_ticks_, aimed)[tick] *
                  kOutcomeCosts[std::to_underlying(outcomes[tick].kind)];
        if (cost < best.cost) best = {cost, is_standing, flight, aimed, outcomes, best.margin};
      }
    }
    // A window that is still open at the end of the approach is that of a player who stands and can wait.
    int window = 0;
    for (const bool passes : can_pass) best.margin = std::max(best.margin, window = passes ? window + 1 : 0);
    const Player& last = trial_.get_start(kTrialTickCount - 1).player();
    if (can_pass.back() && last.grounded && last.vx == 0) best.margin = kLookAheadTicks;
  }

  /// Stands for a moment, or backs up for a run-up. Returns false if neither is safe, or both were tried
  /// often.
  bool wait() {
    constexpr int kMaxWaitCount = 6;
    constexpr std::array kBackTicks{0, 6, 0, 12};
    for (int index = wait_count_; index < kMaxWaitCount; ++index) {
      if (kBackTicks[index % kBackTicks.size()] == 0 && world_.bodies().empty() && world_.player().vx == 0)
        continue;
      trial_.set_approach(world_, make_stop(world_.player().vx, kBackTicks[index % kBackTicks.size()]));
      const World& waited = trial_.get_start(kTrialTickCount - 1);
      if (!waited.running() || !waited.player().grounded || waited.player().y != world_.player().y) continue;
      world_ = waited;
      rest_ticks_ += kTrialTickCount;
      if (std::exchange(wait_count_, index + 1) == 0) wait_to_go_ = least_to_go_;
      return true;
    }
    return false;
  }

  /// Jumps or waits. Returns false if the repertoire offers nothing.
  bool pass_obstacle() {
    constexpr double kEasyCost = 0.06;
    constexpr double kWaitCost = 0.2;
    static const std::vector<ButtonSequence> kPlain(kPlainFlights.begin(), kPlainFlights.end());
    static const std::vector<ButtonSequence> kSteered(kSteeredFlights.begin(), kSteeredFlights.end());
    JumpPlan plan;
    const float target = trial_.set_approach(world_, kRunning) - kMinProgress;
    for (const bool is_standing : {false, true}) {
      if (is_standing && (plan.cost <= kEasyCost || !trial_.set_standing_approach(world_))) break;
      std::array<bool, kTrialTickCount> can_pass{};
      plan_jumps(plan, is_standing, kPlain, target, can_pass);
      if (plan.cost > kEasyCost) plan_jumps(plan, is_standing, kSteered, target, can_pass);
    }
    if (plan.cost > kWaitCost && wait()) return true;
    if (std::isinf(plan.cost)) return false;
    if (plan.is_standing) {
      trial_.set_standing_approach(world_);
    } else {
      trial_.set_approach(world_, kRunning);
    }
    trial_.run_jump(execute_plan(plan), plan.flight, world_);
    rest_ticks_ = 0;
    return true;
  }

  /// Records the plan's risk, and returns a sampled tick from which the player survives.
  int execute_plan(const JumpPlan& plan) {
    const TickProbabilities& timing =
        course_.get_timing(plan.is_standing ? kLookAheadTicks : rest_ticks_, plan.tick);
    double survival = 0;
    int sampled_tick = plan.tick;
    for (int tick = 0; tick < kTrialTickCount; ++tick) {
      if (plan.outcomes[tick].kind == JumpOutcome::Kind::death) {
        failures_->push_back({to_level_point(plan.outcomes[tick].end, course_.tile_map), timing[tick]});
      } else if (survival += timing[tick]; random_.chance(timing[tick] / survival)) {
        sampled_tick = tick;
      }
    }
    constexpr double kRoundingError = 1e-12;
    if (survival < 1 - kRoundingError) hazard -= std::log(survival);
    jumps.push_back({{get_position(trial_.get_start(plan.tick)), std::min(plan.margin, kLookAheadTicks)},
                     to_level_point(plan.outcomes[plan.tick].end, course_.tile_map).x});
    return sampled_tick;
  }

  /// Moves to the solution's first landing beyond all that the run has reached, at the risk of the jump that
  /// leads there.
  void follow_solution() {
    constexpr double kStuckHazard = 0.3;
    constexpr std::size_t kLeadTicks = kTrialTickCount / 2;
    const std::span<const Buttons> buttons = course_.solution_buttons;
    hazard += kStuckHazard;
    failures_->push_back({get_position(world_), kStuckHazard});
    World landing = route_;
    std::size_t landing_tick = route_tick_;
    std::size_t take_off_tick = route_tick_;
    while (route_.running() &&
           (!route_.player().grounded || trial_.compute_ticks_to_go(route_) >= least_to_go_ - kMinProgress)) {
      if (route_.player().grounded && !route_.player().was_grounded) {
        landing = route_;
        landing_tick = route_tick_;
      }
      if (route_.player().grounded) take_off_tick = route_tick_;
      run_tick(route_, buttons[route_tick_++]);
    }
    if (route_tick_ > take_off_tick + 1 && (buttons[take_off_tick] & kJump) != 0) {
      for (rest_ticks_ = 0; landing_tick + kLeadTicks < take_off_tick; ++rest_ticks_)
        run_tick(landing, buttons[landing_tick++]);
      const ButtonSequence approach = buttons.subspan(landing_tick, take_off_tick + 1 - landing_tick);
      const ButtonSequence flight = buttons.subspan(take_off_tick, route_tick_ - take_off_tick);
      trial_.set_approach(landing, approach);
      JumpPlan plan;
      std::array<bool, kTrialTickCount> can_pass{};
      plan_jumps(plan, false, {&flight, 1}, least_to_go_ - kMinProgress, can_pass);
      if (!std::isinf(plan.cost)) execute_plan(plan);
    }
    world_ = route_;
    rest_ticks_ = 0;
  }

  [[nodiscard]] Point get_position(const World& world) const {
    return to_level_point(get_player_center(world.player()), course_.tile_map);
  }

  const Course& course_;
  Random random_;
  World world_;
  World probe_;
  World route_;  ///< The solution, up to `route_tick_`.
  std::size_t route_tick_ = 0;
  JumpTrial trial_;
  std::vector<PlayerStats::Failure>* failures_ = nullptr;
  std::vector<Body> bodies_before_;
  std::set<std::int32_t> passed_sources_;
  float least_to_go_ = INFINITY;
  int rest_ticks_ = kLookAheadTicks;
  int wait_count_ = 0;
  float wait_to_go_ = 0;  ///< Where the waits began.
};

class MarioPlayer final : public SimulatedPlayer {
 public:
  MarioPlayer(const Level& level, const Game& game, const PlayOptions& options,
              std::span<const Action> solution)
      : level_(level), game_(game), options_(options), solution_(solution) {}

  PlayerStats play_level(const PlayerOptions& options) override {
    constexpr int kDefaultRunCount = 6;
    constexpr double kHazardAtHalf = 2;
    constexpr double kMaxLogAttempts = 30;
    const TileMap tile_map = make_tile_map(level_, game_, get_start_padding(options_));
    const Course course(tile_map, solution_, kMotorSkills.at(std::to_underlying(options.skill)));
    const int run_count = options.run_count.value_or(kDefaultRunCount);
    PlayerStats stats{.min_timing_margin = kLookAheadTicks};
    Numbers hazards;
    std::vector<std::vector<SpannedJump>> jumps;
    for (int index = 0; index < run_count; ++index) {
      PlayerRun run(course, Random(options.seed, index));
      run.play_level(stats.failures);
      hazards.push_back(run.hazard);
      jumps.push_back(std::move(run.jumps));
    }
    widen_margins(jumps, level_.width);
    for (const SpannedJump& each : jumps[std::ranges::min_element(hazards) - hazards.begin()]) {
      stats.jumps.push_back(each.jump);
      stats.min_timing_margin = std::min<double>(stats.min_timing_margin, each.jump.margin);
    }
    const double hazard = std::ranges::fold_left(hazards, 0.0, std::plus()) / run_count;
    stats.difficulty = hazard / (hazard + kHazardAtHalf);
    stats.attempts_to_win = std::exp(std::min(hazard, kMaxLogAttempts));
    return stats;
  }

  /// On the coarse model of the game file's [movement] table.
  double count_routes() override {
    if (!game_.movement) return kMissing;
    Game grid_game = game_;
    grid_game.simulator_table = nullptr;
    std::vector<std::unique_ptr<State>> starts =
        grid_model::get_model().create_initial_states(level_, grid_game, {});
    return starts.empty() ? kMissing : count_state_routes(std::move(starts.front()), level_, game_);
  }

 private:
  const Level& level_;
  const Game& game_;
  const PlayOptions& options_;
  std::span<const Action> solution_;
};

}  // namespace

std::unique_ptr<SimulatedPlayer> create_mario_player(const Level& level, const Game& game,
                                                     const PlayOptions& options,
                                                     std::span<const Action> solution) {
  return std::make_unique<MarioPlayer>(level, game, options, solution);
}

}  // namespace levelscope::mario
