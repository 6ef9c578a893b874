#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace levelscope {

/// Numbers the keys of states from 0, in the order of insertion. Keys are compared whole, so a hash collision
/// never merges two.
class StateTable {
 public:
  using Id = std::uint32_t;

  [[nodiscard]] std::size_t size() const { return key_offsets_.size() - 1; }
  [[nodiscard]] std::size_t get_byte_count() const { return keys_.size(); }
  [[nodiscard]] std::string_view get_key(Id id) const {
    return std::string_view(keys_).substr(key_offsets_[id], key_offsets_[id + 1] - key_offsets_[id]);
  }
  /// Returns the id, and whether the key is new.
  std::pair<Id, bool> insert(std::string_view key);

 private:
  static constexpr Id kEmpty = ~Id{0};
  struct Slot {
    std::uint32_t hash = 0;
    Id id = kEmpty;
  };
  void grow_slots();

  std::vector<Slot> slots_;
  std::string keys_;
  std::vector<std::size_t> key_offsets_{0};
};

}  // namespace levelscope
