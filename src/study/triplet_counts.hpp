#pragma once

#include <span>
#include <vector>

#include "levelscope/study/judgements.hpp"

namespace levelscope {

/// All answers to one question. `first` is the option that is earlier by name.
struct TripletCounts {
  std::uint32_t reference = 0;
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  double chose_first = 0;
  double chose_second = 0;
};

/// In order of their levels, so that nothing depends on the order of the judgements.
std::vector<TripletCounts> count_triplets(std::span<const Judgement> judgements);

/// The table with a first column `condition` that holds this name.
Table in_condition(const std::string& condition, const Table& table);

/// Adds a condition's rows to a result. They say which condition they are of only if there are several.
void append_condition(Table& result, const Table& rows, const Condition& condition, const Judgements& all);

}  // namespace levelscope
