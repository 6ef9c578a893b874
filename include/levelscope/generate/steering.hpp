#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "levelscope/generate/gan.hpp"
#include "levelscope/metrics/registry.hpp"

// Searches a generator's levels for requested values of metrics: a GAN's inputs by CMA-ES (latent variable
// evolution, Volz et al. 2018), and any other generator's series by sampling.
namespace levelscope {

struct Target {
  std::string metric;
  double value = 0;
};

/// Reads "METRIC=VALUE".
Target parse_target(std::string_view text);

struct SteeringOptions {
  std::vector<Target> targets;
  /// The most levels that one search measures.
  int evaluations = 1000;
  /// A search ends once every metric is this near its target, in standard deviations of the unsteered levels.
  /// A target at the end of its metric's range, such as playability 1, must be met exactly.
  double tolerance = 0.05;
  double step = 0.5;  ///< CMA-ES's first step; it starts at 0.
};

/// Each level is the best of a search of its own. Misses count in standard deviations of the unsteered
/// levels, so that metrics of any unit weigh alike.
class SteeredGenerator : public Generator {
 public:
  SteeredGenerator(std::shared_ptr<const Generator> generator, SteeringOptions options,
                   const PlayOptions& play = {}, const Context& context = {});

  [[nodiscard]] std::string name() const override { return generator_->name(); }
  [[nodiscard]] GamePtr game() const override { return generator_->game(); }
  [[nodiscard]] Shape shape() const override { return generator_->shape(); }
  [[nodiscard]] std::vector<Level> make(std::size_t first, std::size_t count,
                                        const Context& context) const override;
  /// Lower than other generators', since each loss is a whole search.
  [[nodiscard]] int max_consecutive_rejections() const override { return 20; }

 private:
  struct Miss {
    double total = 0;
    bool is_tolerable = true;
  };

  [[nodiscard]] Table measure_levels(std::vector<Level> levels, const Context& context) const;
  [[nodiscard]] Miss miss(const Table& values, std::size_t row) const;
  [[nodiscard]] Level search(std::size_t number, const Context& context) const;

  std::shared_ptr<const Generator> generator_;
  const GanGenerator* gan_;  ///< The same, or null if it is no GAN.
  SteeringOptions options_;
  PlayOptions play_;
  std::vector<Metric> metrics_;  ///< By target, as are the spreads.
  Numbers spreads_;
};

/// The one metric of that name. Throws Error for a suite, or a metric that none of the games supports.
Metric get_target_metric(const std::string& name, const std::vector<GamePtr>& games,
                         const PlayOptions& play = {});

}  // namespace levelscope
