#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "levelscope/core/random.hpp"

namespace levelscope::mario {

/// A number for each 64-bit key, 0 at first. Open addressing, since searches do little else than look keys
/// up.
class KeyTable {
 public:
  std::uint32_t& operator[](std::uint64_t key) {
    if (2 * used_ >= slots_.size()) grow();
    const std::uint32_t tag = get_tag(key);
    Slot& slot = slots_[find(tag)];
    if (slot.tag == 0) ++used_;
    slot.tag = tag;
    return slot.value;
  }

  [[nodiscard]] std::uint32_t at(std::uint64_t key) const { return slots_[find(get_tag(key))].value; }

  void clear() {
    slots_.assign(kFirstSize, {});
    used_ = 0;
  }

 private:
  static constexpr std::size_t kFirstSize = 1024;

  struct Slot {
    std::uint32_t tag = 0;
    std::uint32_t value = 0;
  };

  /// Keys are told apart by 31 bits of hash. The rare clash costs a search one state, and no proof rests on
  /// it.
  static std::uint32_t get_tag(std::uint64_t key) { return static_cast<std::uint32_t>(mix_bits(key)) | 1U; }

  [[nodiscard]] std::size_t find(std::uint32_t tag) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = (tag >> 1U) & mask;
    while (slots_[at].tag != tag && slots_[at].tag != 0) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(4 * slots_.size()));
    for (const Slot& slot : old) {
      if (slot.tag != 0) slots_[find(slot.tag)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(kFirstSize);
  std::size_t used_ = 0;
};

}  // namespace levelscope::mario
