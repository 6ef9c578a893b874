#pragma once

#include "command.hpp"
#include "levelscope/analysis/pairs.hpp"
#include "levelscope/games/play.hpp"
#include "levelscope/io/read_levels.hpp"

// The groups of options that many commands share.
namespace levelscope::cli {

void add_read_options(Command& command, ReadOptions& options);
void add_play_options(Command& command, PlayOptions& options);
void add_pair_options(Command& command, PairOptions& options);

}  // namespace levelscope::cli
