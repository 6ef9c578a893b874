#pragma once

#include <cstddef>

#include "levelscope/core/corpus.hpp"

// A generator's samples are its levels and its malformed samples. A table by sample has a row for each level,
// in the order of Corpus::levels(), and then one for each malformed sample, set by set.
namespace levelscope {

std::size_t count_samples(const Corpus& corpus);

/// A Level without cells for each sample, in that order, for the functions that read only names and fields.
/// Each set occurs twice: with its levels, and later with its malformed samples.
Corpus list_sample_records(const Corpus& corpus);

}  // namespace levelscope
