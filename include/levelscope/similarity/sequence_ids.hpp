#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace levelscope {

/// Numbers sequences of integers from 0 in order of first appearance. It compares whole sequences, so two
/// never share a number, whatever their hashes.
class SequenceIds {
 public:
  using Sequence = std::span<const std::uint32_t>;

  std::uint32_t add(Sequence sequence) {
    const std::uint32_t hash = hash_of(sequence);
    const std::size_t slot = get_slot(sequence, hash);
    return slots_[slot].id != kFree ? slots_[slot].id : insert(sequence, hash, slot);
  }
  [[nodiscard]] std::optional<std::uint32_t> find(Sequence sequence) const {
    const std::uint32_t id = slots_[get_slot(sequence, hash_of(sequence))].id;
    return id == kFree ? std::nullopt : std::optional(id);
  }
  [[nodiscard]] Sequence at(std::size_t id) const {
    return {values_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

  /// Adds all of `other`, with each value replaced by its entry in `values`. Returns the numbers that its
  /// sequences have here.
  std::vector<std::uint32_t> merge(const SequenceIds& other, std::span<const std::uint32_t> values);

  static std::uint32_t hash_of(Sequence sequence) {
    std::uint64_t hash = sequence.size();
    for (const std::uint32_t value : sequence) hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
    return static_cast<std::uint32_t>(((hash ^ (hash >> 32)) * 0xbf58476d1ce4e5b9) >> 32);
  }
  /// Quicker than memcmp for the few values of a pattern.
  static bool equal(Sequence a, Sequence b) {
    if (a.size() != b.size()) return false;
    for (std::size_t at = 0; at < a.size(); ++at) {
      if (a[at] != b[at]) return false;
    }
    return true;
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t id = kFree;
  };

  /// The slot that holds the sequence, or the free one where it belongs.
  [[nodiscard]] std::size_t get_slot(Sequence sequence, std::uint32_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t slot = hash & mask;; slot = (slot + 1) & mask) {
      const Slot& entry = slots_[slot];
      if (entry.id == kFree || (entry.hash == hash && equal(at(entry.id), sequence))) return slot;
    }
  }
  std::uint32_t insert(Sequence sequence, std::uint32_t hash, std::size_t slot);

  std::vector<Slot> slots_ = std::vector<Slot>(256);  ///< A power of two, at most half full.
  std::vector<std::uint32_t> values_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace levelscope
