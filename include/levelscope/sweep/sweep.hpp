#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/analysis/control.hpp"
#include "levelscope/analysis/range.hpp"
#include "levelscope/generate/generator_config.hpp"
#include "levelscope/io/read_levels.hpp"
#include "levelscope/metrics/measure.hpp"

// What a generator's parameters do to its levels: the fourth step of expressive range analysis.
namespace levelscope {

inline constexpr std::size_t kMaxSweepRuns = 100'000;

struct SweepParameter {
  std::string name;
  Texts values;
};

/// Reads "NAME=A,B,C". A comma within a value is written "\,".
SweepParameter parse_sweep_parameter(std::string_view text);

/// Every combination of the parameters' values is run with every seed.
struct SweepGrid {
  std::vector<SweepParameter> parameters;
  int seeds = 1;  ///< They count up from the context's.
  /// If given, each run's levels stay in a directory of this one, which must be new or empty.
  std::filesystem::path keep;
};

/// What a metric was meant to be: a number, or the name of the parameter that holds one. A parameter of text,
/// or one with bands after a colon, makes it a ControlTarget.
struct SweepTarget {
  std::string metric;
  std::string value;
};

/// Reads "METRIC=NUMBER" or "METRIC=PARAMETER".
SweepTarget parse_sweep_target(std::string_view text);

struct SweepOptions {
  MeasureOptions measure;
  /// Our GAN is steered towards them. For any other generator they only say what to hold the results against.
  std::vector<SweepTarget> targets;
  /// The axes of the expressive range. By default, two unlike metrics that the parameters move most.
  std::string x;
  std::string y;
};

struct ExternalCommand {
  /// The program and its arguments, which no shell sees. In each, {NAME} becomes a parameter's value, {seed}
  /// the seed, and {out} an empty directory for the levels. Without {out}, the levels are read from standard
  /// output.
  std::vector<std::string> arguments;
  double timeout = 600;  ///< Seconds, after which a run is killed with all that it started.
  int jobs = 1;          ///< Runs at a time.
  ReadOptions read;
};

/// The levels that were made with one value of one parameter.
struct SweepGroup {
  std::string parameter;
  /// Where a joined column holds many different numbers, a span of them: "0.1 to 0.25".
  std::string value;
  std::vector<std::size_t> rows;  ///< Of Sweep::levels.
  RangeGrid range;                ///< On axes that all groups share; without counts if no two metrics vary.
};

struct Sweep {
  Corpus corpus;  ///< A set for each run that succeeded.
  /// `set, level`, the parameters, `seed`, the metrics and, where levels can be played, `verdict` and
  /// `reason`. A parameter that is named like another column gets the prefix "parameter.".
  Table levels;
  /// `set, level`, the parameters, `seed, reason`: a row for each malformed sample. If there is one,
  /// `effects` and `values` also have the metrics `well_formed` and `won`, which are shares of all samples.
  Table malformed;
  /// `run`, the parameters, `seed, status, levels, malformed_samples, message`. The status is ok, failed or
  /// timeout. A join has no rows.
  Table runs;
  /// `parameter, metric, explained, correlation, lowest_at, lowest_mean, highest_at, highest_mean`, the
  /// strongest first. `explained` is the share of the metric's variance that the parameter accounts for
  /// beyond chance (Kelley's epsilon squared), and `correlation` is Spearman's. Where combinations are
  /// missing or of unequal size, all are adjusted for the other parameters.
  Table effects;
  /// `parameter, value, metric, levels, missing, mean, deviation, min, lower_quartile, median,
  /// upper_quartile, max`.
  Table values;
  /// `parameter, value, x, y, levels, coverage`, the last being the share of the range's cells that hold a
  /// level.
  Table ranges;
  /// `metric, target, levels, mean, mean_error, mean_absolute_error`: a row for each value that was aimed at.
  Table nearness;

  /// Those of ControlResult, over all levels. Without columns unless a target is a ControlTarget.
  Table accuracy;
  Table confusion;
  std::vector<SweepGroup> groups;
  std::size_t failed_runs = 0;

  /// The tables by name, without `malformed`, `accuracy` and `confusion` if they are empty.
  [[nodiscard]] std::vector<std::pair<std::string, const Table*>> tables() const;
};

/// A run that fails is noted and listed, and the others go on. Throws Error if none succeeds.
Sweep sweep(const GeneratorConfig& config, const SweepGrid& grid, const SweepOptions& options = {},
            const Context& context = {});
Sweep sweep(const ExternalCommand& command, const SweepGrid& grid, const SweepOptions& options = {},
            const Context& context = {});

/// The columns of `table` that are no keys, as a table by sample (see sample_records.hpp). It is keyed as for
/// `sweep` below. A sample without a row has empty cells.
Table align_table_with_samples(const Table& table, const Corpus& corpus, const Context& context = {});

/// The same analysis for levels that exist. The table names them in a column `level` or `file`, or whole sets
/// in a column `set`, or both; its other columns but `seed` are the parameters or prompts. If it has no
/// columns, the parameters are the samples' fields, except for texts that differ in every sample.
Sweep sweep(const Corpus& corpus, const Table& parameters, const SweepOptions& options = {},
            const Context& context = {});

}  // namespace levelscope
