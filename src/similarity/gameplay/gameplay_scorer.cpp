#include <algorithm>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"
#include "levelscope/games/play.hpp"
#include "levelscope/similarity/gameplay.hpp"
#include "similarity/gameplay/route_profile.hpp"

namespace levelscope {
namespace {

class GameplayScorer final : public Scorer {
 public:
  GameplayScorer(PlayOptions options, ResultLookup find_result)
      : options_(std::move(options)), find_result_(std::move(find_result)) {}

  void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const override {
    auto value = out.begin();
    for (const std::uint32_t a : rows) {
      for (const std::uint32_t b : columns)
        *value++ = std::exp(-compute_route_distance(profiles_[a], profiles_[b]));
    }
  }

 private:
  void add_features(std::span<const LevelRef> levels, const Context& context) override {
    std::vector<GamePtr> games;
    for (const LevelRef& level : levels) {
      if (!std::ranges::contains(games, level.set->game)) games.push_back(level.set->game);
    }
    for (const GamePtr& game : games) get_game_model(*game, options_);
    // A run that brings results has validated the options against all of its games.
    if (!find_result_ && size() == 0) validate_play_options(options_, games);

    profiles_.resize(size() + levels.size());
    const auto add_level = [&](std::size_t index) {
      const LevelRef& level = levels[index];
      const CachedResult* result = find_result_ ? find_result_(*level.level) : nullptr;
      // CachedResult rounds positions, so a new result also goes through it.
      profiles_[size() + index] =
          result != nullptr ? make_profile(level, *result)
                            : make_profile(level, CachedResult(play(*level.level, level.game(), options_,
                                                                    {context.seed, level.set->name})));
    };
    parallel_for(context, levels.size(), add_level, "Playing");
  }

  static RouteProfile make_profile(const LevelRef& level, const CachedResult& result) {
    const Trajectory trajectory = result.unpack_trajectory();
    const bool is_won = result.verdict == Verdict::won;
    if (is_won && trajectory.positions.empty()) {
      fail(
          "{}: the similarity `gameplay` compares routes, but this win has no positions; report them from "
          "your "
          "solver or simulator, or use another similarity",
          level.full_name());
    }
    const auto& movement = level.game().movement;
    return make_route_profile(trajectory, is_won,
                              movement && movement->wraps_horizontally ? level.level->width : 0);
  }

  PlayOptions options_;
  ResultLookup find_result_;
  std::vector<RouteProfile> profiles_;
};

}  // namespace

std::unique_ptr<Scorer> make_gameplay_scorer(PlayOptions options, ResultLookup find_result) {
  return std::make_unique<GameplayScorer>(std::move(options), std::move(find_result));
}

bool is_gameplay(const SimilarityOptions& metric) { return to_lower_case(trim(metric.metric)) == "gameplay"; }

void attach_play_options(std::span<SimilarityOptions> metrics, const PlayOptions& options) {
  if (options.skill || options.player_count)
    fail("no similarity uses simulated players; leave out `skill=` and `players=`");
  const bool has_value =
      options.max_nodes || !options.parameters.empty() || options.external_model || options.solver_timeout;
  if (has_value && std::ranges::none_of(metrics, is_gameplay))
    fail("only the similarity gameplay solves levels; choose it, or leave out the solver's options");
  for (SimilarityOptions& metric : metrics) {
    if (is_gameplay(metric)) metric.scorer = [options] { return make_gameplay_scorer(options); };
  }
}

}  // namespace levelscope
