#include "boundary.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/metrics/measure.hpp"
#include "levelscope/similarity/recent.hpp"
#include "levelscope/similarity/similar.hpp"

struct LevelscopeHistory {
  levelscope::GamePtr game;
  levelscope::RecentLevels levels;
};

namespace levelscope::c {
namespace {

static_assert(static_cast<int>(Verdict::won) == LEVELSCOPE_WON &&
              static_cast<int>(Verdict::unwinnable) == LEVELSCOPE_UNWINNABLE &&
              static_cast<int>(Verdict::undecided) == LEVELSCOPE_UNDECIDED);

PlayOptions convert_play_options(const LevelscopePlayOptions* given, const LevelscopeLevel& level) {
  PlayOptions options{.external_model = level.simulator};
  if (given != nullptr && given->time_limit != 0)
    options.parameters["time_limit"] = std::to_string(given->time_limit);
  if (given != nullptr && given->max_nodes != 0) options.max_nodes = given->max_nodes;
  validate_play_options(options, {level.game});
  return options;
}

SimilarityOptions similarity_options(const char* metric) {
  return metric != nullptr ? SimilarityOptions{.metric = metric} : SimilarityOptions{};
}

/// The caller finds values by position, so names may not stand for suites, and may not repeat.
std::vector<Metric> list_named_metrics(std::string_view list, const GamePtr& game, const PlayOptions& options,
                                       int count) {
  std::vector<std::string> names;
  for (const std::string_view name : split(list, ',')) names.push_back(to_lower_case(trim(name)));
  if (std::ssize(names) != count)
    fail("metrics has {}, but count is {}", format_count(names.size(), "name"), count);
  std::vector<Metric> metrics = select_metrics(names, {game}, options);
  if (!std::ranges::equal(metrics, names, {},
                          [](const Metric& metric) { return to_lower_case(metric.name); })) {
    fail("metrics holds a suite or a repeat; name each metric once");
  }
  return metrics;
}

/// The level in the alphabet of `game`.
Level as_level_of(const Game& game, const LevelscopeLevel* handle) {
  const Game& own = *required(handle, "level")->game;
  if (own.family != game.family)
    fail("a level of {} cannot be held against levels of {}", own.name, game.name);
  return translate(handle->level, own, game);
}

}  // namespace
}  // namespace levelscope::c

using namespace levelscope;
using namespace levelscope::c;

int32_t levelscope_measure(const LevelscopeLevel* level, const char* metrics,
                           const LevelscopePlayOptions* options, double* values, int32_t count,
                           LevelscopeText* error) {
  return guarded(error, [&] {
    const PlayOptions play_options = convert_play_options(options, *required(level, "level"));
    const auto chosen = list_named_metrics(required(metrics, "metrics"), level->game, play_options, count);
    MetricContext metric_context(level->level, *level->game, play_options);
    std::ranges::copy(measure(metric_context, chosen), required(values, "values"));
  });
}

int32_t levelscope_play(const LevelscopeLevel* level, const LevelscopePlayOptions* options,
                        LevelscopeOutcome* outcome, LevelscopeText* reason, LevelscopeText* error) {
  return guarded(error, [&] {
    required(level, "level");
    const SolveResult played = play(level->level, *level->game, convert_play_options(options, *level));
    const Point stop = played.stop.value_or(Point{NAN, NAN});
    *required(outcome, "outcome") = {played.playability, stop.x, stop.y,
                                     static_cast<int32_t>(played.verdict)};
    write_text(reason, played.reason);
  });
}

int32_t levelscope_similarity(const LevelscopeLevel* a, const LevelscopeLevel* b, const char* metric,
                              double* similarity, LevelscopeText* error) {
  return guarded(error, [&] {
    const auto alone = [](const LevelscopeLevel& level) {
      return Corpus{{{"levels", level.game, {level.level}}}};
    };
    *required(similarity, "similarity") =
        compute_similarity_matrix(alone(*required(a, "a")), alone(*required(b, "b")),
                                  similarity_options(metric), {.threads = 1})
            .at(0, 0);
  });
}

int32_t levelscope_history_new(const LevelscopeGame* game, int32_t capacity, const char* metric,
                               LevelscopeHistory** history, LevelscopeText* error) {
  return create(history, error, [&] {
    if (capacity < 1) fail("capacity is {}; a history holds at least one level", capacity);
    return LevelscopeHistory{required(game, "game")->game,
                             RecentLevels(game->game, capacity, similarity_options(metric))};
  });
}

int32_t levelscope_history_check(LevelscopeHistory* history, const LevelscopeLevel* level, double threshold,
                                 LevelscopeMatch* match, LevelscopeText* error) {
  return guarded(error, [&] {
    if (!(threshold >= 0 && threshold <= 1))
      fail("threshold is {}; give a similarity from 0 to 1", threshold);
    const Level asked = as_level_of(*required(history, "history")->game, level);
    const std::optional<Neighbour> nearest = history->levels.nearest(asked);
    *required(match, "match") =
        nearest ? LevelscopeMatch{nearest->similarity, static_cast<int32_t>(nearest->index),
                                  nearest->similarity >= threshold}
                : LevelscopeMatch{kMissing, -1, 0};
  });
}

int32_t levelscope_history_add(LevelscopeHistory* history, const LevelscopeLevel* level,
                               LevelscopeText* error) {
  return guarded(error, [&] {
    required(history, "history");
    history->levels.add(as_level_of(*history->game, level));
  });
}

void levelscope_history_free(LevelscopeHistory* history) { delete history; }
