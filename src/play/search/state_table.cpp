#include "levelscope/play/state_table.hpp"

#include <algorithm>

namespace levelscope {

std::pair<StateTable::Id, bool> StateTable::insert(std::string_view key) {
  if (2 * size() >= slots_.size()) grow_slots();
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(key));
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = hash & mask;
  for (; slots_[index].id != kEmpty; index = (index + 1) & mask) {
    if (slots_[index].hash == hash && get_key(slots_[index].id) == key) return {slots_[index].id, false};
  }
  slots_[index] = {hash, static_cast<Id>(size())};
  keys_ += key;
  key_offsets_.push_back(keys_.size());
  return {slots_[index].id, true};
}

void StateTable::grow_slots() {
  const std::size_t slot_count = std::max(2 * slots_.size(), 256UZ);
  for (const Slot slot : std::exchange(slots_, std::vector<Slot>(slot_count))) {
    if (slot.id == kEmpty) continue;
    std::size_t index = slot.hash & (slot_count - 1);
    while (slots_[index].id != kEmpty) index = (index + 1) & (slot_count - 1);
    slots_[index] = slot;
  }
  key_offsets_.reserve((slot_count / 2) + 1);
}

}  // namespace levelscope
