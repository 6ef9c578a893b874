#include "study/triplet_counts.hpp"

#include <algorithm>
#include <tuple>

namespace levelscope {

std::vector<TripletCounts> count_triplets(std::span<const Judgement> judgements) {
  std::vector<TripletCounts> single;
  single.reserve(judgements.size());
  for (const auto& [reference, chosen, other, participant] : judgements) {
    single.push_back(chosen < other ? TripletCounts{reference, chosen, other, 1, 0}
                                    : TripletCounts{reference, other, chosen, 0, 1});
  }
  const auto question = [](const TripletCounts& entry) {
    return std::tuple(entry.reference, entry.first, entry.second);
  };
  std::ranges::sort(single, {}, question);
  std::vector<TripletCounts> tallies;
  for (const TripletCounts& entry : single) {
    if (tallies.empty() || question(tallies.back()) != question(entry)) {
      tallies.push_back(entry);
    } else {
      tallies.back().chose_first += entry.chose_first;
      tallies.back().chose_second += entry.chose_second;
    }
  }
  return tallies;
}

Table in_condition(const std::string& condition, const Table& table) {
  Table result;
  result.add("condition", Texts(table.rows(), condition));
  for (const Column& column : table.columns()) result.add(column);
  return result;
}

void append_condition(Table& result, const Table& rows, const Condition& condition, const Judgements& all) {
  result.append(all.conditions.size() > 1 ? in_condition(condition.name, rows) : rows);
}

}  // namespace levelscope
