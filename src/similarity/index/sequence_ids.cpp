#include "levelscope/similarity/sequence_ids.hpp"

#include <utility>

namespace levelscope {

std::uint32_t SequenceIds::insert(Sequence sequence, std::uint32_t hash, std::size_t slot) {
  const auto id = static_cast<std::uint32_t>(size());
  values_.insert(values_.end(), sequence.begin(), sequence.end());
  starts_.push_back(values_.size());
  slots_[slot] = {hash, id};
  if (2 * size() > slots_.size()) {
    for (const Slot& entry : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (entry.id != kFree) slots_[get_slot(at(entry.id), entry.hash)] = entry;
    }
  }
  return id;
}

std::vector<std::uint32_t> SequenceIds::merge(const SequenceIds& other,
                                              std::span<const std::uint32_t> values) {
  std::vector<std::uint32_t> ids(other.size());
  std::vector<std::uint32_t> replaced;
  for (std::size_t id = 0; id < other.size(); ++id) {
    replaced.clear();
    for (const std::uint32_t value : other.at(id)) replaced.push_back(values[value]);
    ids[id] = add(replaced);
  }
  return ids;
}

}  // namespace levelscope
