#include "sweep/runs.hpp"

#include <algorithm>
#include <set>

#include "levelscope/analysis/table_rows.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/atomic_directory.hpp"
#include "sweep/effects.hpp"

namespace levelscope {
namespace {

std::pair<std::string, std::string_view> split_name_and_value(std::string_view text, std::string_view form) {
  const std::size_t equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() || equals + 1 == text.size()) {
    fail("`{}` is not of the form {}", text, form);
  }
  return {std::string(name), text.substr(equals + 1)};
}

void check_grid(const SweepGrid& grid) {
  require_within("the number of seeds", grid.seeds, 1, static_cast<int>(kMaxSweepRuns));
  std::set<std::string> names;
  std::size_t runs = grid.seeds;
  for (const auto& [name, values] : grid.parameters) {
    if (name == "seed" || name == "out")
      fail("a parameter cannot be called {0}, since {{{0}}} is filled in; for several seeds, use `seeds=`",
           name);
    if (!names.insert(to_lower_case(name)).second)
      fail("the parameter {} is given twice; list its values once", name);
    if (values.empty()) fail("the parameter {} has no value", name);
    if (std::set(values.begin(), values.end()).size() < values.size())
      fail("the parameter {} has a value twice", name);
    runs *= values.size();
    if (runs > kMaxSweepRuns)
      fail("the grid has more than {}; use fewer values or seeds", format_count(kMaxSweepRuns, "run"));
  }
  if (grid.keep.empty()) return;
  require_writable_directory(grid.keep);
  if (std::filesystem::exists(grid.keep) && !std::filesystem::is_empty(grid.keep)) {
    fail("{}: not empty, and its files could pass for this sweep's; choose another directory",
         grid.keep.string());
  }
}

/// The parameters and the seed, a row for each run.
Table make_run_settings(const std::vector<SweepRun>& runs, const SweepGrid& grid) {
  Table settings;
  for (std::size_t parameter = 0; parameter < grid.parameters.size(); ++parameter) {
    Texts values;
    for (const SweepRun& run : runs) values.push_back(run.values[parameter]);
    settings.add(make_parameter_column(grid.parameters[parameter].name, std::move(values)));
  }
  Texts seeds;
  for (const SweepRun& run : runs) seeds.push_back(std::to_string(run.seed));
  settings.add(make_parameter_column("seed", std::move(seeds)));
  return settings;
}

}  // namespace

Table make_runs_table(const std::vector<SweepRun>& runs, const Table& settings) {
  TableRows table(
      {{"run", Texts()}, {"status", Texts()}, {"levels"}, {"malformed_samples"}, {"message", Texts()}});
  for (const SweepRun& run : runs)
    table.add(run.name, run.status, run.set.levels.size(), run.set.malformed_samples.size(), run.message);
  return insert_parameters(std::move(table).finish(), 1, settings);
}

SweepParameter parse_sweep_parameter(std::string_view text) {
  auto [name, list] = split_name_and_value(text, "NAME=A,B,C");
  SweepParameter parameter{.name = std::move(name)};
  std::string value;
  for (const std::string_view part : split(list, ',')) {
    value += part;
    if (value.ends_with('\\')) {
      value.back() = ',';
      continue;
    }
    if (trim(value).empty()) fail("`{}` has an empty value", text);
    parameter.values.emplace_back(trim(value));
    value.clear();
  }
  if (!value.empty()) fail("`{}` ends in a backslash", text);
  return parameter;
}

SweepTarget parse_sweep_target(std::string_view text) {
  auto [metric, value] = split_name_and_value(text, "METRIC=NUMBER or METRIC=PARAMETER");
  return {std::move(metric), std::string(trim(value))};
}

std::vector<SweepRun> plan_runs(const SweepGrid& grid, const Context& context) {
  check_grid(grid);
  std::size_t count = grid.seeds;
  for (const SweepParameter& parameter : grid.parameters) count *= parameter.values.size();
  const std::size_t digits = std::to_string(count - 1).size();
  std::vector<SweepRun> runs(count);
  for (std::size_t index = 0; index < count; ++index) {
    SweepRun& run = runs[index];
    run.name = format_text("run-{:0{}}", index, digits);
    run.seed = context.seed + index % grid.seeds;
    std::size_t period = count;
    for (const SweepParameter& parameter : grid.parameters) {
      period /= parameter.values.size();
      run.values.push_back(parameter.values[index / period % parameter.values.size()]);
    }
  }
  return runs;
}

void fail_run(SweepRun& run, const SweepGrid& grid, std::string status, std::string message,
              const Context& context) {
  run.status = std::move(status);
  run.message = std::move(message);
  std::string settings;
  for (std::size_t i = 0; i < run.values.size(); ++i) {
    settings += format_text("{}={}, ", grid.parameters[i].name, run.values[i]);
  }
  context.log_message(format_text("{} ({}seed {}) failed: {}", run.name, settings, run.seed, run.message));
}

Sweep finish_sweep(std::vector<SweepRun> runs, const SweepGrid& grid, const SweepOptions& options,
                   const Context& context) {
  const std::size_t failed = runs.size() - std::ranges::count_if(runs, &SweepRun::is_ok);
  if (failed == runs.size()) fail("every run failed; the first: {}", runs.front().message);
  if (failed > 0)
    context.log_message(
        format_text("{} of {} failed and gave no levels", failed, format_count(runs.size(), "run")));

  const Table settings = make_run_settings(runs, grid);
  Table listing = make_runs_table(runs, settings);
  Corpus corpus;
  std::vector<std::size_t> run_of_sample;
  std::vector<std::size_t> run_of_malformed;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    if (!runs[index].is_ok()) continue;
    run_of_sample.insert(run_of_sample.end(), runs[index].set.levels.size(), index);
    run_of_malformed.insert(run_of_malformed.end(), runs[index].set.malformed_samples.size(), index);
    corpus.sets.push_back(std::move(runs[index].set));
    corpus.sets.back().name = runs[index].name;
  }
  run_of_sample.append_range(run_of_malformed);
  Sweep result =
      analyze_sweep(std::move(corpus), settings.select_rows(run_of_sample), Spans::never, options, context);
  result.runs = std::move(listing);
  result.failed_runs = failed;
  return result;
}

}  // namespace levelscope
