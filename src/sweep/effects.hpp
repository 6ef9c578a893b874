#pragma once

#include <string>
#include <vector>

#include "levelscope/sweep/sweep.hpp"

namespace levelscope {

/// Numbers if every value is one that a double holds and no two spell the same, as 3.1 and 3.10 do; else
/// text.
Column make_parameter_column(std::string name, Texts values);

/// The table with the parameters' columns after its first few.
Table insert_parameters(const Table& table, std::size_t columns_before, const Table& parameters);

/// Throws the Errors that analysis would, so that they come before the runs.
void check_sweep_options(const SweepOptions& options, const std::vector<SweepParameter>& parameters,
                         const std::vector<GamePtr>& games);

/// Whether a parameter's numbers are grouped into spans.
enum class Spans { never, where_many };

/// `settings` is a table by sample (see sample_records.hpp). Fills in everything but the runs.
Sweep analyze_sweep(Corpus corpus, const Table& settings, Spans spans, SweepOptions options,
                    const Context& context);

}  // namespace levelscope
