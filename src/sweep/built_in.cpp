#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/generate/generated_level_writer.hpp"
#include "sweep/effects.hpp"
#include "sweep/runs.hpp"

namespace levelscope {
namespace {

/// Sets a run's values. For the GAN, a parameter that a target names is that target's value.
void apply_run_values(GeneratorConfig& config, const SweepRun& run, const SweepGrid& grid,
                      const SweepOptions& options) {
  std::vector<SweepTarget> targets = config.generator == "gan" ? options.targets : std::vector<SweepTarget>();
  for (std::size_t i = 0; i < run.values.size(); ++i) {
    const std::string& name = grid.parameters[i].name;
    if (std::ranges::count(targets, name, &SweepTarget::value) == 0)
      set_parameter(list_generator_parameters(config), config.generator, name, run.values[i]);
    for (SweepTarget& target : targets) {
      if (target.value == name) target.value = run.values[i];
    }
  }
  config.steering.targets.clear();
  for (const SweepTarget& target : targets) {
    config.steering.targets.push_back(parse_target(target.metric + "=" + target.value));
  }
}

}  // namespace

Sweep sweep(const GeneratorConfig& config, const SweepGrid& grid, const SweepOptions& options,
            const Context& context) {
  std::vector<SweepRun> runs = plan_runs(grid, context);
  check_sweep_options(options, grid.parameters, {get_game_written(config)});
  GeneratorConfig adjusted = config;
  // Validates the values of all runs before the first one starts.
  for (const SweepRun& run : runs) apply_run_values(adjusted, run, grid, options);

  Progress progress(context, "sweeping", runs.size());
  std::size_t done = 0;
  Context inner{.threads = context.threads};
  inner.on_progress = [&](std::string_view, std::size_t, std::size_t) { progress.update(done); };
  std::unique_ptr<Generator> generator;  // The seeds of one combination share it.
  for (SweepRun& run : runs) {
    if (run.seed == context.seed) generator.reset();
    apply_run_values(adjusted, run, grid, options);
    inner.seed = run.seed;
    try {
      if (!generator) generator = make_generator(adjusted, inner);
      run.set = generate(*generator, adjusted.output, inner).set;
    } catch (const Error& error) {
      fail_run(run, grid, "failed", error.what(), context);
    }
    if (run.is_ok() && !grid.keep.empty())
      GeneratedLevelWriter(grid.keep / run.name, false).write(run.set, inner);
    progress.update(++done);
  }
  return finish_sweep(std::move(runs), grid, options, context);
}

}  // namespace levelscope
