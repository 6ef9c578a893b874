#include "levelscope/generate/steering.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/generate/cma_es.hpp"
#include "levelscope/metrics/measure.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kUnsteeredSample = 32;
constexpr std::size_t kSampleBatchSize = 4;
/// The GAN has hardly seen larger inputs, and makes noise of them.
constexpr double kLatentBound = 3;
/// The miss of a metric that a level has no value for.
constexpr double kMissOfMissing = 1e9;

/// CMA-ES from 0. A metric such as the number of gaps can be constant all around a point that suits the other
/// targets, so a search that stalls starts again with a wider step.
class LatentSearch {
 public:
  LatentSearch(std::size_t dimensions, double step, Random random)
      : start_(dimensions), step_(step), random_(random) {
    restart();
  }

  /// A generation's latent values, or those of its first `most` levels.
  std::vector<float> ask(std::size_t most) {
    const std::vector<double> points = strategy_->ask();
    std::vector<float> latents(std::min(most, strategy_->population()) * start_.size());
    for (std::size_t i = 0; i < latents.size(); ++i)
      latents[i] = std::clamp(points[i], -kLatentBound, kLatentBound);
    return latents;
  }

  void tell(const Numbers& costs) {
    strategy_->tell(costs);
    const double least = std::ranges::min(costs);
    stalled_ = least < best_ ? 0 : stalled_ + 1;
    best_ = std::min(best_, least);
    if (stalled_ < kStallGenerations) return;
    step_ = std::min(2 * step_, kWidestRestart);
    restart();
  }

 private:
  static constexpr int kStallGenerations = 10;
  static constexpr double kWidestRestart = 1.5;

  void restart() {
    strategy_.emplace(start_, step_, Random(random_.bits()));
    best_ = std::numeric_limits<double>::infinity();
    stalled_ = 0;
  }

  std::vector<double> start_;
  double step_;
  Random random_;
  std::optional<CmaEs> strategy_;
  double best_ = 0;
  int stalled_ = 0;
};

}  // namespace

Target parse_target(std::string_view text) {
  const std::vector<std::string_view> sides = split(text, '=');
  const std::optional<double> value = sides.size() == 2 ? parse_number(trim(sides[1])) : std::nullopt;
  if (!value) fail("the target `{}` is not METRIC=NUMBER, such as playability=1", text);
  return {std::string(trim(sides[0])), *value};
}

Metric get_target_metric(const std::string& name, const std::vector<GamePtr>& games,
                         const PlayOptions& play) {
  std::vector<Metric> metrics = select_metrics({name}, games, play);
  if (metrics.size() != 1)
    fail("{} is a suite; a target needs one metric, such as {}", name, metrics.front().name);
  return std::move(metrics.front());
}

SteeredGenerator::SteeredGenerator(std::shared_ptr<const Generator> generator, SteeringOptions options,
                                   const PlayOptions& play, const Context& context)
    : generator_(std::move(generator)),
      gan_(dynamic_cast<const GanGenerator*>(generator_.get())),
      options_(std::move(options)),
      play_(play) {
  require_within("the number of evaluations", options_.evaluations, 1, 100'000'000);
  require_within("the tolerance", options_.tolerance, 0.0, 1e6);
  require_within("the step", options_.step, 1e-12, 1e12);
  if (gan_ != nullptr && gan_->dimensions() > kMaxCmaDimensions) {
    fail("a level this wide has {} latent values, and steering takes at most {}; choose a smaller width",
         gan_->dimensions(), kMaxCmaDimensions);
  }
  for (const Target& target : options_.targets) {
    Metric metric = get_target_metric(target.metric, {game()}, play);
    if (std::ranges::count(metrics_, metric.name, &Metric::name) > 0)
      fail("{} has two targets; give one", metric.name);
    if (!std::isfinite(target.value)) fail("the target for {} must be a finite number", metric.name);
    require_within(format_text("the target for {}", metric.name), target.value, metric.min, metric.max);
    metrics_.push_back(std::move(metric));
  }
  // Under one seed, so that a tolerance means the same for all.
  Context sampling = context;
  sampling.seed = 0;
  const Table unsteered = measure_levels(generator_->make(0, kUnsteeredSample, sampling), sampling);
  for (std::size_t i = 0; i < metrics_.size(); ++i) {
    const Numbers& values = unsteered.column(metrics_[i].name).numbers();
    const Summary summary = summarize(values);
    // A metric that never varied has the distance to go as its unit instead.
    const double spread = summary.max > summary.min ? compute_standard_deviation(values)
                                                    : std::abs(summary.mean - options_.targets[i].value);
    spreads_.push_back(spread > 0 ? spread : 1);
  }
}

Table SteeredGenerator::measure_levels(std::vector<Level> levels, const Context& context) const {
  Corpus corpus;
  corpus.sets.push_back({name(), game(), std::move(levels)});
  return measure(corpus, metrics_, play_, context);
}

SteeredGenerator::Miss SteeredGenerator::miss(const Table& values, std::size_t row) const {
  Miss miss;
  for (std::size_t i = 0; i < metrics_.size(); ++i) {
    const double value = values.column(metrics_[i].name).numbers()[row];
    const double target = options_.targets[i].value;
    const double distance = is_missing(value) ? kMissOfMissing : std::abs(value - target) / spreads_[i];
    const bool is_extreme = target == metrics_[i].min || target == metrics_[i].max;
    miss.total += distance;
    miss.is_tolerable &= distance <= (is_extreme ? 0 : options_.tolerance);
  }
  return miss;
}

Level SteeredGenerator::search(std::size_t number, const Context& context) const {
  std::optional<LatentSearch> search;
  if (gan_ != nullptr) search.emplace(gan_->dimensions(), options_.step, Random(context.seed, number));
  Level best;
  double best_miss = std::numeric_limits<double>::infinity();
  for (std::size_t left = options_.evaluations; left > 0;) {
    const std::vector<Level> levels = search ? gan_->decode(search->ask(left), context)
                                             : generator_->make(((number + 1) * options_.evaluations) - left,
                                                                std::min(left, kSampleBatchSize), context);
    const Table values = measure_levels(levels, context);
    Numbers costs;
    for (std::size_t row = 0; row < levels.size(); ++row) {
      const auto [total, is_tolerable] = miss(values, row);
      if (is_tolerable) return levels[row];
      if (total < best_miss) {
        best_miss = total;
        best = levels[row];
      }
      costs.push_back(total);
    }
    left -= levels.size();
    if (search && left > 0) search->tell(costs);
  }
  return best;
}

std::vector<Level> SteeredGenerator::make(std::size_t first, std::size_t count,
                                          const Context& context) const {
  std::vector<Level> levels(count);
  // A search has work for several threads too, which matters where there are few searches.
  const Context searching{.seed = context.seed,
                          .threads = count < get_thread_count(context) ? context.threads : 1};
  parallel_for(context, count, [&](std::size_t i) { levels[i] = search(first + i, searching); }, "steering");
  return levels;
}

}  // namespace levelscope
