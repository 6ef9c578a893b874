#include "levelscope/generate/generator.hpp"

#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

constexpr int kMaxGeneratedLevels = 10'000'000;
constexpr std::size_t kMaxLevelsAtOnce = 256;

/// Takes wins in the order of the series, so the size of a batch changes nothing but the work that is wasted.
void collect_won_levels(const Generator& generator, const GenerateOptions& options, const Context& context,
                        Generated& result) {
  std::vector<Level>& kept = result.set.levels;
  const std::size_t requested = options.count;
  Progress progress(context, "finding playable levels", requested);
  Context batch_context{.seed = context.seed, .threads = context.threads};
  batch_context.on_progress = [&](std::string_view, std::size_t, std::size_t) {
    progress.update(kept.size());
  };
  const int max_consecutive_rejections =
      options.max_consecutive_rejections.value_or(generator.max_consecutive_rejections());
  int consecutive_rejections = 0;
  for (std::size_t next = 0; kept.size() < requested;) {
    const std::size_t count =
        std::max<std::size_t>(std::min(requested - kept.size(), kMaxLevelsAtOnce), get_thread_count(context));
    std::vector<Level> levels = generator.make(next, count, batch_context);
    next += count;
    std::vector<SolveResult> outcomes(count);
    parallel_for(batch_context, count, [&](std::size_t i) {
      outcomes[i] = play(levels[i], *result.set.game, options.play, {context.seed});
    });
    for (std::size_t i = 0; i < count && kept.size() < requested; ++i) {
      if (outcomes[i].verdict == Verdict::won) {
        kept.push_back(std::move(levels[i]));
        consecutive_rejections = 0;
        continue;
      }
      ++result.rejected;
      if (++consecutive_rejections == max_consecutive_rejections) {
        fail(
            "no playable level among {} in a row, with {} of {} found; the last was {}: {}. Change the "
            "generator's settings, make shorter levels, or raise `patience=`",
            max_consecutive_rejections, kept.size(), requested, to_string(outcomes[i].verdict),
            outcomes[i].reason);
      }
    }
    progress.update(kept.size());
  }
}

}  // namespace

void check_request(const Generator& generator, const GenerateOptions& options) {
  require_within("the number of levels", options.count, 1, kMaxGeneratedLevels);
  require_within("`patience=`", options.max_consecutive_rejections.value_or(1), 1, kMaxGeneratedLevels);
  validate_play_options(options.play, {generator.game()});
  const auto [width, height] = generator.shape();
  const std::size_t cells = static_cast<std::size_t>(width) * height;
  if (cells > kMaxLevelCells || cells * options.count > kMaxGeneratedCells) {
    fail(
        "{} of {} x {} would be too much: the limits are {} each and {} in all; "
        "ask for fewer or smaller levels",
        format_count(options.count, "level"), width, height, format_count(kMaxLevelCells, "cell"),
        format_count(kMaxGeneratedCells, "cell"));
  }
  if (options.playable && !can_play(*generator.game(), options.play)) {
    fail("levels of {} cannot be played, so none can be kept as playable; declare movement in a game file",
         generator.game()->name);
  }
}

void number_levels(std::vector<Level>& levels) {
  const std::size_t digits = std::to_string(levels.size() - 1).size();
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i].name = format_text("level-{:0{}}", i, digits);
}

Generated generate(const Generator& generator, const GenerateOptions& options, const Context& context) {
  check_request(generator, options);
  Generated result{.set = {.name = generator.name(), .game = generator.game()}};
  std::vector<Level>& levels = result.set.levels;
  if (options.playable) {
    collect_won_levels(generator, options, context, result);
    context.log_message(format_text("rejected {} of {} ({:.1f}%) as not won", result.rejected,
                                    format_count(result.rejected + levels.size(), "level"),
                                    100 * result.rejected_share()));
  } else {
    levels = generator.make(0, options.count, context);
  }
  number_levels(levels);
  return result;
}

}  // namespace levelscope
