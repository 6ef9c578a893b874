#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "games/sokoban/board.hpp"
#include "levelscope/core/random.hpp"

namespace levelscope::sokoban {

/// Numbers positions from 0 in the order of insertion. A position is the boxes in ascending order, then the
/// player. Positions are compared whole, so a hash collision never merges two.
class PositionTable {
 public:
  using Id = std::uint32_t;

  explicit PositionTable(std::size_t box_count) : length_(box_count + 1) {}

  /// The hash of a position is the exclusive or of these, so that a push updates it.
  static std::uint32_t hash_box(Square square) { return static_cast<std::uint32_t>(mix_bits(square + 1)); }
  static std::uint32_t hash_player(Square square) { return (square + 1U) * 0x9e3779b1U; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const Square> get_position(Id id) const {
    return {&squares_[id * length_], length_};
  }

  /// Returns the id, and whether the position is new.
  std::pair<Id, bool> insert(std::span<const Square> position, std::uint32_t hash) {
    if (2 * size_ >= slots_.size()) grow();
    std::size_t index = hash & (slots_.size() - 1);
    for (; slots_[index].id != kEmpty; index = (index + 1) & (slots_.size() - 1)) {
      if (slots_[index].hash == hash && std::ranges::equal(get_position(slots_[index].id), position))
        return {slots_[index].id, false};
    }
    slots_[index] = {hash, static_cast<Id>(size_)};
    for (std::size_t item = 0; item < length_; ++item) squares_[(size_ * length_) + item] = position[item];
    return {static_cast<Id>(size_++), true};
  }

 private:
  static constexpr Id kEmpty = ~Id{0};
  struct Slot {
    std::uint32_t hash = 0;
    Id id = kEmpty;
  };

  void grow() {
    const std::size_t slot_count =
        slots_.size() < (1U << 16) ? std::max(4 * slots_.size(), 256UZ) : 2 * slots_.size();
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(slot_count))) {
      if (slot.id == kEmpty) continue;
      std::size_t index = slot.hash & (slot_count - 1);
      while (slots_[index].id != kEmpty) index = (index + 1) & (slot_count - 1);
      slots_[index] = slot;
    }
    squares_.resize(slot_count / 2 * length_);
  }

  std::size_t length_;
  std::size_t size_ = 0;
  std::vector<Slot> slots_;
  std::vector<Square> squares_;
};

/// Writes `boxes`, with the one at `index` moved to `to`, in ascending order to the front of `position`.
inline void copy_with_moved_box(std::span<const Square> boxes, std::size_t index, Square to,
                                std::span<Square> position) {
  for (std::size_t box = 0; box < boxes.size(); ++box) position[box] = boxes[box];
  for (; index > 0 && position[index - 1] > to; --index) position[index] = position[index - 1];
  for (; index + 1 < boxes.size() && position[index + 1] < to; ++index) position[index] = position[index + 1];
  position[index] = to;
}

/// A priority queue of ids for small integer priorities. Among equal ones, the newest comes first.
class BucketQueue {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  /// The queue must not be empty.
  int get_min_priority() {
    while (heads_[min_priority_] == kNone) ++min_priority_;
    return min_priority_;
  }
  void push(int priority, PositionTable::Id id) {
    if (priority >= std::ssize(heads_)) heads_.resize(priority + 32, kNone);
    entries_.push_back({id, std::exchange(heads_[priority], static_cast<std::uint32_t>(entries_.size()))});
    min_priority_ = size_++ == 0 ? priority : std::min(min_priority_, priority);
  }
  PositionTable::Id pop() {
    std::uint32_t& head = heads_[get_min_priority()];
    --size_;
    return entries_[std::exchange(head, entries_[head].next)].id;
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};
  struct Entry {
    PositionTable::Id id;
    std::uint32_t next;
  };
  std::vector<std::uint32_t> heads_;  ///< By priority, a linked list in `entries_`.
  std::vector<Entry> entries_;
  std::size_t size_ = 0;
  int min_priority_ = 0;
};

}  // namespace levelscope::sokoban
